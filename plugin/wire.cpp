#include "plugin/wire.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/error.h"

// Exported by opensm, but in none of its headers.
extern "C" int wait_for_pending_transactions(osm_stats_t* stats);

namespace ibweave {

Wire::Wire(osm_opensm_t& osm) : osm_(osm) {
    // Another plugin may have taken a number.
    constexpr cl_disp_msgid_t kLastMessage = OSM_MSG_MAX + 64;
    while (cl_disp_register(&osm.disp, failure_message_, on_failure, this) == nullptr) {
        if (++failure_message_ > kLastMessage) throw Error("OpenSM's dispatcher is out of memory");
    }
}

osm_dr_path_t Wire::from_own_port(const DirectedPath& path) const {
    osm_dr_path_t whole{};
    const osm_port_t* own = osm_get_port_by_guid(&osm_.subn, osm_.subn.sm_port_guid);
    if (own == nullptr) throw Error("the subnet manager's own port has left the subnet");
    if (own->p_node->sw == nullptr) whole.path[++whole.hop_count] = own->p_physp->port_num;
    for (const Port port : path) whole.path[++whole.hop_count] = raw(port);
    return whole;
}

void Wire::post(const osm_switch_t& at, ib_net16_t attribute, std::uint32_t modifier,
                std::span<const std::uint8_t> data, const std::optional<DirectedPath>& path) {
    const osm_physp_t* port = osm_node_get_physp_ptr(at.p_node, 0);
    const ib_net64_t node = osm_node_get_node_guid(at.p_node), key = ib_port_info_get_m_key(&port->port_info);
    const boolean_t is_set = !data.empty();
    osm_madw_context_t context{};
    if (attribute == IB_MAD_ATTR_LIN_FWD_TBL) {
        context.lft_context = {node, is_set};
    } else if (attribute == IB_MAD_ATTR_MCAST_FWD_TBL) {
        context.mft_context = {node, is_set};
    } else if (attribute == IB_MAD_ATTR_SLVL_TABLE) {
        context.slvl_context = {node, port->port_guid, is_set};
    } else {
        // OpenSM only stores the reply to a Set. On that to a Get it would begin to explore.
        context.pi_context = {node, port->port_guid, TRUE, FALSE, FALSE, FALSE};
    }
    const osm_dr_path_t route = path ? from_own_port(*path) : port->dr_path;
    const ib_api_status_t status =
        is_set ? osm_req_set(&osm_.sm, &route, data.data(), data.size(), attribute, cl_hton32(modifier),
                             FALSE, key, 0, failure_message_, &context)
               : osm_req_get(&osm_.sm, &route, attribute, cl_hton32(modifier), !path, key, 0,
                             failure_message_, &context);
    if (status != IB_SUCCESS) note_silence({guid_from(node), attribute, modifier});
}

// Each of our contexts begins with the node's GUID.
void Wire::on_failure(void* context, void* request) noexcept {
    const auto* failed = static_cast<const osm_madw_t*>(request);
    const ib_smp_t* packet = osm_madw_get_smp_ptr(failed);
    static_cast<Wire*>(context)->note_silence(
        {guid_from(failed->context.lft_context.node_guid), packet->attr_id, cl_ntoh32(packet->attr_mod)});
}

void Wire::note_silence(const Request& request) noexcept {
    try {
        const std::lock_guard lock(mutex_);
        silent_.insert(request);
    } catch (const std::exception&) {
        return;  // it then counts as refused, which is as safe
    }
}

std::set<Wire::Request> Wire::take_silent() {
    const std::lock_guard lock(mutex_);
    return std::exchange(silent_, {});
}

// True if half a try passes in which no request ends. Lost ones then hold all of OpenSM's slots.
bool Wire::await_silence() {
    osm_stats_t& stats = osm_.stats;
    const std::chrono::milliseconds one_try(osm_.subn.opt.transaction_timeout);
    bool is_silent = false;
    pthread_mutex_lock(&stats.mutex);
    while (stats.qp0_mads_outstanding > 0 && osm_exit_flag == 0 && !is_silent) {
        const std::int32_t before = stats.qp0_mads_outstanding;
        const std::chrono::nanoseconds end =
            std::chrono::system_clock::now().time_since_epoch() + one_try / 2;
        const timespec until{end.count() / std::nano::den, end.count() % std::nano::den};
        is_silent = pthread_cond_timedwait(&stats.cond, &stats.mutex, &until) != 0 &&
                    stats.qp0_mads_outstanding == before;
    }
    pthread_mutex_unlock(&stats.mutex);
    return is_silent;
}

// Ours, and the multicast tables that we have had OpenSM send.
void Wire::withdraw_queued() {
    osm_vl15_t& queue = osm_.vl15;
    cl_spinlock_acquire(&queue.lock);
    for (cl_list_item_t* item = cl_qlist_head(&queue.rfifo); item != cl_qlist_end(&queue.rfifo);) {
        auto* request = reinterpret_cast<osm_madw_t*>(std::exchange(item, cl_qlist_next(item)));
        const ib_net16_t attribute = osm_madw_get_smp_ptr(request)->attr_id;
        const bool is_ours = request->fail_msg == failure_message_;
        if (!is_ours && attribute != IB_MAD_ATTR_MCAST_FWD_TBL && attribute != IB_MAD_ATTR_SWITCH_INFO)
            continue;
        if (is_ours) on_failure(this, request);
        osm_.subn.subnet_initialization_error = TRUE;
        cl_qlist_remove_item(&queue.rfifo, &request->list_item);
        osm_mad_pool_put(&osm_.mad_pool, request);
        osm_stats_dec_qp0_outstanding(&osm_.stats);
    }
    cl_spinlock_release(&queue.lock);
}

bool Wire::await_replies(bool ends_at_silence) {
    if (ends_at_silence && await_silence()) withdraw_queued();
    return osm_exit_flag == 0 && wait_for_pending_transactions(&osm_.stats) == 0;
}

}  // namespace ibweave

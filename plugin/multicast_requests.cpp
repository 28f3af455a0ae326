#include "plugin/multicast_requests.h"

#include <algorithm>
#include <utility>

// Exported by opensm, but in none of its headers.
extern "C" int osm_mcast_mgr_process(osm_sm_t* sm, boolean_t config_all);

namespace ibweave {
namespace {

constexpr std::uint16_t kMaskMark = 0xA5A5;

// Each block of a multicast table has a position for every 16 ports.
template <class Visit>
void for_each_multicast_block(osm_switch_t& at, const Visit& visit) {
    osm_mcast_tbl_t& table = at.mcast_tbl;
    for (int block = 0; block <= table.max_block_in_use; ++block) {
        for (unsigned position = 0; position <= table.max_position; ++position) visit(table, block, position);
    }
}

using Masks = std::array<ib_net16_t, IB_MCAST_BLOCK_SIZE>;

Masks masks_of(osm_mcast_tbl_t& table, int block, unsigned position) {
    Masks masks{};
    osm_mcast_tbl_get_block(&table, block, position, masks.data());
    return masks;
}

// OpenSM only tells that some Set timed out. So the blocks go out again, this time with marks.
void resend_multicast(Wire& wire, std::vector<osm_switch_t*>& switches) {
    osm_opensm_t& osm = wire.osm();
    const auto first_mask = [](osm_mcast_tbl_t& table, int block, unsigned position) -> std::uint16_t& {
        return (*table.p_mask_tbl)[std::size_t{IB_MCAST_BLOCK_SIZE} * block][position];
    };
    std::vector<std::uint16_t> masks;
    {
        const SubnetLock lock(osm);
        for (osm_switch_t* at : switches) {
            for_each_multicast_block(*at, [&](osm_mcast_tbl_t& table, int block, unsigned position) {
                const Masks data = masks_of(table, block, position);
                masks.push_back(data[0]);
                first_mask(table, block, position) = data[0] ^ kMaskMark;
                wire.post(*at, IB_MAD_ATTR_MCAST_FWD_TBL, block | position << IB_MCAST_POSITION_SHIFT,
                          {reinterpret_cast<const std::uint8_t*>(data.data()), sizeof(data)});
            });
        }
    }
    wire.await_replies();
    const SubnetLock lock(osm);
    auto sent = masks.begin();
    std::erase_if(switches, [&](osm_switch_t* at) {
        bool has_answered = true;
        for_each_multicast_block(*at, [&](osm_mcast_tbl_t& table, int block, unsigned position) {
            const std::uint16_t mask = *sent++;
            has_answered &= std::exchange(first_mask(table, block, position), mask) != (mask ^ kMaskMark);
        });
        return has_answered;
    });
}

// OpenSM sends only the blocks that it has used, and hides the others behind the top of the table. Where
// there is no such top, all blocks count as used for one send.
void widen_multicast_table(const osm_opensm_t& osm, osm_switch_t& at) {
    const osm_physp_t* own = osm_node_get_physp_ptr(at.p_node, 0);
    if (osm.subn.opt.use_mfttop && (own->port_info.capability_mask & IB_PORT_CAP_HAS_MCAST_FDB_TOP) != 0)
        return;
    osm_mcast_tbl_t& table = at.mcast_tbl;
    if (table.num_entries == 0) return;
    if (osm_mcast_tbl_realloc(&table, table.num_entries - 1U) != 0) throw std::bad_alloc();
    table.max_block_in_use = static_cast<std::int16_t>((table.num_entries - 1) / IB_MCAST_BLOCK_SIZE);
}

// By the masks and not by the groups: one that has ended since the send must still be erased by the next.
void narrow_multicast_table(osm_switch_t& at) {
    int last_used = -1;
    for_each_multicast_block(at, [&](osm_mcast_tbl_t& table, int block, unsigned position) {
        if (std::ranges::any_of(masks_of(table, block, position), std::identity())) last_used = block;
    });
    at.mcast_tbl.max_block_in_use = static_cast<std::int16_t>(last_used);
}

// OpenSM sends to every switch that it knows, by the path that it has. While this lasts, it knows only those
// that have a path here. The next discovery replaces the paths in any case.
class Redirection {
public:
    Redirection(Wire& wire, const std::map<Guid, DirectedPath>& paths) : osm_(wire.osm()) {
        if (paths.empty()) return;
        const SubnetLock lock(osm_);
        for (osm_switch_t* at : items_of<osm_switch_t>(osm_.subn.sw_guid_tbl)) {
            const auto path = paths.find(guid_from(at->p_node->node_info.node_guid));
            if (path == paths.end()) {
                hidden_.push_back(at);
            } else {
                osm_node_get_physp_ptr(at->p_node, 0)->dr_path = wire.from_own_port(path->second);
            }
        }
        for (osm_switch_t* at : hidden_) cl_qmap_remove_item(&osm_.subn.sw_guid_tbl, &at->map_item);
    }
    Redirection(const Redirection&) = delete;
    Redirection& operator=(const Redirection&) = delete;
    ~Redirection() {
        const SubnetLock lock(osm_);
        for (osm_switch_t* at : hidden_)
            cl_qmap_insert(&osm_.subn.sw_guid_tbl, at->p_node->node_info.node_guid, &at->map_item);
    }

private:
    osm_opensm_t& osm_;
    std::vector<osm_switch_t*> hidden_;
};

}  // namespace

std::vector<Lid> multicast_groups(const osm_opensm_t& osm) {
    std::vector<Lid> groups;
    for (unsigned lid = kFirstMulticastLid; lid <= osm.subn.max_mcast_lid_ho; ++lid) {
        if (osm.subn.mboxes[lid - kFirstMulticastLid] != nullptr) groups.push_back(static_cast<Lid>(lid));
    }
    return groups;
}

event::MulticastSent send_multicast(Wire& wire, const command::SendMulticast& send) {
    osm_opensm_t& osm = wire.osm();
    if (osm.subn.opt.disable_multicast) return {};
    const bool ends_at_silence = !send.paths.empty();
    const unsigned resends = ends_at_silence ? 0 : 2;
    const Redirection redirection(wire, send.paths);
    std::vector<osm_switch_t*> unconfirmed, widened;
    {
        const SubnetLock lock(osm);
        unconfirmed = items_of<osm_switch_t>(osm.subn.sw_guid_tbl);
        for (osm_switch_t* at : unconfirmed) {
            if (std::ranges::binary_search(send.to_erase, guid_from(at->p_node->node_info.node_guid)))
                widen_multicast_table(osm, *widened.emplace_back(at));
        }
    }
    const boolean_t had_error = std::exchange(osm.subn.subnet_initialization_error, FALSE);
    const bool has_sent = osm_mcast_mgr_process(&osm.sm, TRUE) == 0;
    if (wire.await_replies(ends_at_silence) && has_sent && !osm.subn.subnet_initialization_error)
        unconfirmed.clear();
    for (unsigned i = 0; i < resends && !unconfirmed.empty() && osm_exit_flag == 0; ++i)
        resend_multicast(wire, unconfirmed);
    if (had_error) osm.subn.subnet_initialization_error = TRUE;

    const SubnetLock lock(osm);
    event::MulticastSent sent{{}, multicast_groups(osm)};
    for (osm_switch_t* at : widened) narrow_multicast_table(*at);
    for (const osm_switch_t* at : unconfirmed)
        sent.silent.push_back(guid_from(at->p_node->node_info.node_guid));
    return sent;
}

}  // namespace ibweave

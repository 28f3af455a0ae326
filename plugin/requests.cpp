#include "plugin/requests.h"

#include <algorithm>
#include <utility>

#include "fabric/names.h"
#include "plugin/held_tables.h"
#include "plugin/switch_tables.h"
#include "plugin/vl_callbacks.h"

// Exported by opensm, but in none of its headers.
extern "C" {
int wait_for_pending_transactions(osm_stats_t* stats);
int osm_mcast_mgr_process(osm_sm_t* sm, boolean_t config_all);
}

namespace ibweave {
namespace {

// A reply overwrites OpenSM's copy of the attribute. Until then that copy is filled with a value that no
// switch holds, so it shows whether the reply came.
constexpr std::uint8_t kUnknownMap = 0xFF;

struct Smp {
    osm_switch_t* to = nullptr;
    ib_net16_t attribute = 0;
    std::uint32_t modifier = 0;
    std::span<std::uint8_t> copy;
    const std::uint8_t* data = nullptr;  // null for a Get

    std::uint8_t unknown() const {
        return attribute == IB_MAD_ATTR_LIN_FWD_TBL ? kUnknownBlock : kUnknownMap;
    }
    bool is_unknown() const {
        return std::ranges::all_of(copy, [&](std::uint8_t byte) { return byte == unknown(); });
    }
    bool is_answered() const {
        return data != nullptr ? std::equal(copy.begin(), copy.end(), data) : !is_unknown();
    }
};

Smp lft_block(osm_switch_t& at, std::uint32_t block) {
    return {
        &at, IB_MAD_ATTR_LIN_FWD_TBL, block, {at.lft + std::size_t{block} * kLidsPerBlock, kLidsPerBlock}};
}

Smp sl2vl_map(osm_switch_t& at, unsigned in, unsigned out) {
    ib_slvl_table_t* table = osm_physp_get_slvl_tbl(osm_node_get_physp_ptr(at.p_node, out), in);
    return {&at, IB_MAD_ATTR_SLVL_TABLE, in << 8 | out, table->raw_vl_by_sl};
}

void post(osm_opensm_t& osm, const Smp& smp) {
    osm_physp_t* port = osm_node_get_physp_ptr(smp.to->p_node, 0);
    const ib_net64_t node = osm_node_get_node_guid(smp.to->p_node);
    const boolean_t is_set = smp.data != nullptr;
    osm_madw_context_t context{};
    if (smp.attribute == IB_MAD_ATTR_LIN_FWD_TBL) {
        context.lft_context = {node, is_set};
    } else {
        context.slvl_context = {node, port->port_guid, is_set};
    }
    std::ranges::fill(smp.copy, smp.unknown());
    const osm_dr_path_t* path = osm_physp_get_dr_path_ptr(port);
    const ib_net64_t key = ib_port_info_get_m_key(&port->port_info);
    // A request that cannot be made goes unanswered like any other.
    if (is_set) {
        osm_req_set(&osm.sm, path, smp.data, smp.copy.size(), smp.attribute, cl_hton32(smp.modifier), FALSE,
                    key, 0, CL_DISP_MSGID_NONE, &context);
    } else {
        osm_req_get(&osm.sm, path, smp.attribute, cl_hton32(smp.modifier), TRUE, 0, 0, CL_DISP_MSGID_NONE,
                    &context);
    }
}

void await_replies(osm_opensm_t& osm) {
    if (osm_exit_flag != 0 || wait_for_pending_transactions(&osm.stats) != 0)
        throw Interruption("opensm is ending");
}

// Returns those that stay unanswered. Only the sweeper drops switches, so their pointers last.
std::vector<Smp> exchange(osm_opensm_t& osm, std::vector<Smp> smps) {
    constexpr unsigned kTries = 3;
    for (unsigned tried = 0; tried < kTries && !smps.empty(); ++tried) {
        {
            const SubnetLock lock(osm);
            for (const Smp& smp : smps) post(osm, smp);
        }
        await_replies(osm);
        const SubnetLock lock(osm);
        std::erase_if(smps, [](const Smp& smp) { return smp.is_answered(); });
    }
    return smps;
}

void send(osm_opensm_t& osm, std::vector<Smp> smps) {
    const std::vector<Smp> left = exchange(osm, std::move(smps));
    if (left.empty()) return;
    const osm_node_t& node = *left.front().to->p_node;
    throw Interruption(
        "\"{}\" ({}) did not acknowledge {}; if that lasts, check the switch",
        printable(node.print_desc != nullptr ? node.print_desc : ""),
        guid_text(guid_from(node.node_info.node_guid)),
        left.front().attribute == IB_MAD_ATTR_LIN_FWD_TBL ? "its forwarding table" : "an SL2VL table");
}

unsigned top_of(const osm_switch_t& at) {
    return std::min<unsigned>(cl_ntoh16(at.switch_info.lin_top), kMaxUnicastLid);
}

void add_lft_reads(osm_switch_t& at, bool everything, std::vector<Smp>& reads) {
    // Replies beyond the end of OpenSM's copy would be dropped. Growing it wipes what routing rebuilds.
    if (at.lft_size <= top_of(at) && osm_switch_prepare_path_rebuild(&at, top_of(at)) != 0)
        throw std::bad_alloc();
    for (unsigned block = 0; top_of(at) > 0 && block <= top_of(at) / kLidsPerBlock; ++block) {
        if (everything || is_unknown_block(at, block)) reads.push_back(lft_block(at, block));
    }
}

void add_sl2vl_reads(osm_switch_t& at, bool everything, std::vector<Smp>& reads) {
    if ((osm_node_get_physp_ptr(at.p_node, 0)->port_info.capability_mask & IB_PORT_CAP_HAS_SL_MAP) == 0)
        return;
    for (unsigned out = 1; out < at.num_ports; ++out) {
        const osm_physp_t* port = osm_node_get_physp_ptr(at.p_node, out);
        if (!is_active(port) || port->p_remote_physp == nullptr ||
            port->p_remote_physp->p_node->sw == nullptr)
            continue;
        for (unsigned in = 0; in < at.num_ports; ++in) {
            const Smp read = sl2vl_map(at, in, out);
            const bool is_in_use = in == 0 || is_active(osm_node_get_physp_ptr(at.p_node, in));
            if (is_in_use && (everything || read.is_unknown())) reads.push_back(read);
        }
    }
}

}  // namespace

void read_back(osm_opensm_t& osm, bool everything) {
    std::vector<osm_switch_t*> read_whole;
    std::vector<Smp> reads;
    {
        const SubnetLock lock(osm);
        for (osm_switch_t* at : items_of<osm_switch_t>(osm.subn.sw_guid_tbl)) {
            const bool is_there =
                at->p_node->discovery_count > 0 && osm_node_get_physp_ptr(at->p_node, 0) != nullptr;
            if (!is_there || !has_active_port(*at)) continue;
            const bool is_new = everything || at->lft_size == 0;
            if (is_new) read_whole.push_back(at);
            add_lft_reads(*at, is_new, reads);
            if (osm.subn.opt.qos) add_sl2vl_reads(*at, is_new, reads);
        }
    }
    exchange(osm, std::move(reads));
    const SubnetLock lock(osm);
    for (osm_switch_t* at : read_whole) {
        // A switch ignores what is above its top.
        const std::size_t known = top_of(*at) + 1;
        const bool has_answered = !is_unknown_block(*at, top_of(*at) / kLidsPerBlock);
        if (has_answered) std::fill(at->lft + known, at->lft + at->lft_size, OSM_NO_PATH);
    }
}

void send_missing_blocks(osm_opensm_t& osm) {
    std::vector<Smp> writes;
    {
        const SubnetLock lock(osm);
        for (osm_switch_t* at : items_of<osm_switch_t>(osm.subn.sw_guid_tbl)) {
            if (at->new_lft == nullptr || osm_node_get_physp_ptr(at->p_node, 0) == nullptr) continue;
            for (unsigned block = 0; block <= at->max_lid_ho / kLidsPerBlock; ++block) {
                Smp write = lft_block(*at, block);
                write.data = at->new_lft + std::size_t{block} * kLidsPerBlock;
                if (!write.is_answered()) writes.push_back(write);
            }
        }
    }
    send(osm, std::move(writes));
}

void send_entries(osm_opensm_t& osm, const Fabric& fabric, const Stage& stage) {
    {
        const SubnetLock lock(osm);
        const std::vector<osm_switch_t*> switches = switches_of(osm, fabric);
        for (const EntryWrite& write : stage.writes) {
            osm_switch_t& at = *switches[write.at];
            if (raw(write.lid) < at.lft_size) at.new_lft[raw(write.lid)] = raw(write.port);
        }
    }
    send_missing_blocks(osm);
}

void send_maps(osm_opensm_t& osm, const Fabric& fabric, const Sl2VlTables& held, const Sl2VlTables& target) {
    std::vector<Smp> writes;
    std::vector<ib_slvl_table_t> tables;
    {
        const SubnetLock lock(osm);
        const std::vector<osm_switch_t*> switches = switches_of(osm, fabric);
        for (ChannelId id{0}; id < fabric.channels().size(); ++id) {
            const Channel& out = fabric.channels()[id];
            for (const Channel& in : fabric.ports(out.from)) {
                if (held.turn(in.port, id) == target.turn(in.port, id)) continue;
                writes.push_back(sl2vl_map(*switches[out.from], raw(in.port), raw(out.port)));
                tables.push_back(table_of(target.turn(in.port, id)));
            }
        }
    }
    for (std::size_t i = 0; i < writes.size(); ++i) writes[i].data = tables[i].raw_vl_by_sl;
    send(osm, std::move(writes));
}

void send_multicast(osm_opensm_t& osm) {
    if (osm.subn.opt.disable_multicast) return;
    const boolean_t had_error = std::exchange(osm.subn.subnet_initialization_error, FALSE);
    const bool has_sent = osm_mcast_mgr_process(&osm.sm, TRUE) == 0;
    await_replies(osm);
    // OpenSM keeps no copy of what switches acknowledge of these tables. It only raises this flag.
    const bool has_failed = !has_sent || osm.subn.subnet_initialization_error;
    osm.subn.subnet_initialization_error = had_error || has_failed;
    if (has_failed)
        throw Interruption("a switch did not acknowledge its multicast table; see the errors above");
}

}  // namespace ibweave

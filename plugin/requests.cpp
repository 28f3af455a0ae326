#include "plugin/requests.h"

#include <algorithm>
#include <span>
#include <utility>

#include "plugin/vl_callbacks.h"

// Exported by opensm, but in none of its headers.
extern "C" {
int wait_for_pending_transactions(osm_stats_t* stats);
int osm_mcast_mgr_process(osm_sm_t* sm, boolean_t config_all);
}

namespace ibweave {
namespace {

// OpenSM tells a plugin nothing of a reply, but writes it over its own copy of the attribute. So the copy
// gets a mark first, which no switch holds. Path queries read the SL2VL copies, so that mark leaves every SL
// usable.
constexpr std::uint8_t kBlockMark = 0xFE, kMapMark = 0xEE;
constexpr std::uint16_t kMaskMark = 0xA5A5;

bool is_filled_with(std::span<const std::uint8_t> bytes, std::uint8_t mark) {
    return std::ranges::all_of(bytes, [&](std::uint8_t byte) { return byte == mark; });
}

// A request that cannot be made goes unanswered like any other. `data` is empty for a Get.
void post(osm_opensm_t& osm, const osm_switch_t& at, ib_net16_t attribute, std::uint32_t modifier,
          std::span<const std::uint8_t> data) {
    osm_physp_t* port = osm_node_get_physp_ptr(at.p_node, 0);
    const ib_net64_t node = osm_node_get_node_guid(at.p_node);
    const boolean_t is_set = !data.empty();
    osm_madw_context_t context{};
    if (attribute == IB_MAD_ATTR_LIN_FWD_TBL) {
        context.lft_context = {node, is_set};
    } else if (attribute == IB_MAD_ATTR_MCAST_FWD_TBL) {
        context.mft_context = {node, is_set};
    } else {
        context.slvl_context = {node, port->port_guid, is_set};
    }
    const osm_dr_path_t* path = osm_physp_get_dr_path_ptr(port);
    if (is_set) {
        osm_req_set(&osm.sm, path, data.data(), data.size(), attribute, cl_hton32(modifier), FALSE,
                    ib_port_info_get_m_key(&port->port_info), 0, CL_DISP_MSGID_NONE, &context);
    } else {
        osm_req_get(&osm.sm, path, attribute, cl_hton32(modifier), TRUE, 0, 0, CL_DISP_MSGID_NONE, &context);
    }
}

// False if opensm is ending.
bool await_replies(osm_opensm_t& osm) {
    return osm_exit_flag == 0 && wait_for_pending_transactions(&osm.stats) == 0;
}

std::span<std::uint8_t> block_copy(const osm_switch_t& at, const Packet& packet) {
    return {at.lft + std::size_t{packet.modifier} * kLidsPerBlock, kLidsPerBlock};
}

// Null for a port that OpenSM does not know.
ib_slvl_table_t* map_copy(const osm_switch_t& at, const Packet& packet) {
    const osm_physp_t* port = osm_node_get_physp_ptr(at.p_node, raw(output_of(packet.modifier)));
    return port != nullptr ? osm_physp_get_slvl_tbl(port, raw(input_of(packet.modifier))) : nullptr;
}

// Replies beyond the end of OpenSM's copy would be dropped. Growing it wipes what routing rebuilds, but path
// queries need the tables until then.
void make_room(osm_switch_t& at, const Packet& packet) {
    const unsigned last = (packet.modifier + 1) * kLidsPerBlock - 1;
    if (at.lft_size > last) return;
    const std::vector<std::uint8_t> in_use(at.new_lft,
                                           at.new_lft + (at.new_lft != nullptr ? at.lft_size : 0));
    if (osm_switch_prepare_path_rebuild(&at, last) != 0) throw std::bad_alloc();
    std::ranges::copy(in_use, at.new_lft);
}

// Returns the map that OpenSM had, if the packet is for one.
ib_slvl_table_t mark_and_post(osm_opensm_t& osm, const osm_switch_t& at, const Packet& packet) {
    if (packet.what == Attribute::Lft) {
        std::ranges::fill(block_copy(at, packet), kBlockMark);
        if (packet.set)
            std::ranges::copy(*packet.set, at.new_lft + std::size_t{packet.modifier} * kLidsPerBlock);
        post(osm, at, IB_MAD_ATTR_LIN_FWD_TBL, packet.modifier,
             packet.set ? *packet.set : std::span<const std::uint8_t>());
        return {};
    }
    ib_slvl_table_t* copy = map_copy(at, packet);
    if (copy == nullptr) return {};
    const ib_slvl_table_t before = *copy, wanted = table_of(map_of(packet.set.value_or(Bytes{})));
    std::ranges::fill(copy->raw_vl_by_sl, kMapMark);
    post(osm, at, IB_MAD_ATTR_SLVL_TABLE, packet.modifier,
         packet.set ? wanted.raw_vl_by_sl : std::span<const std::uint8_t>());
    return before;
}

// Without a reply a block's copy ends as zeros, as it does after OpenSM's own requests.
Reply take_reply(const osm_switch_t& at, const Packet& packet, const ib_slvl_table_t& before) {
    if (packet.what == Attribute::Lft) {
        const std::span<std::uint8_t> copy = block_copy(at, packet);
        Bytes bytes;
        std::ranges::copy(copy, bytes.begin());
        if (!is_filled_with(copy, kBlockMark)) return bytes;
        std::ranges::fill(copy, 0);
    } else if (ib_slvl_table_t* copy = map_copy(at, packet)) {
        if (!is_filled_with(copy->raw_vl_by_sl, kMapMark)) return bytes_of(map_of(*copy));
        *copy = before;
    }
    return std::nullopt;
}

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
void resend_multicast(osm_opensm_t& osm, std::vector<osm_switch_t*>& switches) {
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
                post(osm, *at, IB_MAD_ATTR_MCAST_FWD_TBL, block | position << IB_MCAST_POSITION_SHIFT,
                     {reinterpret_cast<const std::uint8_t*>(data.data()), sizeof(data)});
            });
        }
    }
    await_replies(osm);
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

}  // namespace

event::Replies exchange(osm_opensm_t& osm, const std::vector<Packet>& packets) {
    // Only the sweeper drops switches, so their pointers last.
    std::vector<osm_switch_t*> switches;
    std::vector<ib_slvl_table_t> maps(packets.size());
    event::Replies answer{std::vector<Reply>(packets.size()), true};
    if (osm_exit_flag != 0) return answer;
    {
        const SubnetLock lock(osm);
        for (const Packet& packet : packets) {
            osm_switch_t* at = switches.emplace_back(switch_with(osm, packet.to));
            if (at != nullptr && packet.what == Attribute::Lft) make_room(*at, packet);
        }
        for (std::size_t i = 0; i < packets.size(); ++i) {
            if (switches[i] != nullptr) maps[i] = mark_and_post(osm, *switches[i], packets[i]);
        }
    }
    const bool is_ending = !await_replies(osm);
    const SubnetLock lock(osm);
    for (std::size_t i = 0; i < packets.size(); ++i) {
        if (switches[i] != nullptr) answer.replies[i] = take_reply(*switches[i], packets[i], maps[i]);
    }
    answer.is_sweep_due = is_ending || osm.subn.force_heavy_sweep;
    return answer;
}

std::vector<Lid> multicast_groups(const osm_opensm_t& osm) {
    std::vector<Lid> groups;
    for (unsigned lid = kFirstMulticastLid; lid <= osm.subn.max_mcast_lid_ho; ++lid) {
        if (osm.subn.mboxes[lid - kFirstMulticastLid] != nullptr) groups.push_back(static_cast<Lid>(lid));
    }
    return groups;
}

event::MulticastSent send_multicast(osm_opensm_t& osm, const std::vector<Guid>& to_erase) {
    constexpr unsigned kResends = 2;
    if (osm.subn.opt.disable_multicast) return {};
    std::vector<osm_switch_t*> unconfirmed, widened;
    {
        const SubnetLock lock(osm);
        unconfirmed = items_of<osm_switch_t>(osm.subn.sw_guid_tbl);
        for (osm_switch_t* at : unconfirmed) {
            if (std::ranges::binary_search(to_erase, guid_from(at->p_node->node_info.node_guid)))
                widen_multicast_table(osm, *widened.emplace_back(at));
        }
    }
    const boolean_t had_error = std::exchange(osm.subn.subnet_initialization_error, FALSE);
    const bool has_sent = osm_mcast_mgr_process(&osm.sm, TRUE) == 0;
    if (await_replies(osm) && has_sent && !osm.subn.subnet_initialization_error) unconfirmed.clear();
    for (unsigned i = 0; i < kResends && !unconfirmed.empty() && osm_exit_flag == 0; ++i)
        resend_multicast(osm, unconfirmed);
    if (had_error) osm.subn.subnet_initialization_error = TRUE;

    const SubnetLock lock(osm);
    event::MulticastSent sent{{}, multicast_groups(osm)};
    for (osm_switch_t* at : widened) narrow_multicast_table(*at);
    for (const osm_switch_t* at : unconfirmed)
        sent.silent.push_back(guid_from(at->p_node->node_info.node_guid));
    return sent;
}

void ask_for_sweep(osm_opensm_t& osm) {
    if (osm_exit_flag != 0) return;
    osm.subn.force_heavy_sweep = TRUE;
    osm_sm_signal(&osm.sm, OSM_SIGNAL_SWEEP);
}

}  // namespace ibweave

#include "plugin/requests.h"

#include <algorithm>
#include <cstdlib>
#include <span>
#include <utility>

#include "plugin/vl_callbacks.h"

namespace ibweave {
namespace {

// OpenSM tells a plugin nothing of a reply, but writes it over its own copy of the attribute. So the copy
// gets a mark first, which no switch holds. Path queries read the SL2VL copies, so that mark leaves every SL
// usable.
constexpr std::uint8_t kBlockMark = 0xFE, kMapMark = 0xEE;
constexpr std::uint8_t kPhysicalStateMark = IB_PORT_PHYS_STATE_NO_CHANGE;

bool is_filled_with(std::span<const std::uint8_t> bytes, std::uint8_t mark) {
    return std::ranges::all_of(bytes, [&](std::uint8_t byte) { return byte == mark; });
}

ib_net16_t attribute_of(const Packet& packet) {
    if (packet.what == Attribute::PortState) return IB_MAD_ATTR_PORT_INFO;
    return packet.what == Attribute::Lft ? IB_MAD_ATTR_LIN_FWD_TBL : IB_MAD_ATTR_SLVL_TABLE;
}

std::span<std::uint8_t> block_copy(const osm_switch_t& at, const Packet& packet) {
    return {at.lft + std::size_t{packet.modifier} * kLidsPerBlock, kLidsPerBlock};
}

// Null for a port that OpenSM does not know.
ib_slvl_table_t* map_copy(const osm_switch_t& at, const Packet& packet) {
    const osm_physp_t* port = osm_node_get_physp_ptr(at.p_node, raw(output_of(packet.modifier)));
    return port != nullptr ? osm_physp_get_slvl_tbl(port, raw(input_of(packet.modifier))) : nullptr;
}

void grow(std::uint8_t*& table, std::size_t size, std::size_t new_size) {
    if (table == nullptr) size = 0;
    auto* grown = static_cast<std::uint8_t*>(std::realloc(table, new_size));
    if (grown == nullptr) throw std::bad_alloc();
    std::fill(grown + size, grown + new_size, OSM_NO_PATH);
    table = grown;
}

// Replies beyond the end of OpenSM's copy would be dropped. Its own way to grow that wipes the hop tables.
void make_room(osm_switch_t& at, const Packet& packet) {
    const std::size_t size = (packet.modifier + 1) * std::size_t{kLidsPerBlock};
    if (at.lft_size >= size) return;
    grow(at.lft, at.lft_size, size);
    grow(at.new_lft, at.lft_size, size);
    at.lft_size = static_cast<std::uint16_t>(size);
}

// What a mark has replaced.
struct Marked {
    ib_slvl_table_t map{};
    std::uint8_t physical_state = 0;
};

// Nothing if OpenSM has no copy for the reply.
std::optional<Marked> mark_and_post(Wire& wire, const osm_switch_t& at, const Packet& packet) {
    Marked before;
    const ib_slvl_table_t map = table_of(map_of(packet.set.value_or(Bytes{})));
    std::span<const std::uint8_t> data;
    if (packet.what == Attribute::Lft) {
        std::ranges::fill(block_copy(at, packet), kBlockMark);
        if (packet.set) data = *packet.set;
        std::ranges::copy(data, at.new_lft + std::size_t{packet.modifier} * kLidsPerBlock);
    } else if (packet.what == Attribute::Sl2Vl) {
        ib_slvl_table_t* copy = map_copy(at, packet);
        if (copy == nullptr) return std::nullopt;
        before.map = *copy;
        std::ranges::fill(copy->raw_vl_by_sl, kMapMark);
        if (packet.set) data = map.raw_vl_by_sl;
    } else {
        osm_physp_t* port = osm_node_get_physp_ptr(at.p_node, packet.modifier);
        if (port == nullptr) return std::nullopt;
        before.physical_state = ib_port_info_get_port_phys_state(&port->port_info);
        ib_port_info_set_port_phys_state(kPhysicalStateMark, &port->port_info);
    }
    wire.post(at, attribute_of(packet), packet.modifier, data, packet.path);
    return before;
}

// It unlinks a port that is Down, as discovery would.
std::optional<Bytes> take_port_state(osm_physp_t& port, const Marked& before) {
    if (ib_port_info_get_port_phys_state(&port.port_info) == kPhysicalStateMark) {
        ib_port_info_set_port_phys_state(before.physical_state, &port.port_info);
        return std::nullopt;
    }
    const std::uint8_t state = osm_physp_get_port_state(&port);
    if (const osm_physp_t* far = port.p_remote_physp; far != nullptr && state == IB_LINK_DOWN)
        osm_node_unlink(port.p_node, port.port_num, far->p_node, far->port_num);
    return Bytes{state == IB_LINK_ACTIVE};
}

// Without a reply a block's copy ends as zeros, as it does after OpenSM's own requests.
std::optional<Bytes> take_data(const osm_switch_t& at, const Packet& packet, const Marked& before) {
    if (packet.what == Attribute::PortState)
        return take_port_state(*osm_node_get_physp_ptr(at.p_node, packet.modifier), before);
    if (packet.what == Attribute::Lft) {
        const std::span<std::uint8_t> copy = block_copy(at, packet);
        Bytes bytes;
        std::ranges::copy(copy, bytes.begin());
        if (!is_filled_with(copy, kBlockMark)) return bytes;
        std::ranges::fill(copy, 0);
    } else {
        ib_slvl_table_t& copy = *map_copy(at, packet);
        if (!is_filled_with(copy.raw_vl_by_sl, kMapMark)) return bytes_of(map_of(copy));
        copy = before.map;
    }
    return std::nullopt;
}

}  // namespace

event::Replies exchange(Wire& wire, const command::Exchange& exchange) {
    osm_opensm_t& osm = wire.osm();
    const std::vector<Packet>& packets = exchange.packets;
    // Only the sweeper drops switches, so their pointers last.
    std::vector<osm_switch_t*> switches;
    std::vector<std::optional<Marked>> marked(packets.size());
    event::Replies answer{std::vector<Reply>(packets.size()), true};
    if (osm_exit_flag != 0) return answer;
    {
        const SubnetLock lock(osm);
        for (const Packet& packet : packets) {
            osm_switch_t* at = switches.emplace_back(switch_with(osm, packet.to));
            if (at != nullptr && packet.what == Attribute::Lft) make_room(*at, packet);
        }
        for (std::size_t i = 0; i < packets.size(); ++i) {
            if (switches[i] != nullptr) marked[i] = mark_and_post(wire, *switches[i], packets[i]);
        }
    }
    const bool is_ending = !wire.await_replies(exchange.ends_at_silence);
    const std::set<Wire::Request> silent = wire.take_silent();
    const SubnetLock lock(osm);
    for (std::size_t i = 0; i < packets.size(); ++i) {
        if (!marked[i]) continue;
        if (const std::optional<Bytes> data = take_data(*switches[i], packets[i], *marked[i])) {
            answer.replies[i] = Reply::with(*data);
        } else if (!is_ending &&
                   !silent.contains({packets[i].to, attribute_of(packets[i]), packets[i].modifier})) {
            answer.replies[i].kind = Reply::Kind::Refused;
        }
    }
    answer.is_sweep_due = is_ending || osm.subn.force_heavy_sweep;
    return answer;
}

void ask_for_sweep(osm_opensm_t& osm) {
    if (osm_exit_flag != 0) return;
    osm.subn.force_heavy_sweep = TRUE;
    osm_sm_signal(&osm.sm, OSM_SIGNAL_SWEEP);
}

void ask_for_routing(osm_opensm_t& osm) {
    if (osm_exit_flag != 0) return;
    osm.subn.force_reroute = TRUE;
    osm_sm_signal(&osm.sm, OSM_SIGNAL_SWEEP);
}

}  // namespace ibweave

#include "plugin/handover.h"

#include <algorithm>
#include <utility>

#include "plugin/switch_tables.h"
#include "plugin/vl_callbacks.h"

namespace ibweave {
namespace {

void set_need_update(const osm_switch_t& at, bool is_needed) {
    for (unsigned number = 0; number < at.num_ports; ++number) {
        if (osm_physp_t* port = osm_node_get_physp_ptr(at.p_node, number))
            port->need_update = is_needed ? std::max(port->need_update, 1U) : 0;
    }
}

// A copy of zeros is OpenSM's mark for a request without a reply.
void add_missed_blocks(const osm_switch_t& at, Guid guid, std::vector<std::pair<Packet, Reply>>& missed) {
    for (std::uint32_t number = 0; number <= at.max_lid_ho / kLidsPerBlock; ++number) {
        const std::size_t first = std::size_t{number} * kLidsPerBlock;
        if (std::equal(at.lft + first, at.lft + first + kLidsPerBlock, at.new_lft + first)) continue;
        Bytes copy;
        std::copy_n(at.lft + first, kLidsPerBlock, copy.begin());
        missed.emplace_back(Packet{guid, Attribute::Lft, number},
                            copy != Bytes{} ? Reply::with(copy) : Reply{});
    }
}

}  // namespace

void Handover::begin(const View& view) {
    const Fabric& fabric = view.target->fabric;
    vl_copies_.clear();
    write_forwarding_tables(osm_, fabric, view.to_send().unicast, view.target->request.options.threads);
    if (!view.hindrances.fixed.empty()) spare(switches_of(osm_, fabric), view);
}

// OpenSM sends what differs from its copies, and everything where `need_update` is set: on the subnet, a
// switch or a port. So the subnet's flag moves to all parts but the fixed switches, whose copies are made to
// agree. Path queries run meanwhile, and follow `new_lft`, so it is the other copy that yields.
void Handover::spare(const std::vector<osm_switch_t*>& switches, const View& view) {
    for (const SwitchId id : view.hindrances.fixed)
        true_copies_[view.target->fabric.switches()[id].guid].assign(
            switches[id]->lft, switches[id]->lft + switches[id]->lft_size);
    // Path queries need some port where an entry could not be read.
    for (const EntryWrite& guess : view.target->routing.unsent) {
        if (view.hindrances.is_fixed(guess.at) && raw(guess.lid) < switches[guess.at]->lft_size)
            switches[guess.at]->new_lft[raw(guess.lid)] = raw(guess.port);
    }
    if (std::exchange(osm_.subn.need_update, 0) != 0) {
        has_lowered_flag_ = true;
        for (osm_switch_t* at : switches) {
            at->need_update = std::max(at->need_update, 1U);
            set_need_update(*at, true);
        }
        for (osm_port_t* port : items_of<osm_port_t>(osm_.subn.port_guid_tbl))
            port->p_physp->need_update = std::max(port->p_physp->need_update, 1U);
    }
    for (const SwitchId id : view.hindrances.fixed) {
        osm_switch_t& at = *switches[id];
        at.need_update = 0;
        set_need_update(at, false);
        std::copy_n(at.new_lft, at.lft_size, at.lft);
    }
}

void Handover::await_vl_table(const osm_physp_t& port, std::span<const std::uint8_t> copy) {
    vl_copies_.emplace_back(guid_from(port.p_node->node_info.node_guid), copy);
}

std::optional<Guid> Handover::first_without_vl_table() const {
    for (const auto& [node, copy] : vl_copies_) {
        if (std::ranges::none_of(copy, std::identity())) return node;
    }
    return std::nullopt;
}

void Handover::restore() {
    if (std::exchange(has_lowered_flag_, false)) osm_.subn.need_update = 1;
    for (const auto& [guid, copy] : std::exchange(true_copies_, {})) {
        if (osm_switch_t* at = switch_with(osm_, guid))
            std::copy_n(copy.begin(), std::min<std::size_t>(copy.size(), at->lft_size), at->lft);
    }
}

std::vector<std::pair<Packet, Reply>> Handover::end(const View& view) {
    restore();
    const Fabric& fabric = view.target->fabric;
    const Tables& sent = view.to_send();
    const std::vector<osm_switch_t*> switches = switches_of(osm_, fabric);
    std::vector<std::pair<Packet, Reply>> missed;
    for (SwitchId id{0}; id < switches.size(); ++id) {
        osm_switch_t& at = *switches[id];
        const Guid guid = fabric.switches()[id].guid;
        if (view.hindrances.is_fixed(id)) continue;
        add_missed_blocks(at, guid, missed);
        // OpenSM's copy is true now. Only discovery would say so, and until then each routing sends all
        // blocks.
        at.need_update = 0;
        if (sent.sl2vl.empty()) continue;
        for_each_mapped_turn(fabric, id, [&](Port in, ChannelId out) {
            const Port port = fabric.channels()[out].port;
            const Sl2VlMap copy =
                map_of(*osm_physp_get_slvl_tbl(osm_node_get_physp_ptr(at.p_node, raw(port)), raw(in)));
            if (copy != sent.sl2vl.turn(in, out) || copy == Sl2VlMap{})
                missed.emplace_back(Packet{guid, Attribute::Sl2Vl, turn_modifier(in, port)},
                                    copy != Sl2VlMap{} ? Reply::with(bytes_of(copy)) : Reply{});
        });
    }
    return missed;
}

}  // namespace ibweave

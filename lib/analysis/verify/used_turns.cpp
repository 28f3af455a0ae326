#include "analysis/verify/used_turns.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "fabric/names.h"

namespace ibweave::analysis {

UsedTurns::UsedTurns(const Fabric& fabric, const Sl2VlTables& sl2vl)
    : sl2vl_(fabric, sl2vl), cells_(sl2vl_.turn_count() * sl2vl_.depth()), sent_(fabric.endpoints().size()) {}

void UsedTurns::forget(const Fabric& fabric, ChannelId out) {
    const std::size_t inputs = fabric.ports(fabric.channels()[out].from).size();
    std::fill_n(&cells_[cell_of({Port{0}, out})], inputs * sl2vl_.depth(), 0);
}

template <class Visit>
void UsedTurns::for_each_use(const Fabric& fabric, ChannelId out, Traffic which, const Visit& visit) const {
    const unsigned port_count = fabric.switches()[fabric.channels()[out].from].port_count;
    const unsigned depth = sl2vl_.depth();
    const Traffic* cell = &cells_[cell_of({Port{0}, out})];
    for (unsigned in = 0; in <= port_count; ++in) {
        for (unsigned came_by = 0; came_by < depth; ++came_by, ++cell) {
            if ((*cell & which) != 0) visit(TurnUse{static_cast<Port>(in), out, came_by, *cell & which});
        }
    }
}

void UsedTurns::add_waits(const Fabric& fabric, const TurnUse& use, Grain grain,
                          std::vector<Wait>& waits) const {
    const Channel& out = fabric.channels()[use.out];
    const ChannelId held = fabric.channels()[use.out - raw(out.port) + raw(use.in)].reverse;
    if (held == kNone || !out.joins_switches()) return;
    if (grain == Grain::Channels) return waits.push_back({held, use.out});
    const CableMap& before = sl2vl_.map(held, use.came_by);
    const CableMap& after = sl2vl_.turn_map(use.in, use.out);
    if (before.map == Sl2VlMap{} && after.map == Sl2VlMap{}) {
        return waits.push_back({channel_vl_number({held, Vl{0}}), channel_vl_number({use.out, Vl{0}})});
    }
    std::array<VlSet, kVlCount> listed{};
    for (unsigned left = sls_of(use.traffic) & after.passed; left != 0; left &= left - 1) {
        const auto sl = static_cast<Sl>(std::countr_zero(left));
        const Vl from = before.map.vl(sl), to = after.map.vl(sl);
        if ((listed[raw(from)] >> raw(to) & 1) != 0) continue;
        listed[raw(from)] |= 1U << raw(to);
        waits.push_back({channel_vl_number({held, from}), channel_vl_number({use.out, to})});
    }
}

std::vector<Wait> UsedTurns::waits(const Fabric& fabric, Traffic which, Grain grain) const {
    std::vector<Wait> found;
    for (ChannelId out{0}; out < fabric.channels().size(); ++out) {
        if (!fabric.channels()[out].joins_switches()) continue;
        for_each_use(fabric, out, which, [&](const TurnUse& use) { add_waits(fabric, use, grain, found); });
    }
    return found;
}

// Searches the cells in place: on a large fabric a list of waits costs more than the search.
bool UsedTurns::channels_have_cycle(const Fabric& fabric, Traffic which) const {
    std::vector<ChannelId> entering;  // by port
    for (const Channel& channel : fabric.channels()) entering.push_back(channel.reverse);
    const auto next = [&](std::uint32_t node, std::uint32_t& in) -> ChannelId {
        const ChannelId out(node);
        const Switch& at = fabric.switches()[fabric.channels()[out].from];
        const Traffic* row = &cells_[cell_of({Port{0}, out})];
        for (; entering[out] != kNone && in <= at.port_count; ++in) {
            if (entering[at.first_channel + in] == kNone) continue;
            for (unsigned came_by = 0; came_by < sl2vl_.depth(); ++came_by) {
                if ((row[in * sl2vl_.depth() + came_by] & which) != 0)
                    return entering[at.first_channel + in++];
            }
        }
        return kNone;
    };
    return find_node_on_cycle(entering.size(), next) != kNone;
}

CreditLoop UsedTurns::credit_loop(const Fabric& fabric, Traffic which, std::span<const TurnUse> more) const {
    if (more.empty()) {
        return channels_have_cycle(fabric, which)
                   ? loop_among_vls(fabric, waits(fabric, which, Grain::ChannelVls))
                   : CreditLoop{};
    }
    return find_credit_loop(fabric, [&](Grain grain) {
        std::vector<Wait> all = waits(fabric, which, grain);
        for (const TurnUse& use : more) add_waits(fabric, use, grain, all);
        return all;
    });
}

VlSet UsedTurns::vls(const Fabric& fabric, Traffic which) const {
    VlSet found = 0;
    std::vector<Traffic> entering;
    for (SwitchId at{0}; at < fabric.switches().size(); ++at) {
        const std::span<const Channel> ports = fabric.ports(at);
        entering.assign(ports.size() * sl2vl_.depth(), 0);
        for (const Channel& out : ports) {
            const Traffic* row = &cells_[cell_of({Port{0}, fabric.channel_id(at, out.port)})];
            for (std::size_t cell = 0; cell < entering.size(); ++cell) entering[cell] |= row[cell] & which;
        }
        for (std::size_t cell = 0; cell < entering.size(); ++cell) {
            const ChannelId held = ports[cell / sl2vl_.depth()].reverse;
            if (held == kNone || entering[cell] == 0) continue;
            found |= sl2vl_.map(held, cell % sl2vl_.depth()).vls(sls_of(entering[cell]));
        }
    }
    return found;
}

UsedTurns::Blocked UsedTurns::blocked(const Fabric& fabric, Traffic which, SlSet needed) const {
    Blocked found;
    if (sl2vl_.passes_every_sl()) return found;
    const auto check = [&](const CableMap& sl2vl, Traffic traffic, ChannelId channel, const auto& place) {
        const SlSet excused = sls_of(traffic) & sl2vl.dropped & ~needed;
        const SlSet sls = sls_of(traffic) & ~sl2vl.passed & ~excused;
        found.dropped_by_intent |= excused;
        if (sls == 0 || found.count++ >= kProblemsListed) return;
        const auto sl = static_cast<Sl>(std::countr_zero(sls));
        found.problems.push_back(blocked_text(place(), sl2vl.map, sl, fabric.cable_of(channel).vls));
    };
    for (ChannelId out{0}; out < fabric.channels().size(); ++out) {
        const Channel& channel = fabric.channels()[out];
        if (channel.cable == kNone) continue;
        if (channel.endpoint != kNone) {
            check(sl2vl_.injection(channel.endpoint), sent_[channel.endpoint] & which, out,
                  [&] { return endpoint_name(fabric, channel.endpoint); });
        }
        std::array<Traffic, kMaxPorts + 1> entering{};
        for_each_use(fabric, out, which, [&](const TurnUse& use) { entering[raw(use.in)] |= use.traffic; });
        for (const Channel& in : fabric.ports(channel.from)) {
            check(sl2vl_.turn_map(in.port, out), entering[raw(in.port)], out, [&] {
                return fmt::format("{}, for packets from port {},", port_name(fabric, out), raw(in.port));
            });
        }
    }
    return found;
}

}  // namespace ibweave::analysis

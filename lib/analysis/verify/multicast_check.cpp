#include "analysis/verify/multicast_check.h"

#include <fmt/format.h>

#include <algorithm>

#include "fabric/names.h"

namespace ibweave {
namespace analysis {
namespace {

// Floods from one member, marking the switches reached. Returns the port that reaches one again, or kNone.
ChannelId flood_group(const Fabric& fabric, std::span<const ChannelId> ports, ChannelId member,
                      std::vector<bool>& reached) {
    reached[fabric.channels()[member].from] = true;
    for (std::vector<ChannelId> entries{member}; !entries.empty();) {
        const ChannelId in = entries.back();
        entries.pop_back();
        for (const ChannelId out : group_ports_at(fabric, ports, fabric.channels()[in].from)) {
            const Channel& channel = fabric.channels()[out];
            if (out == in || !channel.joins_switches()) continue;
            if (reached[channel.to]) return out;
            reached[channel.to] = true;
            entries.push_back(channel.reverse);
        }
    }
    return kNone;
}

std::string flood_problem(const Fabric& fabric, std::span<const ChannelId> ports, const Channel& member) {
    std::vector<bool> reached(fabric.switches().size());
    const ChannelId again = flood_group(fabric, ports, fabric.channel_id(member.from, member.port), reached);
    if (again != kNone) {
        return fmt::format("{} copies it to {}, which has it already; the ports must form a tree",
                           port_name(fabric, again), switch_name(fabric, fabric.channels()[again].to));
    }
    for (const ChannelId id : ports) {
        const Channel& other = fabric.channels()[id];
        if (other.endpoint == kNone || reached[other.from]) continue;
        if (fabric.switches()[other.from].component != fabric.switches()[member.from].component) continue;
        return fmt::format("packets of {} do not reach the member at {}; the tree must join them",
                           endpoint_name(fabric, member.endpoint), port_name(fabric, id));
    }
    return {};
}

}  // namespace

std::string multicast_problem(const Fabric& fabric, Lid group, std::span<const ChannelId> ports) {
    // Where each cable is listed at both ends, one member of a component stands for all of them.
    const bool two_way = std::all_of(ports.begin(), ports.end(), [&](ChannelId id) {
        const ChannelId reverse = fabric.channels()[id].reverse;
        return reverse == kNone || std::binary_search(ports.begin(), ports.end(), reverse);
    });
    std::vector<bool> tried(fabric.switches().size());
    for (const ChannelId id : ports) {
        const Channel& member = fabric.channels()[id];
        const unsigned stands_for = two_way ? fabric.switches()[member.from].component : member.from;
        if (member.endpoint == kNone || tried[stands_for]) continue;
        tried[stands_for] = true;
        if (const std::string problem = flood_problem(fabric, ports, member); !problem.empty()) {
            return fmt::format("multicast LID {:#x}: {}", raw(group), problem);
        }
    }
    return {};
}

std::vector<TurnUse> multicast_turns(const Fabric& fabric, const Sl2VlIndex& sl2vl,
                                     std::span<const ChannelId> ports, SlSet sls) {
    struct Entry {
        ChannelId in;
        unsigned came_by;
        SlSet sls;
    };
    std::vector<Entry> entries;
    for (const ChannelId id : ports) {
        const EndpointId member = fabric.channels()[id].endpoint;
        if (member != kNone)
            entries.push_back({id, 0, static_cast<SlSet>(sls & sl2vl.injection(member).passed)});
    }
    std::vector<SlSet> carried(ports.size() * sl2vl.depth());
    std::vector<TurnUse> uses;
    while (!entries.empty()) {
        const Entry entry = entries.back();
        entries.pop_back();
        const Channel& in = fabric.channels()[entry.in];
        for (const ChannelId& out : group_ports_at(fabric, ports, in.from)) {
            if (out == entry.in) continue;
            const ChannelId onward = fabric.channels()[out].reverse;
            // A turn from or to an endpoint is in no loop, and matters only if it may block an SL.
            if ((in.joins_switches() && onward != kNone) || !sl2vl.passes_every_sl()) {
                uses.push_back({in.port, out, entry.came_by, entry.sls});
            }
            if (onward == kNone) continue;
            const unsigned number = sl2vl.map_number(sl2vl.turn(in.port, out));
            SlSet& known = carried[(&out - ports.data()) * sl2vl.depth() + number];
            const SlSet fresh = entry.sls & sl2vl.map(out, number).passed & ~known;
            known |= fresh;
            if (fresh != 0) entries.push_back({onward, number, fresh});
        }
    }
    return uses;
}

}  // namespace analysis

TrafficVerdict admit_multicast(const Fabric& fabric, analysis::UsedTurns& turns, Lid group,
                               std::span<const ChannelId> ports) {
    using analysis::TurnUse;
    if (std::string problem = analysis::multicast_problem(fabric, group, ports); !problem.empty()) {
        return {.problems = {std::move(problem)}, .broken_groups = 1};
    }
    std::vector<TurnUse> fresh = multicast_turns(fabric, turns.sl2vl(), ports, analysis::kEverySl);
    std::erase_if(fresh, [&](const TurnUse& use) { return turns.has(use); });
    if (fresh.empty()) return {};
    TrafficVerdict verdict{.credit_loop = turns.credit_loop(fabric, analysis::kHostTraffic, fresh)};
    if (verdict.sound()) {
        for (const TurnUse& use : fresh) turns.add(use);
    }
    return verdict;
}

}  // namespace ibweave

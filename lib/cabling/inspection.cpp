#include "cabling/inspection.h"

#include <algorithm>
#include <map>
#include <set>

#include "cabling/port_habits.h"
#include "fabric/listed_guids.h"
#include "topology/faults/recognise.h"

namespace ibweave::cabling {
namespace {

// With the channel's own end as `a`.
Cable cable_from(const Fabric& fabric, ChannelId id) {
    Cable cable = fabric.cable_of(id);
    if (cable.a.node != fabric.switches()[fabric.channels()[id].from].node) std::swap(cable.a, cable.b);
    return cable;
}

Move move_to(const Fabric& fabric, ChannelId id, CableEnd place) {
    Move move{fabric.channels()[id].cable, cable_from(fabric, id), cable_from(fabric, id)};
    move.wanted.b = place;
    return move;
}

// The graph does not tell parallel cables apart. The one to blame is at the least usual ports.
void blame_oddest_cables(const Fabric& fabric, Shape& shape) {
    const PortHabits habits(fabric, shape);
    std::map<ChannelId, ChannelId> blamed;
    std::set<CableId> taken;
    for (ChannelId& id : shape.miscabling.surplus) {
        const Channel& given = fabric.channels()[id];
        std::vector<ChannelId> parallel;
        for (const Channel& channel : fabric.ports(given.from)) {
            if (channel.to == given.to && !taken.contains(channel.cable))
                parallel.push_back(fabric.channel_id(channel.from, channel.port));
        }
        if (parallel.empty()) continue;
        const ChannelId oddest =
            std::ranges::min(parallel, {}, [&](ChannelId each) { return habits.support(each); });
        taken.insert(fabric.channels()[oddest].cable);
        blamed[given.reverse] = fabric.channels()[oddest].reverse;
        blamed[id] = oddest;
        id = oddest;
    }
    for (SwappedCables& swap : shape.miscabling.swapped) {
        for (ChannelId* id : {&swap.first, &swap.second}) {
            if (!swap.one_of_several && blamed.contains(*id)) *id = blamed[*id];
        }
    }
}

void infer_swaps(const Fabric& fabric, Inspection& found) {
    std::set<CableId> swapped, suspects;
    std::vector<Cable> repaired;
    for (const SwappedCables& swap : found.shape.miscabling.swapped) {
        const Swap moves{move_to(fabric, swap.first, cable_from(fabric, swap.second).b),
                         move_to(fabric, swap.second, cable_from(fabric, swap.first).b)};
        (swap.one_of_several ? suspects : swapped).insert({moves[0].cable, moves[1].cable});
        if (swap.one_of_several) continue;
        found.swaps.push_back(moves);
        repaired.insert(repaired.end(), {moves[0].wanted, moves[1].wanted});
    }
    found.suspects.assign(suspects.begin(), suspects.end());
    close_gaps(fabric, repaired, found.gaps);
    std::erase_if(found.surplus, [&](ChannelId id) { return swapped.contains(fabric.channels()[id].cable); });
}

// A switch may have two cables to half of the switches above it by design, while its like has two to the
// others. Swaps explain that too, but they take all of its uplinks, and would leave its cables in unusual
// ports.
void drop_swaps_by_design(const Fabric& fabric, Inspection& found) {
    const std::vector<unsigned>& level = found.shape.level;
    const PortHabits habits(fabric, found.shape);
    struct Involved {
        std::size_t swaps = 0;
        bool mends_to_habit = true;
    };
    std::map<NodeId, Involved> involved;
    const auto lower_first = [&](const Cable& cable) {
        const bool a_is_lower =
            level[switch_of(fabric, cable.a.node)] < level[switch_of(fabric, cable.b.node)];
        return a_is_lower ? std::pair(cable.a, cable.b) : std::pair(cable.b, cable.a);
    };
    for (const Move& move : moves_of(found.swaps, {})) {
        const auto [low, high] = lower_first(move.wanted);
        ++involved[low.node].swaps;
        involved[low.node].mends_to_habit &=
            habits.is_usual(switch_of(fabric, low.node), low.port, switch_of(fabric, high.node));
    }
    const auto is_wholly_otherwise = [&](NodeId node) {
        const SwitchId at = switch_of(fabric, node);
        const std::size_t uplinks = std::ranges::count_if(fabric.ports(at), [&](const Channel& channel) {
            return channel.joins_switches() && level[channel.to] > level[at];
        });
        return uplinks > 0 && involved[node].swaps > 1 && 2 * involved[node].swaps >= uplinks;
    };
    std::set<NodeId> otherwise;
    std::erase_if(found.swaps, [&](const Swap& swap) {
        const NodeId a = lower_first(swap[0].wanted).first.node, b = lower_first(swap[1].wanted).first.node;
        if (!is_wholly_otherwise(a) || !is_wholly_otherwise(b) ||
            (involved[a].mends_to_habit && involved[b].mends_to_habit))
            return false;
        otherwise.insert({a, b});
        return true;
    });
    found.cabled_otherwise.assign(otherwise.begin(), otherwise.end());
}

void infer_rails(const Fabric& fabric, Inspection& found) {
    found.short_of_rails = infer_servers(fabric);
    found.crossed_rails = find_crossed_rails(fabric, found.short_of_rails);
    std::erase_if(found.short_of_rails, [](const InferredServer& server) { return !server.lacks_a_rail(); });
}

// The far end of the switch's only gap, if no empty port accounts for that gap.
const GapEnd* wanted_from(SwitchId at, const std::vector<Gap>& gaps) {
    const Gap* only = nullptr;
    for (const Gap& gap : gaps) {
        if (gap.a.at != at && gap.b.at != at) continue;
        if (only != nullptr) return nullptr;
        only = &gap;
    }
    if (only == nullptr || !(only->a.at == at ? only->a : only->b).ports.empty()) return nullptr;
    return only->a.at == at ? &only->b : &only->a;
}

// A switch with a cable too many and one too few has one whose far end is in the wrong place.
void infer_moves(const Fabric& fabric, Inspection& found) {
    std::vector<ChannelId> left;
    for (const ChannelId id : found.surplus) {
        const Channel& channel = fabric.channels()[id];
        const GapEnd *here = wanted_from(channel.from, found.gaps),
                     *there = wanted_from(channel.to, found.gaps);
        if ((here == nullptr) == (there == nullptr)) {
            left.push_back(id);
            continue;
        }
        const GapEnd& far = here != nullptr ? *here : *there;
        found.moves.push_back(
            move_to(fabric, here != nullptr ? id : channel.reverse,
                    {fabric.switches()[far.at].node, far.ports.size() == 1 ? far.ports[0] : kNoPort}));
        close_gaps(fabric, {found.moves.back().wanted}, found.gaps);
    }
    found.surplus = std::move(left);
}

std::vector<NodeId> find_islands(const Fabric& fabric) {
    std::vector<NodeId> firsts(fabric.component_count(), kNone);
    std::vector<std::pair<unsigned, unsigned>> sizes(fabric.component_count());
    for (const Switch& at : fabric.switches()) {
        if (sizes[at.component].second++ == 0) firsts[at.component] = at.node;
        sizes[at.component].first += at.host_count;
    }
    if (!firsts.empty()) firsts.erase(firsts.begin() + (std::ranges::max_element(sizes) - sizes.begin()));
    return firsts;
}

Observation observe(const Fabric& fabric) {
    Observation found{.shape = recognise_shape(fabric), .slow_cables = find_slow_cables(fabric)};
    found.inactive_cables = inactive_cables(fabric.plan());
    found.at_their_best = find_cables_at_their_best(fabric);
    for (CableId id{0}; id < fabric.plan().cables.size(); ++id) {
        const Cable& cable = fabric.plan().cables[id];
        if (!cable.rate.is_known() && !is_from_list(fabric.plan().nodes[cable.a.node].system_guid))
            found.unrated_cables.push_back(id);
    }
    return found;
}

// A plan that has one rate throughout, as that of `gen`, does not mean any cable to be slower than others.
void drop_expected_slowness(const Fabric& fabric, const Expectation& expected, Inspection& found) {
    double fastest = 0;
    bool has_unknown = false;
    for (const Cable& cable : expected.plan.cables) {
        fastest = std::max(fastest, cable.rate.gbps());
        has_unknown |= !cable.rate.is_known();
    }
    std::erase_if(found.slow_cables, [&](const SlowCable& slow) {
        const CableId meant = expected.meant[fabric.channels()[slow.channel].cable];
        if (meant == kNone || !expected.plan.cables[meant].rate.is_known()) return false;
        const double due = expected.plan.cables[meant].rate.gbps();
        if (fabric.cable_of(slow.channel).rate.gbps() < due) return true;  // among the slowed cables
        const bool is_meant = due < fastest || has_unknown;
        found.slow_as_expected += is_meant;
        return is_meant;
    });
}

}  // namespace

Inspection inspect(const Fabric& fabric) {
    Inspection found{observe(fabric)};
    blame_oddest_cables(fabric, found.shape);
    const Miscabling& faults = found.shape.miscabling;
    found.gaps = locate_gaps(fabric, found.shape);
    found.shortfalls = find_shortfalls(fabric, found.shape);
    found.surplus = faults.surplus;
    found.unexplained = faults.unexplained;
    const std::set<SwitchId> strays(faults.stray_switches.begin(), faults.stray_switches.end());
    for (const SwitchId id : strays) found.stray_switches.push_back(fabric.switches()[id].node);
    std::erase_if(found.surplus, [&](ChannelId id) {
        return strays.contains(fabric.channels()[id].from) || strays.contains(fabric.channels()[id].to);
    });
    infer_swaps(fabric, found);
    drop_swaps_by_design(fabric, found);
    infer_moves(fabric, found);
    infer_rails(fabric, found);
    found.islands = find_islands(fabric);
    for (CableId id{0}; id < fabric.plan().cables.size(); ++id) {
        const Cable& cable = fabric.plan().cables[id];
        if (cable.a.node == cable.b.node) found.looped_cables.push_back(id);
    }
    return found;
}

Inspection inspect(const Fabric& fabric, std::string expected_source, const Fabric& expected) {
    return inspect(fabric, observe(fabric), std::move(expected_source), expected);
}

Inspection inspect(const Fabric& fabric, const Observation& seen, std::string expected_source,
                   const Fabric& expected) {
    Inspection found{seen};
    const Expectation& compared =
        found.expectation.emplace(compare_with_expected(std::move(expected_source), expected, fabric));
    drop_expected_slowness(fabric, compared, found);
    std::erase_if(found.inactive_cables, [&](CableId id) {
        return compared.meant[id] != kNone && !compared.plan.cables[compared.meant[id]].active;
    });
    return found;
}

}  // namespace ibweave::cabling

#include "routing/repair/fixed_switches.h"

#include <algorithm>
#include <deque>

#include "graph/disjoint_sets.h"
#include "routing/repair/tree_repair.h"
#include "routing/rules/completed_rule.h"
#include "routing/update/mixed_routes.h"

namespace ibweave {
namespace {

bool has(const std::vector<SwitchId>& switches, SwitchId at) {
    return std::ranges::binary_search(switches, at);
}

// Whether the rest stays connected, with each of `avoided` next to it.
bool can_do_without(const SwitchGraph& graph, const std::vector<SwitchId>& avoided) {
    SwitchSets joined(graph.size());
    std::size_t parts = graph.size() - avoided.size();
    for (const Link& link : graph.all_links()) {
        if (!has(avoided, link.to) && !has(avoided, graph.origin(link)))
            parts -= joined.join(graph.origin(link), link.to);
    }
    return parts <= graph.fabric().component_count() && std::ranges::all_of(avoided, [&](SwitchId at) {
               return !std::ranges::includes(avoided, graph.neighbours(at));
           });
}

// Breadth first, with a fixed switch only when nothing else is within reach, and the avoided ones last.
std::vector<SwitchId> order_round(const SwitchGraph& graph, const std::vector<SwitchId>& avoided,
                                  const std::vector<SwitchId>& fixed) {
    std::vector<SwitchId> order;
    std::vector<bool> is_met(graph.size());
    std::deque<SwitchId> listening, deaf;
    const auto meet = [&](SwitchId at) {
        if (is_met[at] || has(avoided, at)) return;
        is_met[at] = true;
        (has(fixed, at) ? deaf : listening).push_back(at);
    };
    for (SwitchId root{0}; root < graph.size(); ++root) {
        for (meet(root); !listening.empty() || !deaf.empty();) {
            std::deque<SwitchId>& queue = listening.empty() ? deaf : listening;
            order.push_back(queue.front());
            queue.pop_front();
            for (const SwitchId next : graph.neighbours(order.back())) meet(next);
        }
    }
    order.insert(order.end(), avoided.begin(), avoided.end());
    return order;
}

void move_to_the_end(std::vector<SwitchId>& order, const std::vector<SwitchId>& avoided) {
    std::ranges::stable_partition(order, [&](SwitchId at) { return !has(avoided, at); });
}

// A switch from which packets could come back to it, by either port of an entry in doubt, drops them instead.
void end_forwarding_loops(const Fabric& fabric, Lid lid, Tree tree, const Hindrances& hindrances) {
    const std::span<const Doubt> doubts = hindrances.doubts_of(lid);
    const auto can_return_to = [&](SwitchId start) {
        std::vector<bool> is_met(tree.size());
        for (std::vector<SwitchId> ahead{start}; !ahead.empty() && !is_met[start];) {
            const SwitchId at = ahead.back();
            ahead.pop_back();
            const auto doubt = std::ranges::find(doubts, at, &Doubt::at);
            for (const Port port : {tree[at], doubt != doubts.end() ? doubt->other : kNoPort}) {
                const SwitchId next =
                    raw(port) <= fabric.switches()[at].port_count ? fabric.channel(at, port).to : kNone;
                if (next == kNone || is_met[next]) continue;
                is_met[next] = true;
                ahead.push_back(next);
            }
        }
        return static_cast<bool>(is_met[start]);
    };
    // Every such loop has a fixed switch, and so a neighbour that sends to it.
    for (const SwitchId at : hindrances.fixed) {
        for (const Channel& port : fabric.ports(at)) {
            if (port.joins_switches() && !hindrances.is_fixed(port.to) && tree[port.to] == port.peer_port &&
                can_return_to(port.to))
                tree[port.to] = kNoPort;
        }
    }
}

void fit_round(Routes& routes, const ForwardingTables& held, const Hindrances& hindrances, bool may_cross) {
    const Fabric& fabric = routes.problem->fabric();
    Loads loads(routes.graph().channel_count());
    TreeRepair repair(routes, loads, false);
    for (std::size_t number = 1; number < held.lid_count(); ++number) {
        const auto lid = static_cast<Lid>(number);
        const Tree tree = routes.tables.toward(lid);
        const EndpointId id = fabric.endpoint_of(lid);
        if (id != kNone) {
            const std::vector<Port> wanted(tree.begin(), tree.end());
            for (const SwitchId at : hindrances.fixed) tree[at] = may_cross ? held.port(at, lid) : kNoPort;
            for (const Doubt& doubt : hindrances.doubts_of(lid)) tree[doubt.at] = kNoPort;
            const Endpoint& to = fabric.endpoints()[id];
            const unsigned offset = raw(lid) - raw(to.lid);
            repair.repair_round({lid, id, to.at, to.switch_port, offset, to.lid_count}, wanted,
                                hindrances.fixed);
        }
        // Where no other way is known, what may still work stays.
        for (SwitchId at{0}; at < tree.size(); ++at) {
            if ((tree[at] == kNoPort && may_cross && id != kNone) || hindrances.is_fixed(at))
                tree[at] = held.port(at, lid);
        }
        end_forwarding_loops(fabric, lid, tree, hindrances);
    }
}

}  // namespace

std::vector<SwitchId> avoidable(const SwitchGraph& graph, const std::vector<SwitchId>& fixed) {
    if (fixed.empty() || can_do_without(graph, fixed)) return fixed;
    std::vector<SwitchId> avoided;
    for (const SwitchId at : fixed) {
        avoided.push_back(at);
        if (!can_do_without(graph, avoided)) avoided.pop_back();
    }
    return avoided;
}

TurnRule without_transit(const SwitchGraph& graph, const TurnRule& rule,
                         const std::vector<SwitchId>& avoided) {
    TurnRule narrowed = rule;
    if (avoided.empty()) return narrowed;
    const unsigned classes = rule.class_count();
    std::vector<std::int64_t> places(graph.channel_count() * classes);
    for (const Link& link : graph.all_links()) {
        for (unsigned k = 0; k < classes; ++k) {
            const std::int64_t own = rule.rank(link.channel, k);
            places[link.channel * classes + k] = has(avoided, graph.origin(link)) ? 1
                                                 : has(avoided, link.to)          ? std::int64_t{kTopRank} + 1
                                                 : own == kClosed                 ? own
                                                                                  : own + 1;
        }
    }
    const std::vector<Rank> ranks = ranks_by(places);
    for (const Link& link : graph.all_links()) {
        for (unsigned k = 0; k < classes; ++k)
            narrowed.set(link.channel, k, rule.layer(link.channel, k), ranks[link.channel * classes + k]);
    }
    move_to_the_end(narrowed.growth_order, avoided);
    if (rule.wider_for_multicast)
        narrowed.wider_for_multicast =
            std::make_shared<const TurnRule>(without_transit(graph, *rule.wider_for_multicast, avoided));
    return narrowed;
}

TurnRule completed_without_transit(const SwitchGraph& graph, const TurnRule& rule,
                                   const std::vector<SwitchId>& avoided) {
    const Fabric& fabric = graph.fabric();
    std::vector<bool> has_cable(fabric.plan().cables.size());
    for (const Link& link : graph.all_links())
        has_cable[fabric.channels()[link.channel].cable] =
            !has(avoided, link.to) && !has(avoided, graph.origin(link));
    TurnRule start = rule;
    move_to_the_end(start.growth_order, avoided);
    return without_transit(graph, completed(SwitchGraph(fabric, has_cable), start), avoided);
}

std::vector<Strategy> strategies_round(const SwitchGraph& graph, std::vector<Strategy> strategies,
                                       const std::vector<SwitchId>& avoided,
                                       const std::vector<SwitchId>& fixed) {
    if (fixed.empty()) return strategies;
    const auto narrow = [&](std::function<TurnRule()>& rule) {
        rule = [&graph, avoided, wide = rule] { return without_transit(graph, wide(), avoided); };
    };
    for (Strategy& strategy : strategies) {
        narrow(strategy.rule);
        std::ranges::for_each(strategy.rule_variants, narrow);
        strategy.formula = nullptr;  // it would not heed the narrower rule
    }
    strategies.push_back({"up/down round the switches that take no table",
                          [&graph, avoided, fixed] {
                              return without_transit(
                                  graph, up_down_rule(graph, order_round(graph, avoided, fixed)), avoided);
                          },
                          Paths::Detours});
    return strategies;
}

std::vector<EntryWrite> keep_fixed_entries(Routes& routes, const ForwardingTables& held,
                                           const Sl2VlTables& maps, const Hindrances& hindrances) {
    const Fabric& fabric = routes.problem->fabric();
    const ForwardingTables wanted = routes.tables;
    std::vector<EntryWrite> unsent;
    for (const Doubt& doubt : hindrances.doubts) {
        if (doubt.is_unread) unsent.push_back({doubt.lid, wanted.port(doubt.at, doubt.lid), doubt.at});
    }
    // Without any transit there is no loop. To those routes come the others, LID by LID.
    fit_round(routes, held, hindrances, false);
    const Tables without{std::exchange(routes.tables, wanted), maps};
    fit_round(routes, held, hindrances, true);
    if (routes.tables == without.unicast) return unsent;
    WaitsOfTables safe({fabric, without, without, hindrances}, without);
    safe.waits.sort();
    for (std::size_t number = 1; number < held.lid_count(); ++number) {
        const auto lid = static_cast<Lid>(number);
        safe.waits.commit();
        safe.routes.begin(lid, routes.tables.toward(lid));
        if (safe.routes.add_waits(safe.waits)) continue;
        safe.waits.roll_back();
        std::ranges::copy(without.unicast.toward(lid), routes.tables.toward(lid).begin());
    }
    return unsent;
}

}  // namespace ibweave

#include "routing/repair/fixed_switches.h"

#include <algorithm>

#include "routing/repair/gaps.h"
#include "routing/repair/tree_repair.h"
#include "routing/rules/completed_rule.h"
#include "routing/update/mixed_routes.h"

namespace ibweave {
namespace {

// 0 for the main part, and from 1 on for the switches outside it.
std::vector<std::int64_t> remoteness(const SwitchGraph& graph, const std::vector<SwitchId>& avoided) {
    std::vector<std::int64_t> places(graph.size());
    for (std::size_t i = 0; i < avoided.size(); ++i) places[avoided[i]] = static_cast<std::int64_t>(i) + 1;
    return places;
}

// Breadth first from `start`, which is met already, over the switches that are not.
void append_part(const SwitchGraph& graph, SwitchId start, std::vector<bool>& is_met,
                 std::vector<SwitchId>& order) {
    is_met[start] = true;
    order.push_back(start);
    for (std::size_t i = order.size() - 1; i < order.size(); ++i) {
        for (const SwitchId next : graph.neighbours(order[i])) {
            if (is_met[next]) continue;
            is_met[next] = true;
            order.push_back(next);
        }
    }
}

// The parts that are connected without those switches, each breadth first.
std::vector<std::vector<SwitchId>> parts_without(const SwitchGraph& graph,
                                                 const std::vector<SwitchId>& left_out) {
    std::vector<bool> is_met(graph.size());
    for (const SwitchId at : left_out) is_met[at] = true;
    std::vector<std::vector<SwitchId>> parts;
    for (SwitchId at{0}; at < graph.size(); ++at) {
        if (!is_met[at]) append_part(graph, at, is_met, parts.emplace_back());
    }
    return parts;
}

void move_to_the_end(std::vector<SwitchId>& order, const std::vector<std::int64_t>& remote) {
    std::ranges::stable_sort(order, {}, [&](SwitchId at) { return remote[at]; });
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

// Takes the routes of `crossing` for each LID where they close no loop, but loses no route for them.
void add_transit(const Fabric& fabric, const ForwardingTables& crossing, const Hindrances& hindrances,
                 Tables& tables) {
    WaitsOfTables safe({fabric, tables, tables, hindrances}, tables);
    if (!safe.sort_with_multicast()) return;
    for (std::size_t number = 1; number < crossing.lid_count(); ++number) {
        const auto lid = static_cast<Lid>(number);
        const Tree tree = tables.unicast.toward(lid);
        if (fabric.endpoint_of(lid) == kNone || std::ranges::equal(tree, crossing.toward(lid))) continue;
        std::vector<Port> mix(crossing.toward(lid).begin(), crossing.toward(lid).end());
        const std::vector<bool> was_served = served_switches(fabric, lid, tree, hindrances),
                                is_served = served_switches(fabric, lid, mix, hindrances);
        for (SwitchId at{0}; at < mix.size(); ++at) {
            if (was_served[at] && !is_served[at]) mix[at] = tree[at];
        }
        safe.waits.commit();
        safe.routes.begin(lid, mix);
        if (safe.routes.add_waits(safe.waits)) {
            std::ranges::copy(mix, tree.begin());
        } else {
            safe.waits.roll_back();
        }
    }
}

}  // namespace

std::vector<SwitchId> outside_the_main_part(const SwitchGraph& graph, const std::vector<SwitchId>& fixed) {
    if (fixed.empty()) return {};
    const auto weight = [&](const std::vector<SwitchId>& part) {
        std::pair<std::size_t, std::size_t> hosts_and_switches{0, part.size()};
        for (const SwitchId at : part) hosts_and_switches.first += graph.hosts(at);
        return hosts_and_switches;
    };
    const std::vector<std::vector<SwitchId>> parts = parts_without(graph, fixed);
    std::vector<SwitchId> order =
        parts.empty() ? std::vector{fixed.front()} : std::ranges::max(parts, {}, weight);
    const std::size_t inside = parts.empty() ? 0 : order.size();

    // Each further part grows from one switch, so that it is connected by itself.
    std::vector<bool> is_placed(graph.size()), is_met(graph.size());
    for (const SwitchId at : order) is_placed[at] = is_met[at] = true;
    for (const SwitchId at : fixed) is_met[at] = true;
    for (std::size_t i = 0; i < order.size(); ++i) {
        for (const SwitchId next : graph.neighbours(order[i])) {
            if (!is_met[next]) {
                append_part(graph, next, is_met, order);
            } else if (std::ranges::binary_search(fixed, next) && !is_placed[next]) {
                is_placed[next] = true;
                order.push_back(next);
            }
        }
    }
    return {order.begin() + static_cast<std::ptrdiff_t>(inside), order.end()};
}

std::vector<EndpointId> hosts_in_the_main_part(const Fabric& fabric, const std::vector<SwitchId>& avoided) {
    std::vector<EndpointId> hosts = fabric.hosts();
    std::erase_if(hosts,
                  [&](EndpointId id) { return std::ranges::count(avoided, fabric.endpoints()[id].at) > 0; });
    return hosts;
}

TurnRule without_transit(const SwitchGraph& graph, const TurnRule& rule,
                         const std::vector<SwitchId>& avoided) {
    TurnRule narrowed = rule;
    if (avoided.empty()) return narrowed;
    const unsigned classes = rule.class_count();
    const std::vector<std::int64_t> remote = remoteness(graph, avoided);
    const auto first_inside = static_cast<std::int64_t>(avoided.size()) + 1;
    std::vector<std::int64_t> places(graph.channel_count() * classes);
    for (const Link& link : graph.all_links()) {
        const std::int64_t from = remote[graph.origin(link)], to = remote[link.to];
        for (unsigned k = 0; k < classes; ++k) {
            const std::int64_t own = rule.rank(link.channel, k);
            places[link.channel * classes + k] = from > to        ? first_inside - from
                                                 : from < to      ? first_inside + kTopRank + to
                                                 : own == kClosed ? own
                                                                  : first_inside + own;
        }
    }
    const std::vector<Rank> ranks = ranks_by(places);
    for (const Link& link : graph.all_links()) {
        for (unsigned k = 0; k < classes; ++k)
            narrowed.set(link.channel, k, rule.layer(link.channel, k), ranks[link.channel * classes + k]);
    }
    move_to_the_end(narrowed.growth_order, remote);
    if (rule.wider_for_multicast)
        narrowed.wider_for_multicast =
            std::make_shared<const TurnRule>(without_transit(graph, *rule.wider_for_multicast, avoided));
    return narrowed;
}

TurnRule completed_without_transit(const SwitchGraph& graph, const TurnRule& rule,
                                   const std::vector<SwitchId>& avoided) {
    const Fabric& fabric = graph.fabric();
    const std::vector<std::int64_t> remote = remoteness(graph, avoided);
    std::vector<bool> has_cable(fabric.plan().cables.size());
    for (const Link& link : graph.all_links())
        has_cable[fabric.channels()[link.channel].cable] = remote[link.to] + remote[graph.origin(link)] == 0;
    TurnRule start = rule;
    move_to_the_end(start.growth_order, remote);
    return without_transit(graph, completed(SwitchGraph(fabric, has_cable), start), avoided);
}

std::vector<Strategy> strategies_round(const SwitchGraph& graph, std::vector<Strategy> strategies,
                                       const std::vector<SwitchId>& avoided) {
    if (avoided.empty()) return strategies;
    const auto narrow = [&](std::function<TurnRule()>& rule) {
        rule = [&graph, avoided, wide = rule] { return without_transit(graph, wide(), avoided); };
    };
    for (Strategy& strategy : strategies) {
        narrow(strategy.rule);
        std::ranges::for_each(strategy.rule_variants, narrow);
        strategy.formula = nullptr;  // it would not heed the narrower rule
    }
    const auto up_down = [&graph, avoided] {
        std::vector<SwitchId> order;
        for (const std::vector<SwitchId>& part : parts_without(graph, avoided))
            order.insert(order.end(), part.begin(), part.end());
        order.insert(order.end(), avoided.begin(), avoided.end());
        return without_transit(graph, up_down_rule(graph, order), avoided);
    };
    strategies.push_back({"up/down round the switches that take no table", up_down, Paths::Detours});
    return strategies;
}

std::vector<EntryWrite> keep_fixed_entries(Routes& routes, const ForwardingTables& held, Tables beside,
                                           const Hindrances& hindrances) {
    const ForwardingTables wanted = routes.tables;
    std::vector<EntryWrite> unsent;
    for (const Doubt& doubt : hindrances.doubts) {
        if (doubt.is_unread) unsent.push_back({doubt.lid, wanted.port(doubt.at, doubt.lid), doubt.at});
    }
    // Without any transit there is no loop. To those routes come the others.
    fit_round(routes, held, hindrances, false);
    beside.unicast = std::exchange(routes.tables, wanted);
    close_gaps(routes.graph(), hindrances, Transit::None, beside);
    fit_round(routes, held, hindrances, true);
    if (routes.tables != beside.unicast)
        add_transit(routes.graph().fabric(), routes.tables, hindrances, beside);
    close_gaps(routes.graph(), hindrances, Transit::ThroughFixed, beside);
    routes.tables = std::move(beside.unicast);
    return unsent;
}

}  // namespace ibweave

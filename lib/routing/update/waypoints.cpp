#include "routing/update/waypoints.h"

#include <algorithm>
#include <set>

#include "routing/reroute_tuning.h"
#include "routing/update/common_routes.h"
#include "routing/update/mixed_routes.h"
#include "routing/update/planner.h"

namespace ibweave {
namespace {

std::vector<std::size_t> positions_in(const std::vector<SwitchId>& order) {
    std::vector<std::size_t> positions(order.size());
    for (std::size_t i = 0; i < order.size(); ++i) positions[order[i]] = i;
    return positions;
}

// A drained cable may serve on the way only if it has done so until now.
SwitchGraph graph_for_the_way(const Transition& transition) {
    const Fabric& fabric = transition.fabric;
    std::vector<bool> has_cable(fabric.plan().cables.size());
    const SwitchGraph usable = SwitchGraph::usable(fabric);
    for (const Link& link : usable.all_links()) has_cable[fabric.channels()[link.channel].cable] = true;
    for (const ChannelId id : transition.from_tree) has_cable[fabric.channels()[id].cable] = true;
    return {fabric, has_cable};
}

// No host traffic takes the branch to a switch that has no hosts behind it, so any will do.
void join_switches_without_hosts(const SwitchGraph& graph, const Hindrances& hindrances, TurnTree& tree) {
    for (std::size_t i = 0; i < tree.order.size(); ++i) {
        const SwitchId at = tree.order[i];
        for (const Link& link : graph.links(at)) {
            if (!tree.has(link.to) && graph.hosts(link.to) == 0 && !hindrances.is_fixed(at))
                tree.join(at, link);
        }
    }
}

// A spanning tree for which the tables leave room, with the fixed switches as its last leaves. Its turns are
// added to their waits.
std::optional<TurnTree> find_tree(const SwitchGraph& graph, WaitsOfTables& end,
                                  std::span<const ChannelId> hint) {
    const Hindrances& hindrances = end.alone.hindrances;
    if (!end.waits.sort()) return std::nullopt;
    std::vector<SwitchId> roots;
    if (!hint.empty()) roots.push_back(graph.fabric().channels()[hint.front()].from);
    for (SwitchId at{0}; at < graph.size(); ++at) roots.push_back(at);
    std::erase_if(roots, [&](SwitchId at) { return hindrances.is_fixed(at); });
    roots.resize(std::min(roots.size(), RerouteTuning::roots_for_a_tree(graph.link_count())));
    const auto layers = [&](Port in, ChannelId out) {
        return in == Port{0} ? end.layers.from_hosts(out) : end.layers.of(in, out);
    };
    for (const SwitchId root : roots) {
        for (const std::span<const ChannelId> preferred : {hint, std::span<const ChannelId>()}) {
            Dependencies with_tree = end.waits;
            TurnTree tree = grow_turn_tree(graph, root, layers, with_tree, preferred, hindrances.fixed);
            join_switches_without_hosts(graph, hindrances, tree);
            if (tree.order.size() < graph.size()) continue;
            std::stable_partition(tree.order.begin(), tree.order.end(),
                                  [&](SwitchId at) { return !hindrances.is_fixed(at); });
            end.waits = std::move(with_tree);
            return tree;
        }
    }
    return std::nullopt;
}

// Of all orders that the waits climb, the nearest to `near`.
ChannelOrder order_near(const SwitchGraph& graph, WaitsOfTables& end, const ChannelOrder& near) {
    end.waits.sort([&](ChannelId channel, unsigned) { return near.place(channel, 0); });
    return ChannelOrder::of(graph, end.waits, end.layers);
}

// Each switch after its parent in the tree, and otherwise as early as it is in `goal`.
std::vector<SwitchId> order_along(const TurnTree& tree, const std::vector<SwitchId>& goal) {
    const std::vector<std::size_t> position = positions_in(goal);
    std::vector<bool> is_met(goal.size());
    std::vector<SwitchId> order;
    for (std::set<std::size_t> next{0}; !next.empty();) {
        const SwitchId at = order.emplace_back(goal[next.extract(next.begin()).value()]);
        is_met[at] = true;
        for (const Link& link : tree.branches[at]) {
            if (!is_met[link.to]) next.insert(position[link.to]);
        }
    }
    return order;
}

// The link from a neighbour that comes earlier in both orders, or null.
const Link* from_common_parent(const SwitchGraph& graph, SwitchId at, const std::vector<std::size_t>& one,
                               const std::vector<std::size_t>& other) {
    const std::span<const Link> links = graph.links(at);
    const auto found = std::ranges::find_if(
        links, [&](const Link& link) { return one[link.to] < one[at] && other[link.to] < other[at]; });
    return found != links.end() ? &*found : nullptr;
}

// Takes over as much of the front of `goal` as leaves the two orders a tree in common, which it returns with
// the new order. That is at least one more switch, since the next of `goal` has its parent in the front.
TurnTree step_towards(const SwitchGraph& graph, const std::vector<SwitchId>& order,
                      const std::vector<SwitchId>& goal) {
    const std::vector<std::size_t> before = positions_in(order), in_goal = positions_in(goal);
    std::size_t taken = 1;
    while (taken < goal.size() && from_common_parent(graph, goal[taken], before, in_goal) != nullptr) ++taken;
    std::vector<SwitchId> next = order;
    std::ranges::stable_sort(next, {}, [&](SwitchId at) { return std::min(in_goal[at], taken); });

    const std::vector<std::size_t> after = positions_in(next);
    TurnTree common{std::vector<std::vector<Link>>(graph.size()), {next.front()}};
    for (const SwitchId at : std::span(next).subspan(1)) {
        const Link& up = *from_common_parent(graph, at, before, after);
        common.join(up.to, up.turned(at));
    }
    return common;
}

class Journey {
public:
    explicit Journey(const Transition& whole)
        : whole_(whole),
          graph_(graph_for_the_way(whole)),
          held_{whole.from.unicast, whole.from.sl2vl},
          hindrances_(whole.hindrances.after_activation(whole.fabric)) {}

    std::optional<UpdatePlan> plan() && {
        plan_ = plan_to_end_loops({whole_.fabric, held_, whole_.to, whole_.hindrances});
        plan_.cuts_multicast = true;
        for (const Stage& stage : plan_.stages) stage.apply(held_.unicast);
        if (hindrances_ != whole_.hindrances) plan_.stages.push_back({Stage::Kind::Await});
        if (go_by_up_down()) return std::move(plan_);
        return std::nullopt;
    }

private:
    bool go_by_up_down() {
        const Tables start = held_;
        WaitsOfTables from(whole_, start), to(whole_, whole_.to);
        const std::optional<TurnTree> first = find_tree(graph_, from, whole_.from_tree),
                                      last = first ? find_tree(graph_, to, whole_.to_tree) : std::nullopt;
        if (!last) return false;
        const auto visit_common = [&](const ChannelOrder& one, const ChannelOrder& other,
                                      const TurnTree& tree, const Sl2VlTables& maps) {
            return visit({common_routes(whole_, graph_, {&one, &other}, tree, held_.unicast), maps});
        };
        std::vector<SwitchId> switches = order_along(*first, last->order);
        ChannelOrder order = ChannelOrder::up_down(graph_, switches);
        if (!visit_common(order_near(graph_, from, order), order, *first, start.sl2vl)) return false;
        while (!arrive()) {
            if (switches == last->order)
                return visit_common(order, order_near(graph_, to, order), *last, whole_.to.sl2vl) && arrive();
            const TurnTree common = step_towards(graph_, switches, last->order);
            switches = common.order;
            const ChannelOrder before = std::exchange(order, ChannelOrder::up_down(graph_, switches));
            if (!visit_common(before, order, common, whole_.to.sl2vl)) return false;
        }
        return true;
    }

    bool visit(const Tables& waypoint) {
        const Fabric& fabric = whole_.fabric;
        const std::size_t entries = waypoint.unicast.switch_count() * waypoint.unicast.lid_count();
        if ((plan_.waypoints + 1) * entries > RerouteTuning::kEntriesOfWaypoints) return false;
        std::optional<std::vector<Stage>> leg = plan_leg({fabric, held_, waypoint, hindrances_});
        if (!leg) return false;
        std::vector<Stage>& stages = *leg;
        // Routes to switches close no credit loop of host traffic, so the next leg need not wait for them.
        const auto is_for_a_switch = [&](const EntryWrite& write) {
            const EndpointId id = fabric.endpoint_of(write.lid);
            return id != kNone && !fabric.endpoints()[id].is_host();
        };
        while (!stages.empty() && stages.back().kind != Stage::Kind::Sl2Vl &&
               std::ranges::all_of(stages.back().writes, is_for_a_switch))
            stages.pop_back();
        follow(stages, waypoint.sl2vl);
        ++plan_.waypoints;
        return true;
    }

    bool arrive() {
        std::optional<std::vector<Stage>> leg = plan_leg({whole_.fabric, held_, whole_.to, hindrances_});
        if (leg) follow(*leg, whole_.to.sl2vl);
        return leg.has_value();
    }

    void follow(std::vector<Stage>& stages, const Sl2VlTables& maps) {
        for (Stage& stage : stages) {
            stage.apply(held_.unicast);
            if (stage.kind == Stage::Kind::Sl2Vl) held_.sl2vl = maps;
            plan_.stages.push_back(std::move(stage));
        }
    }

    const Transition& whole_;
    SwitchGraph graph_;
    Tables held_;
    Hindrances hindrances_;
    UpdatePlan plan_;
};

}  // namespace

std::optional<UpdatePlan> plan_by_waypoints(const Transition& transition) {
    return Journey(transition).plan();
}

}  // namespace ibweave

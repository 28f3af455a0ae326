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

// The tables at one end of the way.
class End {
public:
    End(const Transition& whole, const Tables& tables)
        : alone_{whole.fabric, tables, tables, whole.hindrances},
          layers_(alone_),
          waits_(whole.fabric, layers_.count()) {
        MixedRoutes routes(alone_, layers_);
        for (std::size_t number = 1; number < tables.unicast.lid_count(); ++number) {
            const auto lid = static_cast<Lid>(number);
            routes.begin(lid, tables.unicast.toward(lid));
            routes.add_waits(waits_);
        }
        is_sorted_ = waits_.sort();
    }

    bool is_free_of_loops() const { return is_sorted_; }

    // Forgets the tree before.
    RoutesBeside begin_tree() {
        const auto layers = [this](Port in, ChannelId out) {
            return in == Port{0} ? layers_.from_hosts(out) : layers_.of(in, out);
        };
        return {layers, &with_tree_.emplace(waits_)};
    }

    // Of all that the tables and the last tree climb, the nearest to `near`.
    ChannelOrder order(const SwitchGraph& graph, const ChannelOrder* near) {
        if (near != nullptr)
            with_tree_->sort([&](ChannelId channel, unsigned layer) {
                return near->place(channel, std::min(layer, near->layer_count() - 1));
            });
        return ChannelOrder::of(graph, *with_tree_, layers_);
    }

private:
    Transition alone_;
    TurnLayers layers_;
    Dependencies waits_;
    std::optional<Dependencies> with_tree_;
    bool is_sorted_ = false;
};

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

// A spanning tree for which all these ends leave room, with the fixed switches as its last leaves.
std::optional<TurnTree> find_tree(const SwitchGraph& graph, const Hindrances& hindrances,
                                  const std::vector<End*>& ends,
                                  const std::vector<std::span<const ChannelId>>& hints) {
    std::vector<SwitchId> roots;
    for (const std::span<const ChannelId> hint : hints) {
        if (!hint.empty()) roots.push_back(graph.fabric().channels()[hint.front()].from);
    }
    for (SwitchId at{0}; at < graph.size(); ++at) roots.push_back(at);
    std::erase_if(roots, [&](SwitchId at) { return hindrances.is_fixed(at); });
    roots.resize(std::min(roots.size(), RerouteTuning::roots_for_a_tree(graph.link_count())));
    for (const SwitchId root : roots) {
        for (const std::span<const ChannelId> hint : hints) {
            std::vector<RoutesBeside> all;
            all.reserve(ends.size());
            for (End* end : ends) all.push_back(end->begin_tree());
            TurnTree tree = grow_turn_tree(graph, root, all, hint, hindrances.fixed);
            join_switches_without_hosts(graph, hindrances, tree);
            if (tree.order.size() < graph.size()) continue;
            std::ranges::stable_partition(tree.order, [&](SwitchId at) { return !hindrances.is_fixed(at); });
            return tree;
        }
    }
    return std::nullopt;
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
        for (const Stage& stage : plan_.stages) stage.apply(held_.unicast);
        if (hindrances_ != whole_.hindrances) plan_.stages.push_back({Stage::Kind::Await});
        const Tables start = held_;
        const UpdatePlan prelude = plan_;
        End from(whole_, start), to(whole_, whole_.to);
        if (!from.is_free_of_loops() || !to.is_free_of_loops()) return std::nullopt;
        if (go_by_common_tree(from, to)) return std::move(plan_);
        held_ = start;
        plan_ = prelude;
        if (go_by_up_down(from, to)) return std::move(plan_);
        return std::nullopt;
    }

private:
    // Rules that differ little have a tree in common, and then one waypoint is enough.
    bool go_by_common_tree(End& from, End& to) {
        const std::optional<TurnTree> tree =
            find_tree(graph_, hindrances_, {&from, &to}, {whole_.to_tree, whole_.from_tree, {}});
        if (!tree) return false;
        const ChannelOrder old_order = from.order(graph_, nullptr), new_order = to.order(graph_, &old_order);
        return visit(from.order(graph_, &new_order), new_order, *tree, whole_.from.sl2vl) && arrive();
    }

    bool go_by_up_down(End& from, End& to) {
        const std::optional<TurnTree> first = find_tree(graph_, hindrances_, {&from}, {whole_.from_tree, {}}),
                                      last = find_tree(graph_, hindrances_, {&to}, {whole_.to_tree, {}});
        if (!first || !last) return false;
        std::vector<SwitchId> switches = order_along(*first, last->order);
        ChannelOrder order = ChannelOrder::up_down(graph_, switches);
        if (!visit(from.order(graph_, &order), order, *first, whole_.from.sl2vl)) return false;
        while (!arrive()) {
            if (switches == last->order)
                return visit(order, to.order(graph_, &order), *last, whole_.to.sl2vl) && arrive();
            const TurnTree common = step_towards(graph_, switches, last->order);
            switches = common.order;
            const ChannelOrder before = std::exchange(order, ChannelOrder::up_down(graph_, switches));
            if (!visit(before, order, common, whole_.to.sl2vl)) return false;
        }
        return true;
    }

    bool visit(const ChannelOrder& one, const ChannelOrder& other, const TurnTree& tree,
               const Sl2VlTables& maps) {
        const Fabric& fabric = whole_.fabric;
        const Tables waypoint{common_routes(whole_, graph_, {&one, &other}, tree, held_.unicast), maps};
        std::optional<UpdatePlan> leg = plan_leg({fabric, held_, waypoint, hindrances_});
        if (!leg || leg->begins_with_loop) return false;
        // Routes to switches close no credit loop of host traffic, so the next leg need not wait for them.
        const auto is_for_a_switch = [&](const EntryWrite& write) {
            const EndpointId id = fabric.endpoint_of(write.lid);
            return id != kNone && !fabric.endpoints()[id].is_host();
        };
        while (!leg->stages.empty() && leg->stages.back().kind != Stage::Kind::Sl2Vl &&
               std::ranges::all_of(leg->stages.back().writes, is_for_a_switch))
            leg->stages.pop_back();
        follow(std::move(*leg));
        held_.sl2vl = maps;
        ++plan_.waypoints;
        return true;
    }

    bool arrive() {
        std::optional<UpdatePlan> leg = plan_leg({whole_.fabric, held_, whole_.to, hindrances_});
        if (!leg || leg->begins_with_loop) return false;
        follow(std::move(*leg));
        return true;
    }

    void follow(UpdatePlan leg) {
        for (Stage& stage : leg.stages) {
            stage.apply(held_.unicast);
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

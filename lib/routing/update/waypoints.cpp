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

// The tables at one end of the way, with a spanning tree that they leave room for.
class End {
public:
    End(const Transition& whole, const SwitchGraph& graph, const Tables& tables)
        : alone_{whole.fabric, tables, tables, whole.hindrances},
          graph_(graph),
          layers_(alone_),
          waits_(whole.fabric, layers_.count()) {}

    bool find_tree(std::span<const ChannelId> hint) {
        MixedRoutes routes(alone_, layers_);
        for (std::size_t number = 1; number < alone_.to.unicast.lid_count(); ++number) {
            const auto lid = static_cast<Lid>(number);
            routes.begin(lid, alone_.to.unicast.toward(lid));
            routes.add_waits(waits_);
        }
        if (!waits_.sort()) return false;
        std::vector<SwitchId> roots;
        if (!hint.empty()) roots.push_back(alone_.fabric.channels()[hint.front()].from);
        for (SwitchId at{0}; at < graph_.size(); ++at) roots.push_back(at);
        std::erase_if(roots, [&](SwitchId at) { return alone_.hindrances.is_fixed(at); });
        roots.resize(std::min(roots.size(), RerouteTuning::roots_for_a_tree(graph_.link_count())));
        return std::ranges::any_of(roots, [&](SwitchId root) {
            return grow_from(root, hint) || (!hint.empty() && grow_from(root, {}));
        });
    }

    const TurnTree& tree() const { return tree_; }

    // Of all that the tables and the tree climb, the nearest to `near`.
    ChannelOrder order(const ChannelOrder& near) {
        waits_.sort([&](ChannelId channel, unsigned) { return near.place(channel, 0); });
        return ChannelOrder::of(graph_, waits_, layers_);
    }

private:
    bool grow_from(SwitchId root, std::span<const ChannelId> preferred) {
        const auto layers = [this](Port in, ChannelId out) {
            return in == Port{0} ? layers_.from_hosts(out) : layers_.of(in, out);
        };
        Dependencies with_tree = waits_;
        tree_ = grow_turn_tree(graph_, root, {layers, preferred, alone_.hindrances.fixed}, with_tree);
        // No host traffic takes the branch to a switch that has no hosts behind it.
        for (std::size_t i = 0; i < tree_.order.size(); ++i) {
            const SwitchId at = tree_.order[i];
            for (const Link& link : graph_.links(at)) {
                if (!tree_.has(link.to) && graph_.hosts(link.to) == 0 && !alone_.hindrances.is_fixed(at))
                    tree_.join(at, link);
            }
        }
        if (tree_.order.size() < graph_.size()) return false;
        std::ranges::stable_partition(tree_.order,
                                      [&](SwitchId at) { return !alone_.hindrances.is_fixed(at); });
        waits_ = std::move(with_tree);
        return true;
    }

    Transition alone_;
    const SwitchGraph& graph_;
    TurnLayers layers_;
    Dependencies waits_;
    TurnTree tree_;
};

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
        prepare();
        const Tables start = held_;
        End from(whole_, graph_, start), to(whole_, graph_, whole_.to);
        if (!from.find_tree(whole_.from_tree) || !to.find_tree(whole_.to_tree)) return std::nullopt;

        const std::vector<SwitchId>& goal = to.tree().order;
        std::vector<SwitchId> switches = order_along(from.tree(), goal);
        ChannelOrder order = ChannelOrder::up_down(graph_, switches);
        if (!visit(from.order(order), order, from.tree(), start.sl2vl)) return std::nullopt;
        while (!go_to(whole_.to)) {
            if (switches == goal) {
                if (visit(order, to.order(order), to.tree(), whole_.to.sl2vl) && go_to(whole_.to)) break;
                return std::nullopt;
            }
            const TurnTree common = step_towards(graph_, switches, goal);
            switches = common.order;
            const ChannelOrder last = std::exchange(order, ChannelOrder::up_down(graph_, switches));
            if (!visit(last, order, common, whole_.to.sl2vl)) return std::nullopt;
        }
        return std::move(plan_);
    }

private:
    void prepare() {
        plan_.stages = stages_that_end_loops({whole_.fabric, held_, whole_.to, whole_.hindrances});
        plan_.begins_with_loop = !plan_.stages.empty();
        for (const Stage& stage : plan_.stages) stage.apply(held_.unicast);
        if (hindrances_ != whole_.hindrances) plan_.stages.push_back({Stage::Kind::Await});
    }

    bool visit(const ChannelOrder& one, const ChannelOrder& other, const TurnTree& tree,
               const Sl2VlTables& maps) {
        ++plan_.waypoints;
        return go_to({common_routes(whole_, graph_, {&one, &other}, tree, held_.unicast), maps});
    }

    bool go_to(const Tables& next) {
        std::optional<UpdatePlan> leg = plan_without_blanking({whole_.fabric, held_, next, hindrances_});
        if (!leg || leg->begins_with_loop) return false;
        std::ranges::move(leg->stages, std::back_inserter(plan_.stages));
        held_ = {next.unicast, next.sl2vl};
        return true;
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

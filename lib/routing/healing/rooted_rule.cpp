#include "routing/healing/rooted_rule.h"

#include <algorithm>

#include "routing/trees/multicast_backbone.h"

namespace ibweave {
namespace {

// Grows a tree on which packets may go from any branch to any other.
class TreeOfTurns {
public:
    TreeOfTurns(const SwitchGraph& graph, TurnOrder& order)
        : graph_(graph), order_(order), branches_(graph.size()), has_joined_(graph.size()) {}

    // All switches, in the order in which they joined.
    std::vector<SwitchId> grow_from(SwitchId root) && {
        joined_.push_back(root);
        has_joined_[root] = true;
        // By the turns that cost nothing, while there are any.
        for (std::size_t by_free = 0, by_new = 0; by_new < joined_.size();) {
            const bool is_free = by_free < joined_.size();
            const SwitchId at = joined_[is_free ? by_free++ : by_new];
            const std::size_t before = joined_.size();
            for (const Link& link : graph_.links(at)) {
                if (!has_joined_[link.to] && (is_free || joined_.size() == before))
                    try_branch(at, link, is_free);
            }
            by_new += !is_free && joined_.size() == before;
        }
        for (SwitchId at{0}; at < graph_.size(); ++at) {
            if (!has_joined_[at]) joined_.push_back(at);
        }
        return std::move(joined_);
    }

private:
    void try_branch(SwitchId at, const Link& link, bool must_be_free) {
        std::vector<TurnOrder::Turn> turns;
        const auto add = [&](ChannelId in, ChannelId out) {
            for (unsigned k = 0; k < order_.class_count(); ++k)
                turns.push_back({order_.lane(in, k), order_.lane(out, order_.arrival(in))});
        };
        for (const Link& other : branches_[at]) {
            add(other.reverse, link.channel);
            add(link.reverse, other.channel);
        }
        const auto is_barred = [&](TurnOrder::Turn turn) {
            return turn.from == kNone || turn.to == kNone || (must_be_free && !order_.is_free(turn));
        };
        if (order_.lane(link.channel, 0) == kNone || std::ranges::any_of(turns, is_barred) ||
            !order_.add(turns))
            return;
        branches_[at].push_back(link);
        branches_[link.to].push_back(link.turned(at));
        joined_.push_back(link.to);
        has_joined_[link.to] = true;
    }

    const SwitchGraph& graph_;
    TurnOrder& order_;
    std::vector<std::vector<Link>> branches_;
    std::vector<bool> has_joined_;
    std::vector<SwitchId> joined_;
};

}  // namespace

std::optional<TurnRule> rule_with_a_tree(const SwitchGraph& graph, const TurnOrder& order,
                                         bool binds_management) {
    constexpr std::size_t kMostRoots = 4;
    TurnRule rule = order.rule();
    rule.binds_management = binds_management;
    if (has_a_multicast_tree(graph, rule)) return rule;
    // A new turn may have taken the tree from the old root, and given it to the switch where the turn is.
    std::vector<SwitchId> roots;
    for (const SwitchId at : order.widened_at()) {
        if (roots.size() < kMostRoots - 1 && std::ranges::count(roots, at) == 0) roots.push_back(at);
    }
    for (const SwitchId at : rule.growth_order) {
        if (roots.size() < kMostRoots && !graph.links(at).empty()) roots.push_back(at);
    }
    for (const SwitchId root : roots) {
        TurnOrder wider = order;
        std::vector<SwitchId> joined = TreeOfTurns(graph, wider).grow_from(root);
        rule = wider.rule();
        rule.binds_management = binds_management;
        rule.growth_order = std::move(joined);
        if (has_a_multicast_tree(graph, rule)) return rule;
    }
    return std::nullopt;
}

}  // namespace ibweave

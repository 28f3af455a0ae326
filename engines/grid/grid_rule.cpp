#include "engines/grid/grid_rule.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>

#include "engines/grid/grid_faults.h"
#include "graph/disjoint_sets.h"

namespace ibweave {
namespace {

// Breadth-first from `root` over the links that `open` accepts, appended to `order`. Among a switch's
// neighbours the faulty ones come last, since two early switches are the hardest to join by a detour.
template <class Open>
void append_breadth_first(const SwitchGraph& graph, SwitchId root, const std::vector<unsigned>& faults,
                          const Open& open, std::vector<unsigned>& position, std::vector<SwitchId>& order) {
    std::size_t next = order.size();
    position[root] = order.size();
    for (order.push_back(root); next < order.size(); ++next) {
        const std::size_t first = order.size();
        for (const Link& link : graph.links(order[next])) {
            if (position[link.to] != kNone || !open(link)) continue;
            position[link.to] = 0;
            order.push_back(link.to);
        }
        std::stable_sort(order.begin() + first, order.end(),
                         [&](SwitchId a, SwitchId b) { return faults[a] < faults[b]; });
        for (std::size_t i = first; i < order.size(); ++i) position[order[i]] = i;
    }
}

class GridRuleBuilder {
public:
    GridRuleBuilder(const SwitchGraph& graph, const Grid& grid, SwitchId root)
        : graph_(graph),
          grid_(grid),
          root_(root),
          faults_(faults_at_routers(graph, grid)),
          links_of_(grid.lines.size()),
          in_backbone_(graph.channel_count()),
          joined_(graph.size()),
          position_(graph.size(), kNone),
          burden_(graph.size()),
          way_back_(graph.size(), kNone),
          rule_(graph, 1) {
        for (const Link& link : graph.all_links()) {
            if (grid.line_of[link.channel] != kNone) links_of_[grid.line_of[link.channel]].push_back(link);
        }
    }

    TurnRule build_without_backbone() {
        for (unsigned line = 0; line < grid_.lines.size(); ++line) rank_line(line);
        rule_.binds_management = false;
        return rule_;
    }

    TurnRule build() {
        build_without_backbone();
        choose_backbone_lines();
        extend_order_from(root_);
        while (order_.size() < graph_.size()) attach_one_straggler();
        for (const Link& link : graph_.all_links()) {
            if (!in_backbone_[link.channel]) continue;
            const Rank within = up_down_rank(position_[graph_.origin(link)], position_[link.to]);
            rule_.set(link.channel, 0, 0, grid_.extent.size() * kPhaseSpan + within);
        }
        rule_.growth_order = std::move(order_);
        return std::move(rule_);
    }

private:
    // Up/down within the line lets a subnet be a tree, and a clique lose cables.
    void rank_line(unsigned line) {
        std::vector<SwitchId> routers = grid_.lines[line].routers;
        std::stable_sort(routers.begin(), routers.end(),
                         [&](SwitchId a, SwitchId b) { return faults_[a] < faults_[b]; });
        const auto on_line = [&](const Link& link) { return grid_.line_of[link.channel] == line; };
        std::vector<SwitchId> order;
        for (const SwitchId router : routers) {
            if (position_[router] == kNone)
                append_breadth_first(graph_, router, faults_, on_line, position_, order);
        }
        for (const Link& link : links_of_[line]) {
            if (position_[link.to] == kNone) continue;
            const Rank within = up_down_rank(position_[graph_.origin(link)], position_[link.to]);
            rule_.set(link.channel, 0, 0, grid_.lines[line].dimension * kPhaseSpan + within);
        }
        for (const SwitchId at : order) position_[at] = kNone;
    }

    // Kruskal's algorithm over whole lines: last dimension first, and nearest the root first.
    void choose_backbone_lines() {
        const auto key = [&](unsigned line) {
            const GridLine& of = grid_.lines[line];
            unsigned off_root = 0;
            for (std::size_t d = of.dimension + 1; d < grid_.extent.size(); ++d) {
                off_root +=
                    grid_.shape.coordinates[of.routers.front()][d] != grid_.shape.coordinates[root_][d];
            }
            return std::tuple(~of.dimension, off_root, ~links_of_[line].size());
        };
        std::vector<unsigned> lines(grid_.lines.size());
        std::iota(lines.begin(), lines.end(), 0);
        std::stable_sort(lines.begin(), lines.end(), [&](unsigned a, unsigned b) { return key(a) < key(b); });
        on_backbone_.assign(graph_.size(), false);
        for (const unsigned line : lines) {
            const bool is_last = grid_.lines[line].dimension + 1 == grid_.extent.size();
            std::set<SwitchId> parts;
            for (const Link& link : links_of_[line]) {
                if (on_backbone_[link.to]) parts.insert(joined_.find(link.to));
            }
            if (!is_last && parts.size() < 2) continue;
            for (const Link& link : links_of_[line]) {
                in_backbone_[link.channel] = on_backbone_[link.to] = true;
                joined_.join(graph_.origin(link), link.to);
            }
        }
    }

    void extend_order_from(SwitchId start) {
        append_breadth_first(
            graph_, start, faults_, [&](const Link& link) { return in_backbone_[link.channel]; }, position_,
            order_);
    }

    bool is_placed(SwitchId at) const { return position_[at] != kNone; }

    // A router off the backbone is entered from a neighbour on it, whose cable is given over to that.
    // Routers go first, each by the least burdened way; subnets that lead to no such router stay early.
    void attach_one_straggler() {
        std::vector<const Link*> reached_by(graph_.size());
        std::vector<SwitchId> queue = order_;
        std::vector<unsigned> weight(graph_.size());
        for (const SwitchId at : queue) weight[at] = burden(at);
        std::stable_sort(queue.begin(), queue.end(),
                         [&](SwitchId a, SwitchId b) { return weight[a] < weight[b]; });
        for (std::size_t i = 0; i < queue.size(); ++i) {
            for (const Link& link : graph_.links(queue[i])) {
                if (is_placed(link.to) || reached_by[link.to] != nullptr) continue;
                reached_by[link.to] = &link;
                queue.push_back(link.to);
                if (grid_.is_router(link.to) || graph_.hosts(link.to) > 0) return attach_by(link, reached_by);
            }
        }
        for (std::size_t i = order_.size(); i < queue.size(); ++i) {
            position_[queue[i]] = i;
            order_.push_back(queue[i]);
        }
    }

    void attach_by(const Link& link, const std::vector<const Link*>& reached_by) {
        const SwitchId from = graph_.origin(link);
        if (!is_placed(from)) {
            attach_by(*reached_by[from], reached_by);
        } else if (on_backbone_[from]) {
            for (const SwitchId near : graph_.neighbours(from)) ++burden_[near];
            burden_[from] += 2;
        }
        if (is_placed(link.to)) return;
        // The way back can stay early only if nothing hangs behind this switch on the backbone.
        const bool both_ways =
            on_backbone_[link.to] || grid_.line_of[link.channel] == kNone || !stays_early(from, link);
        for (const Link& parallel : graph_.links(from)) {
            if (parallel.to != link.to) continue;
            in_backbone_[parallel.channel] = true;
            in_backbone_[parallel.reverse] = both_ways;
        }
        if (both_ways) promote_way_back(from);
        way_back_[link.to] = link.reverse;
        extend_order_from(link.to);
    }

    bool stays_early(SwitchId from, const Link& link) const {
        const ChannelId onward = way_back_[from];
        if (rule_.rank(link.reverse, 0) == kClosed) return false;
        return onward == kNone || in_backbone_[onward] || rule_.rank(link.reverse, 0) < rule_.rank(onward, 0);
    }

    void promote_way_back(SwitchId from) {
        for (SwitchId at = from; way_back_[at] != kNone; at = graph_.target(way_back_[at])) {
            in_backbone_[way_back_[at]] = true;
        }
    }

    // Of a router and of the switches next to it, since detours share their cables.
    unsigned burden(SwitchId at) const {
        unsigned sum = burden_[at] + 2 * faults_[at];
        for (const Link& link : graph_.links(at)) {
            if (!in_backbone_[link.channel]) continue;
            sum += burden_[link.to];
            for (const SwitchId near : graph_.neighbours(link.to)) sum += faults_[near];
        }
        return sum;
    }

    const SwitchGraph& graph_;
    const Grid& grid_;
    SwitchId root_;
    std::vector<unsigned> faults_;
    std::vector<std::vector<Link>> links_of_;  // by line
    std::vector<bool> in_backbone_;            // by channel
    std::vector<bool> on_backbone_;            // by switch: on one of the backbone's whole lines
    SwitchSets joined_;
    std::vector<unsigned> position_;
    std::vector<SwitchId> order_;
    std::vector<unsigned> burden_;
    std::vector<ChannelId> way_back_;  // by straggler: the channel towards the backbone
    TurnRule rule_;
};

}  // namespace

TurnRule grid_rule(const SwitchGraph& graph, const Grid& grid, SwitchId root) {
    return GridRuleBuilder(graph, grid, root).build();
}

TurnRule strict_grid_rule(const SwitchGraph& graph, const Grid& grid, SwitchId root) {
    TurnRule rule = GridRuleBuilder(graph, grid, root).build_without_backbone();
    rule.wider_for_multicast = std::make_shared<const TurnRule>(grid_rule(graph, grid, root));
    rule.growth_order = rule.wider_for_multicast->growth_order;
    return rule;
}

}  // namespace ibweave

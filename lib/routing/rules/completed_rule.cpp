// A tree grows from a hub, such that ranks rise all the way in and go on rising all the way out. Any order of
// the channels is free of deadlock, so moving one costs only the turns that it took part in.
#include "routing/rules/completed_rule.h"

#include <algorithm>
#include <optional>
#include <queue>

namespace ibweave {
namespace {

// A rank, with room for new ones beside it.
using Place = std::int64_t;
constexpr Place kRoomPerRank = 4 * kMaxSwitches;
constexpr Place kFirstPlace = kRoomPerRank / 2;
constexpr Place kLastPlace = Place{kTopRank} * kRoomPerRank;

// What it costs to move one channel. A branch on which every switch has a fault costs as much.
constexpr unsigned kCostOfMove = 1 << 16;

// Most routes through a switch with hosts begin or end there.
constexpr std::ptrdiff_t kChannelsPerHost = 4;

// A switch on the tree. A child's channel to it must come before `leave`, and the one back after `enter`.
struct Joint {
    Place leave = kFirstPlace;
    Place enter = kLastPlace;
    SwitchId parent = kNone;
    bool is_behind_a_move = false;
};

class RuleCompletion {
public:
    RuleCompletion(const SwitchGraph& graph, const TurnRule& rule, std::span<const unsigned> faults)
        : graph_(graph),
          rule_(rule),
          faults_(faults),
          may_move_(rule.class_count() == 1 && !rule.wider_for_multicast),
          place_(graph.channel_count()),
          is_stray_(graph.size(), true),
          joints_(graph.size()),
          burden_(graph.size()),
          branch_size_(graph.size()) {
        for (const Link& link : graph.all_links()) {
            place_[link.channel] = rule.rank(link.channel, 0) * kRoomPerRank;
            if (!is_closed(link.channel)) is_stray_[link.to] = false;
        }
    }

    TurnRule run() {
        plant();
        grow_without_moves();
        while (may_move_ && join_nearest_straggler()) grow_without_moves();
        open_the_rest();
        return ranked();
    }

private:
    bool is_closed(ChannelId channel) const { return place_[channel] == kClosed; }
    bool is_needed(SwitchId at) const { return rule_.binds_management || graph_.hosts(at) > 0; }

    // A rule that cannot change is taken to join the switches that it binds, as it joins hosts.
    void plant() {
        std::vector<bool> has_hub(graph_.fabric().component_count());
        for (const SwitchId at : rule_.growth_order) {
            if (!may_move_) {
                if (is_needed(at) && !is_stray_[at]) add(at, {});
            } else if (!has_hub[graph_.component(at)]) {
                has_hub[graph_.component(at)] = true;
                Place last_in = kFirstPlace;
                for (const Link& link : graph_.links(at)) last_in = std::max(last_in, place_[link.reverse]);
                add(at, {last_in + 1, last_in});
            }
        }
    }

    void add(SwitchId at, const Joint& joint) {
        joints_[at] = joint;
        order_.push_back(at);
        for (SwitchId on = at; on != kNone; on = joints_[on]->parent) ++branch_size_[on];
        if (!faults_.empty()) add_burden(at, faults_[at]);
    }

    // Detours follow the tree, so those of one branch meet: the more so, the smaller it is.
    void add_burden(SwitchId at, unsigned more) {
        for (; at != kNone && more > 0; at = joints_[at]->parent) burden_[at] += more;
    }

    unsigned burden_up_from(SwitchId at) const {
        unsigned sum = 0;
        for (; at != kNone; at = joints_[at]->parent) sum += kCostOfMove / branch_size_[at] * burden_[at];
        return sum;
    }

    // What the far end of `out` would be below that parent. A stray's packets may do all that a host's may.
    Joint below(const Joint& parent, const Link& out) const {
        const Joint limits =
            is_stray_[out.to] ? Joint{std::min(parent.leave, kFirstPlace), std::max(parent.enter, kLastPlace)}
                              : parent;
        const Place up = place_[out.reverse], down = place_[out.channel];
        Joint joint{up != kClosed && up < parent.leave ? up : limits.leave - 1,
                    down > parent.enter ? down : limits.enter + 1, graph_.origin(out)};
        joint.is_behind_a_move = parent.is_behind_a_move || moves(joint, out) > 0;
        return joint;
    }

    unsigned moves(const Joint& joint, const Link& out) const {
        return (!is_closed(out.reverse) && joint.leave != place_[out.reverse]) +
               (!is_closed(out.channel) && joint.enter != place_[out.channel]);
    }

    void join(const Link& out) {
        const SwitchId parent = graph_.origin(out);
        const Joint joint = below(*joints_[parent], out);
        for (const Link& parallel : graph_.links(parent)) {
            if (parallel.to != out.to) continue;
            const Joint own = below(*joints_[parent], parallel);
            place_[parallel.reverse] = own.leave;
            place_[parallel.channel] = own.enter;
        }
        add(out.to, joint);
    }

    // By ranked links while there are any, since their ranks suit the routes round them.
    void grow_without_moves() {
        while (by_closed_ < order_.size()) {
            const bool takes_closed = by_ranked_ == order_.size();
            const SwitchId at = order_[takes_closed ? by_closed_++ : by_ranked_++];
            for (const Link& out : graph_.links(at)) {
                if (joints_[out.to] || is_closed(out.channel) != takes_closed) continue;
                if (moves(below(*joints_[at], out), out) == 0) join(out);
            }
        }
    }

    // By Dijkstra's algorithm over moves and burdens. False if there is none.
    bool join_nearest_straggler() {
        struct Way {
            unsigned cost = kNone;
            Joint joint;
            const Link* link = nullptr;
        };
        std::vector<Way> ways(graph_.size());
        std::priority_queue<std::pair<unsigned, std::uint32_t>> queue;  // complemented: the least comes first
        for (const SwitchId at : order_) {
            ways[at] = {burden_up_from(at) + kCostOfMove * joints_[at]->is_behind_a_move, *joints_[at]};
            queue.emplace(~ways[at].cost, ~at);
        }
        for (; !queue.empty() && order_.size() < graph_.size();) {
            const SwitchId at(~queue.top().second);
            queue.pop();
            if (!joints_[at] && is_needed(at)) {
                std::vector<const Link*> path;
                for (SwitchId on = at; !joints_[on]; on = ways[on].joint.parent)
                    path.push_back(ways[on].link);
                join_by(path);
                return true;
            }
            for (const Link& out : graph_.links(at)) {
                if (joints_[out.to]) continue;
                const Joint joint = below(ways[at].joint, out);
                const unsigned cost = ways[at].cost + kCostOfMove * moves(joint, out);
                if (cost >= ways[out.to].cost) continue;
                ways[out.to] = {cost, joint, &out};
                queue.emplace(~cost, ~out.to);
            }
        }
        return false;
    }

    // `path` begins at the straggler.
    void join_by(const std::vector<const Link*>& path) {
        const SwitchId start = graph_.origin(*path.back());
        for (auto link = path.rbegin(); link != path.rend(); ++link) join(**link);
        add_burden(joints_[start]->is_behind_a_move ? open_another_way_into(start) : start, 1);
    }

    // So that two stragglers do not share one channel. Returns the neighbour that gives its own over, or
    // `at`.
    SwitchId open_another_way_into(SwitchId at) {
        const Link* best = nullptr;
        for (const Link& out : graph_.links(at)) {
            const std::optional<Joint>& near = joints_[out.to];
            if (!near || near->is_behind_a_move || near->enter >= joints_[at]->enter ||
                place_[out.reverse] > near->enter)
                continue;
            if (best == nullptr || burden_up_from(out.to) < burden_up_from(best->to)) best = &out;
        }
        if (best == nullptr) return at;
        place_[best->reverse] = joints_[at]->enter;
        return best->to;
    }

    // Where the most channels can come before it, times the most after it.
    Place most_useful_place(const Link& link) const {
        const SwitchId from = graph_.origin(link);
        const auto count_at = [&](SwitchId at, const auto& is_legal) {
            return kChannelsPerHost * graph_.hosts(at) + std::ranges::count_if(graph_.links(at), is_legal);
        };
        const auto use_of = [&](Place place) {
            return count_at(
                       from,
                       [&](const Link& in) { return !is_closed(in.reverse) && place_[in.reverse] < place; }) *
                   count_at(link.to, [&](const Link& out) { return place_[out.channel] > place; });
        };
        std::vector<Place> places{kFirstPlace};
        for (const Link& in : graph_.links(from)) {
            if (!is_closed(in.reverse)) places.push_back(place_[in.reverse] + 1);
        }
        return std::ranges::max(places, {}, use_of);
    }

    // A stray's link as if it were a branch, from the end that joined first.
    void open_the_rest() {
        for (const SwitchId at : rule_.growth_order) {
            if (!joints_[at]) add(at, {});
        }
        for (const SwitchId at : order_) {
            for (const Link& out : graph_.links(at)) {
                Joint joint = below(*joints_[at], out);
                if (may_move_ && is_closed(out.channel) && !is_stray_[at] && !is_stray_[out.to])
                    joint = {most_useful_place(out.turned(at)), most_useful_place(out)};
                if (is_closed(out.reverse)) place_[out.reverse] = joint.leave;
                if (is_closed(out.channel)) place_[out.channel] = joint.enter;
            }
        }
    }

    TurnRule ranked() const {
        const unsigned classes = rule_.class_count();
        std::vector<Place> places(graph_.channel_count() * classes);
        for (const Link& link : graph_.all_links()) {
            const bool is_kept = place_[link.channel] == rule_.rank(link.channel, 0) * kRoomPerRank;
            for (unsigned k = 0; k < classes; ++k) {
                places[link.channel * classes + k] =
                    is_kept ? rule_.rank(link.channel, k) * kRoomPerRank : place_[link.channel];
            }
        }
        const std::vector<Rank> ranks = ranks_by(places);
        TurnRule rule = rule_;
        for (const Link& link : graph_.all_links()) {
            for (unsigned k = 0; k < classes; ++k)
                rule.set(link.channel, k, rule_.layer(link.channel, k), ranks[link.channel * classes + k]);
        }
        if (may_move_) rule.growth_order = order_;
        return rule;
    }

    const SwitchGraph& graph_;
    const TurnRule& rule_;
    std::span<const unsigned> faults_;
    bool may_move_;
    std::vector<Place> place_;  // by channel
    std::vector<bool> is_stray_;
    std::vector<std::optional<Joint>> joints_;
    std::vector<unsigned> burden_;  // by switch: the faults and stragglers on its branch
    std::vector<unsigned> branch_size_;
    std::vector<SwitchId> order_;  // as they joined
    // How many of those have offered their ranked links, and their closed ones.
    std::size_t by_ranked_ = 0;
    std::size_t by_closed_ = 0;
};

}  // namespace

TurnRule completed(const SwitchGraph& graph, const TurnRule& rule, std::span<const unsigned> faults) {
    TurnRule whole = RuleCompletion(graph, rule, faults).run();
    if (rule.wider_for_multicast) {
        whole.wider_for_multicast =
            std::make_shared<const TurnRule>(completed(graph, *rule.wider_for_multicast));
    }
    return whole;
}

}  // namespace ibweave

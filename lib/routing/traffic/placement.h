// Where one pattern of known traffic lies on the routes, and what its overload costs.
#pragma once

#include <cmath>
#include <vector>

#include "routing/balance/undo_log.h"
#include "routing/known_traffic.h"
#include "routing/trees/routes.h"

namespace ibweave {

// The load of a slow link that is just full may come out a little above 1.
inline constexpr double kJustFull = 1 + 1e-6;

// Calls visit(at, channel) for each step of a switch's route, while that returns true.
template <class Visit>
void walk_route(const SwitchGraph& graph, ConstTree tree, SwitchId at, SwitchId end, const Visit& visit) {
    while (at != end && tree[at] != kNoPort) {
        const ChannelId channel = graph.channel(at, tree[at]);
        if (!visit(at, channel)) return;
        at = graph.target(channel);
    }
}

// It looks at one sink at a time, and moves that sink's traffic. All that it is given must outlive it.
class Placement {
public:
    // Entries that are set in `pinned` stay. Senders below `least_weight` are left out.
    Placement(Routes& routes, const KnownTraffic& traffic, const ForwardingTables& pinned,
              double least_weight);

    Routes& routes() const { return routes_; }
    const KnownTraffic& traffic() const { return traffic_; }

    // Scaled, where 1 is a full link.
    double load(ChannelId channel) const { return loads_[channel] * per_weight_[channel]; }
    double peak() const { return routes_.problem->model.peak(loads_) / kFullLink; }
    bool has_toll(ChannelId channel) const { return toll_[channel] > 0; }
    bool has_tolls_at(SwitchId at) const { return has_tolls_at_[at]; }
    bool is_overloaded(ChannelId channel) const { return has_toll(channel) && load(channel) > aim_; }
    // The cost of a channel is its toll, times the square of its load above the aim.
    void set_costs(std::vector<float> tolls, double aim);
    double price(ChannelId channel, double weight) const {
        // Without a branch, as which channels are above the aim is all but random.
        const auto excess = [&](double scaled) { return (scaled - aim_ + std::abs(scaled - aim_)) / 2; };
        const double before = excess(load(channel)),
                     after = excess((loads_[channel] + weight) * per_weight_[channel]);
        return toll_[channel] * (after * after - before * before);
    }

    void focus(const Sink& sink);
    const Destination& to() const { return *to_; }
    Tree tree() const { return tree_; }
    // The switches that the sink's traffic starts from, and all that it left when it came into focus.
    const std::vector<SwitchId>& sources() const { return sources_; }
    const std::vector<SwitchId>& carriers() const { return carriers_; }
    double weight_behind(SwitchId at) const { return weight_behind_[at]; }
    bool is_pinned(SwitchId at) const { return pins_[at] != kNoPort; }
    SwitchPath route_from(SwitchId at) const;

    // Takes all that the route's first switch sends off it. Returns the cost that this saves.
    double lift(const SwitchPath& route);
    // Puts it back on a route from the same switch, and writes that route's entries. Returns its cost.
    double lay(const SwitchPath& route);

    // roll_back() undoes each lift() and lay() since begin_trial().
    void begin_trial();
    void roll_back();

    // Steps taken along routes.
    std::size_t work() const { return work_; }
    void count_work(std::size_t steps) { work_ += steps; }

private:
    double weight_on(const SwitchPath& route) const;
    void shift(const SwitchPath& route, double weight);

    Routes& routes_;
    const SwitchGraph& graph_;
    const KnownTraffic& traffic_;
    const ForwardingTables& pinned_;
    double least_weight_;
    Loads loads_;
    std::vector<double> per_weight_;
    std::vector<float> toll_;
    std::vector<bool> has_tolls_at_;
    double aim_ = kJustFull;

    const Destination* to_ = nullptr;
    Tree tree_;
    ConstTree pins_;
    std::vector<double> weight_behind_;
    std::vector<SwitchId> sources_, carriers_, newly_reached_;

    bool is_in_trial_ = false;
    UndoLog old_entries_;
    std::vector<std::pair<ChannelId, double>> old_loads_;
    std::size_t work_ = 0;
};

}  // namespace ibweave

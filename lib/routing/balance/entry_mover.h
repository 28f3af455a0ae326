// The single move that lowers the peak: one switch sends one destination's traffic by another port.
#pragma once

#include <vector>

#include "routing/balance/lower_peak.h"

namespace ibweave {

class EntryMover {
public:
    EntryMover(Routes& routes, Loads& loads, const PeakLimits& limits);

    // Makes each legal move in this tree that lowers the squared excess of scaled load over `aim`. If it is
    // choosy, only those that cost little bandwidth.
    void lower_peak_in(const Destination& to, double aim, bool is_choosy);

    // Makes only such moves whose new route crosses one of `links`.
    void draw_onto(const std::vector<Link>& links, const Destination& to, double aim);

    // roll_back() restores the entries, but not the loads, to what they were at the last commit().
    void commit() { undo_.clear(); }
    void roll_back();
    // Steps taken along routes, as a measure of time that is the same on every machine.
    std::size_t work() const { return work_; }

private:
    struct Path {
        std::array<ChannelId, kMaxSwitchHops> channels;
        unsigned length = 0;
    };
    struct OldEntry {
        Port* entry;
        Port port;
    };

    // The excess that a route adds and then, to settle ties, the traffic for other destinations that it
    // meets.
    using Cost = std::pair<double, double>;

    template <class GoOn>
    bool follow(ChannelId first, SwitchId from, unsigned longest, Path& path, const GoOn& go_on);
    Path best_route(SwitchId at, const Path& old_path, Cost old_cost);
    void begin(const Destination& to, double aim);
    void try_to_move(SwitchId at);
    bool try_link(SwitchId at, const Link& link);
    unsigned longest_after(const Path& old_path) const;
    void shift(const Path& path, int weight);
    double excess_cost(ChannelId channel, double load) const {
        return model_.excess_cost(channel, load, aim_);
    }
    bool is_legal(SwitchId at, const Path& path);
    bool is_bound(SwitchId at);

    Routes& routes_;
    const SwitchGraph& graph_;
    const LoadModel& model_;
    Loads& loads_;
    const PeakLimits& limits_;
    TreeFlow flow_;
    std::vector<std::uint8_t>
        crosses_excess_;  // by switch: whether its route crossed a channel above the aim
    const Destination* to_ = nullptr;
    Tree tree_;
    double aim_ = 0;
    bool is_choosy_ = false;
    std::vector<OldEntry> undo_;
    std::size_t work_ = 0;
};

}  // namespace ibweave

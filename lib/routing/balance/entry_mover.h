// The single move that lowers the peak: one switch sends one destination's traffic by another port.
#pragma once

#include <vector>

#include "base/shuffler.h"
#include "routing/balance/busy_channels.h"
#include "routing/balance/lower_peak.h"
#include "routing/balance/undo_log.h"
#include "routing/balance/walls.h"

namespace ibweave {

class alignas(64) EntryMover {
public:
    EntryMover(Routes& routes, Loads& loads, const PeakLimits& limits);

    enum class Moves {
        Choosy,  // only those that cost little bandwidth
        All,
        AlsoSideways,  // also those that leave the excess as it is, and may open the way for others
    };
    // What the movers of one pass over the trees share.
    struct Pass {
        BusyChannels busy;
        Moves moves;
        UndoLog& undo;
        Walls* walls = nullptr;
        double slack = 0;  // moves aim so far below the busy channels, and none is made for less excess
    };
    // Makes the legal moves in this tree that lower the squared excess of scaled load over the pass's aim.
    void lower_peak_in(const Destination& to, Pass& pass);
    // The same in two steps. The first changes nothing and goes by a copy of the loads, so that several
    // movers can take it while another takes the second.
    void scout(const Destination& to, double aim, Moves moves, const Loads& seen);
    void move_scouted(Pass& pass);

    // Makes only such moves whose new route crosses one of `links`.
    void draw_onto(const std::vector<Link>& links, const Destination& to, double aim);

    // Steps taken along routes, as a measure of time that is the same on every machine.
    std::size_t work() const { return work_; }

private:
    // The excess that a route adds and then, to settle ties, the traffic for other destinations that it
    // meets. Sideways moves draw lots instead, or each would undo the last.
    using Cost = std::pair<double, double>;

    template <class GoOn>
    bool follow(ChannelId first, SwitchId from, unsigned longest, SwitchPath& path, const GoOn& go_on);
    SwitchPath best_route(SwitchId at, const SwitchPath& old_path, Cost old_cost, const Pass& pass);
    void begin(const Destination& to, double aim, const Loads& seen);
    float set_toll(SwitchId at);
    void set_tolls(Moves moves);
    bool may_move(SwitchId at);
    bool shortlist(SwitchId at, Moves moves);
    bool try_to_move(SwitchId at, Pass& pass);
    float toll_of(ChannelId channel) const { return model_.excess_slope(channel, seen_[channel], aim_); }
    bool try_link(SwitchId at, const Link& link, UndoLog& undo);
    unsigned longest_after(const SwitchPath& old_path) const;
    void shift(const SwitchPath& path, int weight) { flow_.shift(path, weight, to_->share(), loads_); }
    double excess_cost(ChannelId channel, double load) const {
        return model_.excess_cost(channel, load, aim_);
    }
    bool can_turn(const Link& link) const;
    bool is_legal(SwitchId at, const SwitchPath& path);
    bool is_bound(SwitchId at);
    bool has_hosts_behind(SwitchId at) const;

    Routes& routes_;
    const SwitchGraph& graph_;
    const LoadModel& model_;
    Loads& loads_;
    const PeakLimits& limits_;
    std::span<const double> seen_;  // the loads that tolls go by
    TreeFlow flow_;
    std::vector<float> toll_;  // by switch: the slope of the excess cost, summed along its route
    std::vector<float> met_;   // for choosy moves: the traffic for other destinations that it meets
    std::vector<const Link*> shortlist_;
    std::vector<std::pair<SwitchId, const Link*>> scouted_;
    Shuffler lots_{1};
    const Destination* to_ = nullptr;
    Tree tree_;
    double aim_ = 0;
    std::size_t work_ = 0;
};

}  // namespace ibweave

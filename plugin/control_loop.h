// Feeds the controller from PerfMgr, on a thread of its own, and hands its measures to the sweeps.
#pragma once

#include "counters/poll_collector.h"
#include "plugin/log.h"
#include "plugin/marking.h"
#include "plugin/status_board.h"

namespace ibweave {

class ControlLoop {
public:
    ControlLoop(osm_opensm_t& osm, PluginLog& log, const control::ControlOptions& options,
                StatusBoard& board);

    // From PerfMgr's threads, which have its lock.
    void note(const counters::Report& report) noexcept;

    // From any thread: the tables that another engine has sent.
    void note_observed(std::shared_ptr<const RoutedFabric> routed);

    // The others are for the sweeper's thread. This one fixes the measures of the sweep.
    control::Measures after_discovery();
    // The switches have these tables, or with null, they are on their way to some.
    void note_in_force(std::shared_ptr<const RoutedFabric> routed);
    // Another master or engine has routed, so the measures are gone. This sweep sends the administrator's
    // marking.
    void forget();
    // While another engine chooses the routes, the controller only advises.
    void let_act(bool may_act);
    // The operator has put the cables at these lower ends back to use. Returns the measures that are left.
    control::Measures let_back(const std::vector<PortKey>& ends);

private:
    void drop_measures();
    void set_alarm();
    void take_poll() noexcept;
    void observe(const counters::PollCollector::Poll& poll);

    osm_opensm_t& osm_;
    PluginLog& log_;
    const control::ControlOptions& options_;
    StatusBoard& board_;
    const double quiet_seconds_;
    Marking marking_;
    control::Measures of_sweep_;

    std::mutex polls_mutex_;
    counters::PollCollector polls_;

    std::mutex mutex_;
    bool may_act_ = true;
    control::Controller controller_;
    control::Measures wanted_;
    std::shared_ptr<const RoutedFabric> in_force_;  // null unless the fabric has it, with the wanted measures
    std::string obstacle_;
    std::string throttling_reach_;  // how many switches took the hard marking
    Status::Control status_;
    Alarm alarm_{[this] { take_poll(); }};
};

}  // namespace ibweave

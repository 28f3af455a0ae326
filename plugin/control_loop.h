// Feeds the controller from PerfMgr, on a thread of its own, and hands its measures to the sweeps.
#pragma once

#include "counters/poll_collector.h"
#include "plugin/marking.h"
#include "plugin/status_writer.h"

namespace ibweave {

class ControlLoop {
public:
    ControlLoop(osm_opensm_t& osm, const PluginLog& log, const control::ControlOptions& options,
                StatusWriter& status);

    // From PerfMgr's threads, which have its lock.
    void note(const counters::Report& report) noexcept;

    // The others are for the sweeper's thread. This one fixes the measures of the sweep.
    void after_discovery();
    // Adds the diversions and the drained cables, and a line for each of those.
    void add_measures(const Fabric& fabric, std::vector<Diversion>& diversions, std::vector<CableId>& held,
                      std::vector<LogLine>& lines) const;
    // The switches have these tables, or with null, they are on their way to some.
    void note_in_force(std::shared_ptr<const RoutedFabric> routed);
    // Another master or engine has routed, so the measures are gone. This sweep sends the administrator's
    // marking.
    void forget();

private:
    void drop_measures();
    void set_alarm();
    void take_poll() noexcept;
    void observe(const counters::PollCollector::Poll& poll);

    osm_opensm_t& osm_;
    const PluginLog& log_;
    const control::ControlOptions& options_;
    StatusWriter& status_writer_;
    const double quiet_seconds_;
    Marking marking_;
    control::Measures of_sweep_;

    std::mutex polls_mutex_;
    counters::PollCollector polls_;

    std::mutex mutex_;
    control::Controller controller_;
    control::Measures wanted_;
    std::shared_ptr<const RoutedFabric> in_force_;  // null unless the fabric has it, with the wanted measures
    std::string obstacle_;
    Status::Control status_;
    Alarm alarm_{[this] { take_poll(); }};
};

}  // namespace ibweave

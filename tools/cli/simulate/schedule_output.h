// The results of collectives and of GOAL schedules, for people and for scripts.
#pragma once

#include "sim/ranks/goal_schedule.h"
#include "sim/ranks/job_collectives.h"
#include "sim/run/simulate.h"
#include "tools/cli/simulate/run_output.h"

namespace ibweave {

struct SizeRun {
    std::uint64_t bytes = 0;
    sim::ScheduleResult result;
    std::vector<std::optional<sim::JobTime>> times;  // by job

    // A job that does not end counts as 0.
    double mean_bus_bandwidth() const;
    double least_bus_bandwidth() const;
};

// One collective at one or more sizes, ascending.
struct SizeSweep {
    const SimSetting& setting;
    std::string_view collective;
    sim::LogGp hosts;
    std::vector<Job> jobs;
    std::vector<SizeRun> runs{};

    std::vector<NamedRun> named_runs() const;
};

std::string sizes_text(const SizeSweep& sweep);
nlohmann::ordered_json sizes_json(const SizeSweep& sweep);
// Bus bandwidth against the size.
std::string sizes_svg(const SizeSweep& sweep);

struct GoalRun {
    const SimSetting& setting;
    const sim::Goal& goal;
    sim::LogGp hosts;
    sim::ScheduleResult result;
    std::vector<sim::StuckStep> stuck;

    NamedRun named_run() const { return {"this schedule", &result.network}; }
};

std::string goal_text(const GoalRun& run);
nlohmann::ordered_json goal_json(const GoalRun& run);

}  // namespace ibweave

#include "plugin/sweep_requests.h"

#include <algorithm>

namespace ibweave {

void ask_for_sweep(osm_opensm_t& osm) {
    if (osm_exit_flag != 0) return;
    osm.subn.force_heavy_sweep = TRUE;
    osm_sm_signal(&osm.sm, OSM_SIGNAL_SWEEP);
}

SweepRequests::SweepRequests(osm_opensm_t& osm) : osm_(osm), alarm_([this] { ask_for_sweep(osm_); }) {}

void SweepRequests::plan(bool has_work_left, std::optional<Alarm::Time> due) {
    constexpr unsigned kPromptSweeps = 3;
    constexpr std::chrono::seconds kPause(10);
    if (!has_work_left) {
        asked_in_a_row_ = 0;
    } else if (++asked_in_a_row_ <= kPromptSweeps) {
        ask_for_sweep(osm_);
    } else {
        due = std::min(due.value_or(Alarm::Time::max()), std::chrono::steady_clock::now() + kPause);
    }
    alarm_.set(due);
}

}  // namespace ibweave

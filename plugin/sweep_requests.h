// Asks OpenSM for the sweeps that the plugin needs, but not so often that a lasting fault keeps it busy.
#pragma once

#include "plugin/alarm.h"
#include "plugin/opensm_api.h"

namespace ibweave {

// A heavy one. Safe from any thread.
void ask_for_sweep(osm_opensm_t& osm);

class SweepRequests {
public:
    explicit SweepRequests(osm_opensm_t& osm);

    // At the end of each sweep. `due` is when one is needed in any case.
    void plan(bool has_work_left, std::optional<Alarm::Time> due);

private:
    osm_opensm_t& osm_;
    unsigned asked_in_a_row_ = 0;
    Alarm alarm_;
};

}  // namespace ibweave

// PerfMgr's events, as reports of rises.
#pragma once

#include "counters/poll_collector.h"
#include "plugin/opensm_api.h"

namespace ibweave {

// Nothing for any other event.
std::optional<counters::Report> report_in(osm_epi_event_id_t event, const void* details);
// The seconds between its polls; 0 if it is off, or not in this build of OpenSM.
unsigned perfmgr_period(const osm_subn_opt_t& options);

}  // namespace ibweave

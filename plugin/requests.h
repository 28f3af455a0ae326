// Asks the switches, through OpenSM's own requests, and waits for their replies. Only for the sweeper's
// thread, and only while it does not have OpenSM's lock: the replies need it.
#pragma once

#include "base/error.h"
#include "fabric/update_plan.h"
#include "plugin/opensm_api.h"

namespace ibweave {

// A switch did not acknowledge, or OpenSM is ending. What has been sent may have arrived in part.
class Interruption : public Error {
public:
    using Error::Error;
};

// After discovery. Reads the LFTs and SL2VL maps that OpenSM does not know, or with `everything`, all of
// them, of the switches that carry traffic. What gets no answer stays unknown.
void read_back(osm_opensm_t& osm, bool everything);

// Each throws Interruption. Sending a block twice is safe, so a lost reply is only one after several tries.
// Until each switch holds what OpenSM means it to.
void send_missing_blocks(osm_opensm_t& osm);
// Path queries follow the stage from the moment that it is sent.
void send_entries(osm_opensm_t& osm, const Fabric& fabric, const Stage& stage);
void send_maps(osm_opensm_t& osm, const Fabric& fabric, const Sl2VlTables& held, const Sl2VlTables& target);
// Calls the engine for each group.
void send_multicast(osm_opensm_t& osm);

}  // namespace ibweave

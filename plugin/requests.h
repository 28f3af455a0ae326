// Asks the switches, through OpenSM's own requests, and waits for their replies. Only for the sweeper's
// thread, and only while it does not have OpenSM's lock: the replies need it.
#pragma once

#include "manager/events.h"
#include "plugin/opensm_api.h"

namespace ibweave {

// Path queries follow an LFT block from the moment that it is sent.
event::Replies exchange(osm_opensm_t& osm, const std::vector<Packet>& packets);

// Has OpenSM ask the engine for each group's tree, and send them.
event::MulticastSent send_multicast(osm_opensm_t& osm, const std::vector<Guid>& to_erase);
// The caller has OpenSM's lock.
std::vector<Lid> multicast_groups(const osm_opensm_t& osm);

// A heavy one. Safe from any thread.
void ask_for_sweep(osm_opensm_t& osm);

}  // namespace ibweave

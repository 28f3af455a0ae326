// Asks the switches, through OpenSM's own requests, and waits for their replies. Only for the sweeper's
// thread, and only while it does not have OpenSM's lock: the replies need it.
#pragma once

#include "manager/events.h"
#include "plugin/wire.h"

namespace ibweave {

// Path queries follow an LFT block from the moment that it is sent, and fail over a port once it is found
// Down.
event::Replies exchange(Wire& wire, const command::Exchange& exchange);

// A heavy one. Safe from any thread.
void ask_for_sweep(osm_opensm_t& osm);
// Of the fabric as OpenSM knows it, without a discovery. Likewise.
void ask_for_routing(osm_opensm_t& osm);

}  // namespace ibweave

// Has OpenSM send the multicast trees, and finds out which switches have not acknowledged them.
#pragma once

#include "manager/events.h"
#include "plugin/wire.h"

namespace ibweave {

// OpenSM asks the engine for each group's tree. The caller must not have its lock.
event::MulticastSent send_multicast(Wire& wire, const command::SendMulticast& send);
// The caller has OpenSM's lock.
std::vector<Lid> multicast_groups(const osm_opensm_t& osm);

}  // namespace ibweave

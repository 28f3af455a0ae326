// Writes into OpenSM's tables for the switches of a snapshot, in the callback that took it or the next.
#pragma once

#include <span>

#include "engines/plugin/opensm_api.h"
#include "fabric/forwarding_tables.h"

namespace ibweave {

// The least hops to every switch by every port, which OpenSM's dumps and multicast read.
// If it throws, the hop tables are left empty, as the next engine expects.
void write_hop_tables(osm_opensm_t& osm, const Fabric& fabric, unsigned threads);

void write_forwarding_tables(osm_opensm_t& osm, const Fabric& fabric, const ForwardingTables& tables,
                             unsigned threads);

// Throws Error, with nothing written, if a switch on the tree is gone or cannot hold the group.
void write_multicast_tree(osm_opensm_t& osm, const Fabric& fabric, Lid group,
                          std::span<const ChannelId> ports);

}  // namespace ibweave

// Writes into OpenSM's tables for the switches of a snapshot.
#pragma once

#include <span>

#include "fabric/forwarding_tables.h"
#include "plugin/opensm_api.h"

namespace ibweave {

// By SwitchId. Throws Error if one has left the subnet.
std::vector<osm_switch_t*> switches_of(const osm_opensm_t& osm, const Fabric& fabric);

// `copy` is new_lft for what an engine has just made, and lft for what the switches have acknowledged.
ForwardingTables read_forwarding_tables(const osm_opensm_t& osm, const Fabric& fabric,
                                        std::uint8_t* osm_switch_t::*copy);
void write_forwarding_tables(osm_opensm_t& osm, const Fabric& fabric, const ForwardingTables& tables,
                             unsigned threads);

// Throws Error, with nothing written, if a switch on the tree is gone or cannot hold the group.
void write_multicast_tree(osm_opensm_t& osm, const Fabric& fabric, Lid group,
                          std::span<const ChannelId> ports);

}  // namespace ibweave

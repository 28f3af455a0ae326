// Weighs the evidence for each fault of cabling, whatever the topology.
#pragma once

#include "topology/miscabling.h"

namespace ibweave {

// Those missing, and those in surplus.
std::size_t cable_count(const Miscabling& faults);

// Takes out the missing cables for which there is no free port, those of a switch that lacks most of its
// cables, and those that could as well be a twin's. Returns how many departures they stand for.
std::size_t keep_plausible(const SwitchGraph& graph, Miscabling& faults);

// Of parallel cables, blames those whose ports are least like the ports of their neighbours.
void prefer_odd_ports(const SwitchGraph& graph, std::vector<ChannelId>& surplus);

// Whether each missing cable would complete an evenly spaced row of switches, in order of their names or of
// their hosts' names.
bool follows_names(const SwitchGraph& graph, const Miscabling& faults);

}  // namespace ibweave

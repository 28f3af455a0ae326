// The corners of a fabric whose few cables set the peak load whatever the routes, and so would hide the rest.
// The method is our own.
#pragma once

#include "graph/switch_graph.h"

namespace ibweave {

struct Bottleneck {
    // "12 hosts behind the cable at ..."
    std::string words(const Fabric& fabric) const;

    std::vector<SwitchId> behind;  // ascending
    std::vector<ChannelId> exits;  // from those to the rest
    unsigned hosts = 0;
    unsigned level = 0;  // the first of a level is far tighter than all of the next
};

// The tightest first. Together they have at most 30% of the hosts.
std::vector<Bottleneck> find_bottlenecks(const SwitchGraph& graph);

// Ascending.
std::vector<SwitchId> switches_behind(const std::vector<Bottleneck>& bottlenecks);

}  // namespace ibweave

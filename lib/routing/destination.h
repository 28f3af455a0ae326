#pragma once

#include <vector>

#include "demand/senders.h"

namespace ibweave {

// One LID. The entries for it, one for each switch, form a tree.
struct Destination {
    Lid lid = kNoLid;
    EndpointId endpoint = kNone;
    SwitchId at = kNone;
    Port exit{};
    unsigned offset = 0;  // among the LIDs of its port
    unsigned lid_count = 1;
    SendersId senders = kAllHosts;

    // The part of a host pair's traffic that goes to this LID.
    double share() const { return 1.0 / lid_count; }
    Lid sibling(unsigned other_offset) const { return static_cast<Lid>(raw(lid) - offset + other_offset); }
    bool operator==(const Destination&) const = default;
};

// Hosts whose incoming traffic is balanced without regard to other classes.
using HostClass = std::vector<Destination>;

// As if each port had no other.
inline HostClass first_lids_of(HostClass hosts) {
    std::erase_if(hosts, [](const Destination& to) { return to.offset > 0; });
    for (Destination& to : hosts) to.lid_count = 1;
    return hosts;
}

}  // namespace ibweave

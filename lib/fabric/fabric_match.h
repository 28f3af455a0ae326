// The same parts in two captures of a fabric, whose indices and LIDs may differ.
#pragma once

#include "fabric/forwarding_tables.h"

namespace ibweave {

// For each part of the fabric `of`, its index in the fabric `in`, or kNone. Switches are matched by GUID.
// Endpoints are matched by port GUID and, failing that, by node GUID and port number, since some formats give
// only one of the two.
struct FabricMatch {
    FabricMatch(const Fabric& of, const Fabric& in);

    // The LID at the same offset of the same port, or kNoLid.
    Lid lid(Lid own) const { return raw(own) < lids.size() ? lids[raw(own)] : kNoLid; }
    // Tables of `in`, for the switches and LIDs of `of`. What has no match is kNoPort.
    ForwardingTables carry(const ForwardingTables& tables) const;

    ListBy<SwitchId, SwitchId> switches;
    ListBy<EndpointId, EndpointId> endpoints;
    ListBy<ChannelId, ChannelId> ports;     // the same port of the same switch
    ListBy<ChannelId, ChannelId> channels;  // only if it also leads to the same port as it did
    std::vector<Lid> lids;
};

}  // namespace ibweave

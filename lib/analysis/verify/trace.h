// One packet's route, hop by hop, with its VLs.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fabric/tables.h"

namespace ibweave {

struct TraceHop {
    Port in{};
    ChannelId out = kNone;
    Vl vl{};  // on the cable at `out`
};

struct Trace {
    Sl sl{};
    Vl first_vl{};  // from the source to its switch
    std::vector<TraceHop> hops;
    std::string problem;  // empty if the packet arrives
};

// Both must be LIDs of the fabric. Without `sl`, the packet has the one that a path query would give it.
Trace trace_route(const Fabric& fabric, const Tables& tables, Lid from, Lid to, std::optional<Sl> sl = {});

// The LID that an operator means by a LID, a port or node GUID, a description or the first word of one.
// Throws Error when nothing, or more than one port, fits.
Lid find_lid(const Fabric& fabric, std::string_view text);

}  // namespace ibweave

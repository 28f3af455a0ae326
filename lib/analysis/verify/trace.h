// One packet's route, hop by hop, with its VLs.
#pragma once

#include <optional>
#include <string>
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

}  // namespace ibweave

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

// The ports by which a switch may send the packet on.
struct TraceChoice {
    SwitchId at = kNone;
    unsigned hop = 1;  // the earliest at which the packet can be there
    std::vector<Port> ports{};
};

struct Trace {
    Sl sl{};
    Vl first_vl{};                     // from the source to its switch
    std::vector<TraceHop> hops;        // by the static ports
    std::vector<TraceChoice> choices;  // of each switch that it can pass; empty if it has one way only
    std::string problem;               // empty if the packet arrives, whichever ports are chosen
    bool is_barred = false;            // the two share no partition, so it is never sent
};

// Both must be LIDs of the fabric. Without `sl`, the packet has the one that a path query would give it.
Trace trace_route(const Fabric& fabric, const Tables& tables, Lid from, Lid to, std::optional<Sl> sl = {});

}  // namespace ibweave

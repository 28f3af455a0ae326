// Fabrics of known topologies, made from a short specification. The same on every platform.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "fabric/plan.h"

namespace ibweave {

// The switches always stay connected. What is left keeps the GUIDs, ports and LIDs that it has without
// any of the removals.
struct Faults {
    unsigned cut = 0;       // switch-to-switch cables to remove
    unsigned drop = 0;      // switches without hosts to remove
    bool scramble = false;  // shuffles GUIDs and port numbers, and hides roles from the switches' names
    std::uint64_t seed = 1;
    unsigned absent = 0;  // hosts to remove at random
    unsigned spare = 0;   // and from the end, in order of name
};

struct Fittings {
    unsigned lmc = 0;
    unsigned parallel = 1;           // cables in place of each switch-to-switch cable
    bool aggregation_nodes = false;  // one SHARP aggregation node on each switch
    LinkRate rate{};
    unsigned radix = 0;  // the ports of a switch; 0 for just enough
};

// Hosts are named "node00000 HCA-1" and so on, in the topology's own order, and every port has a LID.
// Throws Error for a bad `spec`, a size past the limits of ids.h, or more faults than the fabric can have.
FabricPlan generate(std::string_view spec, const Faults& faults = {}, const Fittings& fittings = {});

// The highest port that a cable takes on any switch.
unsigned ports_needed(const FabricPlan& plan);

// The forms that `spec` can take, one to a line.
std::string spec_help();

}  // namespace ibweave

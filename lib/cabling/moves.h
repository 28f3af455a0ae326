// Cables that are plugged in at the wrong place, and where they belong.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "fabric/fabric.h"

namespace ibweave::cabling {

// In the fabric's indices. If one end is in its place, it is `a` of both. A port that is not known is
// kNoPort.
struct Move {
    CableId cable = kNone;
    Cable found{}, wanted{};

    bool changes_nodes() const { return found.b.node != wanted.b.node; }
};

// Each one's end `b` belongs where the other's is.
using Swap = std::array<Move, 2>;

// Those of the swaps, and then the others.
std::vector<Move> moves_of(const std::vector<Swap>& swaps, const std::vector<Move>& others);
// "the cable from A ends in B, and belongs in C"
std::string move_words(const FabricPlan& plan, const Move& move);

struct NumberedCable {
    CableId id = kNone;
    Cable cable{};
};

struct CablePairing {
    std::vector<std::pair<CableId, CableId>> pairs;  // wanted and laid, in place or not
    std::vector<Swap> swaps;
    std::vector<Move> moves;
    std::vector<CableId> absent;  // wanted
    std::vector<CableId> extra;   // laid
};

// Which laid cable was meant for which wanted one. Both lists have the same indices for nodes.
CablePairing pair_cables(const std::vector<NumberedCable>& wanted, const std::vector<NumberedCable>& laid);

}  // namespace ibweave::cabling

// How well one family of topologies explains a graph.
#pragma once

#include <optional>

#include "topology/miscabling.h"

namespace ibweave {

// Simplest first. Of two that fit equally well, the earlier one gives the name.
enum class Family { Ring, Kns, Tree, Megafly, HyperX, Lattice, Dragonfly };
inline constexpr Family kFamilies[]{Family::Ring,   Family::Kns,     Family::Tree,     Family::Megafly,
                                    Family::HyperX, Family::Lattice, Family::Dragonfly};

struct Fit {
    Family family = Family::Ring;
    Shape shape;                 // with the faults that this reading can place
    std::size_t departures = 0;  // all of them, placed or not: about one for each cable or switch
    bool has_doubts = false;     // some could come from a cable in the wrong place
};

// Reads `graph` as one of `family`. A misplaced cable can hide a topology, so the recogniser does not get to
// see the cables between the pairs `lifted`; they are surplus unless the topology calls for them.
// Gives nothing when too little fits for the name to be told.
std::optional<Fit> fit_family(const SwitchGraph& graph, Family family, const SwitchPairs& lifted = {});

}  // namespace ibweave

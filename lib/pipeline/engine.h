// An engine recognises a topology and proposes turn rules for it. The pipeline does the rest.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "routing/balance/strategy.h"
#include "topology/shape.h"

namespace ibweave {

struct Survey {
    const SwitchGraph& cabled;                 // to recognise: a drained cable is still part of the topology
    const Problem& problem;                    // to make rules for
    ShapeKind likeliest = ShapeKind::General;  // what it is but for its faults
};

struct Proposal {
    using Numbering = std::function<std::vector<EndpointId>(const HostClass&)>;

    Shape shape;
    std::vector<Strategy> strategies{};  // the likeliest first; they may refer to the survey's problem
    std::vector<std::string> warnings{};
    bool gains_from_layers = false;
    // If set, it gives the order for placing MPI ranks, with kNone for a gap. Otherwise coordinates do.
    Numbering number_hosts{};
};

struct Engine {
    std::string_view name;      // for `routing_engine` and `-e`; null-terminated
    std::string_view topology;  // what it needs, to follow "the fabric is not"; empty if it takes any
    std::function<Proposal(const Survey&)> propose;  // throws Mismatch when the fabric is not its kind
    const Engine* fallback = nullptr;  // routes in its place if none of its strategies gives safe tables
    bool spreads_paths = false;        // hands out path SLs unless told otherwise
    bool draws_lots = false;           // its routes depend on Tuning::seed
};

}  // namespace ibweave

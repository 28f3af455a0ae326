// The fabrics, and sequences of changes, on which the constants are varied.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "pipeline/request.h"

namespace ibweave::ablation {

// Scenarios that reach the same code.
enum class Group {
    Trees,   // minimal routes
    Graphs,  // rounds with detours
    Grids,   // damaged KNS and HyperX
    Layers,  // graphs that stay above the bound on several VLs
    Tiny,
    Lids,     // LMC above 0
    Classes,  // compute and I/O hosts
    Demands,  // bottlenecks, rails and tenants
    Failures,
    Changes,  // failures and repairs in small fabrics, which must often change their rule
    Takeovers,
    Boots,  // hosts come up
    Flows,  // heavy known traffic
    Jobs,   // also light known traffic
    JobChanges,
    LargeTrees,
    LargeGraphs,
    LargeGrids,
    LargeLayers,
    LargeDemands,
    LargeJobs,
    HugeJobs,
    HugeGraphs,
};

struct Sweep {
    Fabric fabric;
    Request request{};
    const char* engine = "weave";
    bool is_takeover = false;  // the routing state of the sweep before is not at hand
};

// Each is routed from the tables of the one before. Of several, the first only sets the scene.
using Sweeps = std::vector<Sweep>;

struct Scenario {
    Group group;
    std::string name;
    std::function<Sweeps()> sweeps;
};

std::vector<Scenario> generated_scenarios();

// It counts among the trees.
Scenario captured_scenario(const std::string& path);

}  // namespace ibweave::ablation

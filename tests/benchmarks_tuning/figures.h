// What one scenario gives under one setting of the constants.
#pragma once

#include <array>
#include <map>
#include <memory>

#include "pipeline/settle.h"
#include "tests/benchmarks_tuning/scenarios.h"

namespace ibweave::ablation {

enum Figure {
    Peak,
    Bisection,
    Shift,
    LidSpread,
    RestPeak,
    Rails,
    Tenants,
    SharedCables,
    Ring,
    AllToAll,
    MovedFlows,
    ChangedEntries,
    DarkPairs,
    Stages,
    kFigureCount
};

inline constexpr std::array<const char*, kFigureCount> kFigureNames{
    "peak",          "bisection", "shift",    "lid_spread",  "rest_peak",       "rails",      "tenants",
    "shared_cables", "ring",      "alltoall", "moved_flows", "changed_entries", "dark_pairs", "stages"};

// Means over the sweeps that count, but sums of dark pairs and stages; zero where a figure does not apply.
using Figures = std::array<double, kFigureCount>;

struct Outcome {
    std::vector<std::uint64_t> hashes;  // of each sweep's tables
    Figures figures{};
    double seconds = 0;  // of this thread's CPU time
};

class Meter {
public:
    explicit Meter(Sweeps sweeps) : sweeps_(std::move(sweeps)) {}

    // Tables that it has seen before are not measured again.
    Outcome run(const Tuning& tuning, const Budget& budget);

private:
    Sweeps sweeps_;
    std::map<std::vector<std::uint64_t>, Figures> measured_;
};

}  // namespace ibweave::ablation

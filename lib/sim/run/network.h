// One run: its parts, and its clock.
#pragma once

#include <functional>

#include "sim/run/congestion_trees.h"
#include "sim/run/prefetcher.h"
#include "sim/run/supervision.h"

namespace ibweave::sim {

// Takes the share of the run that is done.
using SimProgress = std::function<void(double)>;

class Network {
public:
    Network(NetworkState& state, Source& source, Supervisor* supervisor = nullptr);

    // Until the scenario ends, or nothing is left to happen.
    void run(const SimProgress& progress);
    SimResult result(Tick end);

private:
    Tick now() const { return state_.now(); }
    void run_until(Tick end, const SimProgress& progress);
    bool skip_to_work();
    void inspect();
    // Returns whether anything is left to happen.
    bool run_ticks(Tick end);

    NetworkState& state_;
    Links& links_;
    Source& source_;
    std::unique_ptr<CongestionControl> control_;
    std::unique_ptr<FlowControl> flow_control_;
    std::unique_ptr<Switches> switches_;
    Adapters adapters_;
    Prefetcher prefetcher_;
    CongestionTrees trees_;
    std::optional<Deadlock> deadlock_;
    std::optional<Supervision> supervision_;
};

}  // namespace ibweave::sim

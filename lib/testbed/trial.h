#pragma once

#include "testbed/opensm.h"
#include "testbed/recorded_sweep.h"

namespace ibweave {

// libibweave.so or libibweave_probe.so: beside the running program, or where it is installed. Throws Error.
std::filesystem::path find_plugin(const std::string& file_name);

// A fabric under opensm, with the probe loaded to record each sweep.
class Trial {
public:
    // Starts the first sweep, with the cables `unplugged` out.
    Trial(FabricPlan plan, OpensmSettings settings, const std::vector<CableId>& unplugged = {});

    // Each waits for a sweep, and gives nothing when every engine refused.
    std::optional<RecordedSweep> first_sweep() { return collect(sm_.wait()); }
    std::optional<RecordedSweep> resweep() { return collect(sm_.resweep()); }
    // Unplugs one port of a switch, or all at once, and leaves it to the traps to start the sweep. That takes
    // `sweeps_on_traps`, and works once. If no trap gets through, it starts the sweep itself.
    std::optional<RecordedSweep> fail(Guid at, std::optional<Port> port);
    std::chrono::steady_clock::time_point failed_at() const { return failed_at_; }
    // Why the last sweep was refused, in the engine's words.
    std::string refusal();

    // opensm notices at the next sweep.
    void unplug(CableId cable) { sim_.console("Unlink " + end_of(cable)); }
    void replug(CableId cable) { sim_.console("ReLink " + end_of(cable)); }

    const FabricPlan& plan() const { return plan_; }
    Ibsim& sim() { return sim_; }
    Opensm& sm() { return sm_; }

private:
    const Ibsim& sim_without(const std::vector<CableId>& cables);
    std::optional<RecordedSweep> collect(Sweep sweep);
    std::string end_of(CableId cable) const;

    FabricPlan plan_;
    Ibsim sim_;
    Opensm sm_;
    std::chrono::steady_clock::time_point failed_at_{};
};

}  // namespace ibweave

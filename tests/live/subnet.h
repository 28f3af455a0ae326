// A small subnet that the real opensm runs on a private ibsim.
#pragma once

#include "formats/topology/ibnetdiscover.h"
#include "testbed/opensm.h"
#include "tests/formats/samples.h"
#include "tests/support/sketch.h"

namespace ibweave {

// Two spines and four leaves, one with more than 16 ports, an adapter with two ports, and several rates.
inline FabricPlan varied_tree(unsigned lmc = 0) {
    return Sketch::tree(2, 3, 2)
        .hosts("big", 17)
        .cable("big", "S0", {2, SignallingRate::Hdr})
        .cable("big", "S1", {4, SignallingRate::Fdr10})
        .cable("big", "S1", {1, SignallingRate::Ddr})
        .adapter("storage", "L0")
        .adapter("storage", "L1")
        .plan(lmc);
}

class SubnetTest : public FilesTest {
protected:
    void start(const FabricPlan& plan, std::vector<std::string> options) {
        sim.emplace(ibsim_text(plan));
        options.emplace_back("log_flags 0x43");
        manager.emplace(*sim, OpensmSettings{.options = options});
        ASSERT_EQ(manager->wait(), Sweep::Up);
    }

    std::string output_of(const std::vector<std::string>& command) {
        const Outcome outcome = sim->run(command);
        EXPECT_EQ(outcome.status, 0) << outcome.errors;
        return outcome.output;
    }

    std::optional<Ibsim> sim;
    std::optional<Opensm> manager;
};

}  // namespace ibweave

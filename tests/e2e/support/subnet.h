// What the tests that run our plugin inside opensm have in common.
#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "testbed/trial.h"
#include "tests/support/count_of.h"

namespace ibweave {

// A file that the build puts beside the test programs.
std::filesystem::path built_file(const std::string& name);

// Loads the plugin, and lets nothing but `engines` route. In a build with AddressSanitizer, also loads its
// runtime into opensm.
OpensmSettings with_engines(const std::string& engines, std::vector<std::string> options = {});

// Each throws, with the engine's reason, when the sweep is refused.
RecordedSweep routed(Trial& trial);
RecordedSweep rerouted(Trial& trial);

// Every LID reaches every LID, and host traffic cannot deadlock.
testing::AssertionResult is_safe(const Fabric& fabric, const Tables& tables);
inline testing::AssertionResult is_safe(const RecordedSweep& sweep) {
    return is_safe(sweep.fabric, sweep.tables);
}

// From the subnet administrator, asked by the SM's own host. Nothing when it knows no path.
std::optional<Sl> query_path_sl(const Ibsim& sim, Lid source, Lid destination);

// The cables of the node with that description.
std::vector<CableId> cables_of(const FabricPlan& plan, const std::string& description);

}  // namespace ibweave

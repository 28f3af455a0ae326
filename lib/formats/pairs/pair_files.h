// The plan of tests by pairs, and their results.
#pragma once

#include <filesystem>

#include "fabric/pair_tests.h"
#include "formats/naming.h"
#include "formats/text/warnings.h"

namespace ibweave {

inline constexpr std::size_t kMaxPairResults = 2'000'000;

// CSV: round,source,destination. A host goes by its description, with its port if the adapter has several, or
// by its port GUID where that would not tell it from the others.
std::string test_plan_text(const Names& names, const TestPlan& plan);

// Each path is CSV with source,destination,gbps, or perftest's output, or a folder of such files. A test that
// has failed gives no result. Throws Error if there is none at all.
std::vector<PairResult> read_pair_results(const std::vector<std::string>& paths, const Names& names,
                                          Warnings& warnings);

}  // namespace ibweave

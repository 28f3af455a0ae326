// The combinations that the lists of `ibweave simulate` make.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "tools/cli/simulate/flags.h"

namespace ibweave {

struct Variant {
    std::string engine, lanes;  // empty where none is named
    sim::SimOptions options;
    std::string label;  // the values in which variants differ, but for the seed: "weave, dbbm, 64 KiB"
};

// In the order of the lists, and the seeds of each line side by side.
std::vector<Variant> variants_of(const SimulateArguments& arguments);

// Every setting that bears on a run, but for its load or size. The values are plain, and null where they do
// not apply.
nlohmann::ordered_json variant_json(const SimulateArguments& arguments, const Variant& variant);

}  // namespace ibweave

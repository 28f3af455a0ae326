// Several variants side by side. Those that differ only in their seed make one line.
#pragma once

#include "tools/cli/simulate/experiment.h"

namespace ibweave {

struct SimComparison {
    const std::vector<Variant>& variants;
    const std::vector<std::unique_ptr<Experiment>>& experiments;  // by variant, and all have run
    std::size_t seed_count;
};

std::string comparison_text(const SimComparison& comparison);
nlohmann::ordered_json comparison_json(const SimComparison& comparison);
// A row for each run.
std::string comparison_csv(const SimComparison& comparison);
std::string comparison_svg(const SimComparison& comparison);

}  // namespace ibweave

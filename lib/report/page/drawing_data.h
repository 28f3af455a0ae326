#pragma once

#include <string>
#include <vector>

#include "report/survey.h"

namespace ibweave::report {

// The nodes, cables, gaps and jobs as JSON for assets/parts.js, safe inside a <script> element. `labels` is
// by switch.
std::string drawing_data(const Survey& survey, const std::vector<std::string>& labels);

}  // namespace ibweave::report

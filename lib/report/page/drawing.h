#pragma once

#include <string>

#include "report/survey.h"

namespace ibweave::report {

// A <figure> with the fabric as SVG, its legend and its controls. The SVG has the id `id`. `label` is
// "Before", "After" or empty.
std::string fabric_figure(const Survey& survey, const std::string& id, const std::string& label);

}  // namespace ibweave::report

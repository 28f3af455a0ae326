#pragma once

#include <string>

#include "report/survey.h"

namespace ibweave::report {

// A <figure> with the fabric as SVG, its legend and its controls. Switch N has the id `id`-N.
std::string fabric_figure(const Survey& survey, const std::string& id);

}  // namespace ibweave::report

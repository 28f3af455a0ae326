#pragma once

#include <string>

#include "report/survey.h"

namespace ibweave::report {

// A <figure> with the fabric as SVG, its legend and its controls. The SVG has the id `id`.
std::string fabric_figure(const Survey& survey, const std::string& id);

}  // namespace ibweave::report

#pragma once

#include <string>

#include "analysis/diff/diff.h"
#include "report/survey.h"

namespace ibweave::report {

// One HTML page that loads nothing else.
std::string report_page(const Survey& survey);
// Both surveys must have tables.
std::string comparison_page(const Survey& before, const Survey& after, const TablesDiff& diff);

}  // namespace ibweave::report

#pragma once

#include <string>

#include "analysis/diff/diff.h"
#include "report/survey.h"

namespace ibweave::report {

// One HTML page that loads nothing else. `date` is when it is made.
std::string report_page(const Survey& survey, std::string_view date);
// Both surveys must have tables.
std::string comparison_page(const Survey& before, const Survey& after, const TablesDiff& diff,
                            std::string_view date);

}  // namespace ibweave::report

// What the page, the DOT export and the command all say of a survey, as plain text.
#pragma once

#include <string>
#include <vector>

#include "analysis/diff/diff.h"
#include "report/arrangement.h"
#include "report/survey.h"

namespace ibweave::report {

// Those of judge(); or, without tables, one that says so.
std::vector<std::string> verdict_lines(const Survey& survey);
// "72 hosts, 12 switches; 2-level fat tree with 8 leaves (inferred)"
std::string outline_words(const Survey& survey);

// What follows a finding's title to name its first fault: ", first ...". May be empty.
std::string example_of(const Finding& finding);

// The verdict, the outline and the findings.
std::vector<std::string> summary_lines(const Survey& survey);

// What became of the fabric's parts and of its host pairs. Both surveys must have tables.
std::vector<std::string> change_lines(const Survey& before, const Survey& after, const TablesDiff& diff);

}  // namespace ibweave::report

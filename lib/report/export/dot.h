#pragma once

#include <string>

#include "report/survey.h"

namespace ibweave::report {

// For Graphviz: an edge for each pair of cabled switches, coloured as in the report. `dot` ranks a tree by
// its levels, and `neato -n` keeps the report's positions, which hosts do not have.
std::string dot_graph(const Survey& survey, bool with_hosts);

}  // namespace ibweave::report

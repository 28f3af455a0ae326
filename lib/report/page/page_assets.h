// The report's style sheet and script, from assets/. Neither ever holds anything read from a fabric.
#pragma once

#include <string_view>

namespace ibweave::report {

extern const std::string_view kPageStyle;
extern const std::string_view kPageScript;

}  // namespace ibweave::report

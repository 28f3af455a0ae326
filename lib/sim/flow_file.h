#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ibweave {

inline constexpr std::size_t kMaxFlows = 1'000'000;

struct FlowLine {
    std::size_t line = 0;
    std::string source;
    std::string destination;
    double share = 1;
    bool operator==(const FlowLine&) const = default;
};

// One flow a line: SOURCE DESTINATION [SHARE], apart by commas, semicolons or tabs, or failing those by
// spaces. Allows a decimal comma, double quotes, # comments and a header row. Throws Error with `file_name`
// and the line.
std::vector<FlowLine> parse_flows(std::string_view text, std::string_view file_name);

}  // namespace ibweave

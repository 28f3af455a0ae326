// Flows between named hosts, for the simulator and for routing.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "fabric/workload.h"

namespace ibweave {

inline constexpr std::size_t kMaxFlows = 1'000'000;

constexpr bool is_flow_share(double share) {
    return share > 0 && share <= 1;
}

struct FlowLine {
    std::size_t line = 0;
    std::string source;
    std::string destination;
    double share = 1;
    bool operator==(const FlowLine&) const = default;
};

// One flow a line: SOURCE DESTINATION [SHARE], apart by commas, semicolons or tabs, or failing those by
// spaces. Allows a decimal comma, double quotes, # comments, and a header row, by which the columns may be in
// any order. Throws Error with `file_name` and the line.
std::vector<FlowLine> parse_flows(std::string_view text, std::string_view file_name);

struct FlowList {
    std::string source{};  // as messages name it
    std::vector<FlowLine> flows{};
};

FlowList read_flow_list(const std::filesystem::path& path, bool may_wait);

// Hosts are found as Names finds them. A line that does not name two hosts goes to `on_fault`, and is left
// out.
std::vector<Flow> find_flows(const Fabric& fabric, const FlowList& list,
                             const std::function<void(std::size_t line, const std::string& fault)>& on_fault);

}  // namespace ibweave

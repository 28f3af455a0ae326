// JSON that several subcommands share.
#pragma once

#include <nlohmann/json.hpp>

#include "tools/cli/common/verdict_output.h"

namespace ibweave {

template <class Items, class Convert>
nlohmann::ordered_json json_of_each(const Items& items, const Convert& convert) {
    nlohmann::ordered_json all = nlohmann::ordered_json::array();
    for (const auto& item : items) all.push_back(convert(item));
    return all;
}

inline nlohmann::ordered_json cable_json(const FabricPlan& plan, const Cable& cable) {
    return {{"a", port_json(plan.nodes[cable.a.node], cable.a.port)},
            {"b", port_json(plan.nodes[cable.b.node], cable.b.port)},
            {"rate", cable.rate.name()}};
}

inline nlohmann::ordered_json cable_json(const FabricPlan& plan, CableId id) {
    return cable_json(plan, plan.cables[id]);
}

inline nlohmann::ordered_json number_or_null(std::optional<double> number) {
    return number ? nlohmann::ordered_json(*number) : nullptr;
}

}  // namespace ibweave

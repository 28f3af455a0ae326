// JSON that several subcommands share.
#pragma once

#include <nlohmann/json.hpp>

#include "tools/cli/common/verdict_output.h"

namespace ibweave {

using Json = nlohmann::ordered_json;

template <class Items, class Convert>
Json json_of_each(const Items& items, const Convert& convert) {
    Json all = Json::array();
    for (const auto& item : items) all.push_back(convert(item));
    return all;
}

inline Json cable_json(const FabricPlan& plan, const Cable& cable) {
    return {{"a", port_json(plan.nodes[cable.a.node], cable.a.port)},
            {"b", port_json(plan.nodes[cable.b.node], cable.b.port)},
            {"rate", cable.rate.name()}};
}

inline Json cable_json(const FabricPlan& plan, CableId id) {
    return cable_json(plan, plan.cables[id]);
}

inline Json number_or_null(std::optional<double> number) {
    return number ? Json(*number) : nullptr;
}

}  // namespace ibweave

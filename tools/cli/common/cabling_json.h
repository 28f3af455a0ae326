// Faults of cabling as JSON, for `cabling` and `report` alike.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "cabling/inspection.h"

namespace ibweave {

nlohmann::ordered_json gaps_json(const Fabric& fabric, const std::vector<cabling::Gap>& gaps);
nlohmann::ordered_json slow_cables_json(const Fabric& fabric, const std::vector<SlowCable>& cables);
nlohmann::ordered_json surplus_json(const Fabric& fabric, const std::vector<ChannelId>& cables);
nlohmann::ordered_json expectation_json(const cabling::Expectation& expected, const FabricPlan& present);
nlohmann::ordered_json inspection_json(const Fabric& fabric, const cabling::Inspection& found);

}  // namespace ibweave

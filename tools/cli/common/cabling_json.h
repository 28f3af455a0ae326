// Faults of cabling as JSON, for `cabling` and `report` alike.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "cabling/inspection.h"

namespace ibweave {

nlohmann::ordered_json inspection_json(const Fabric& fabric, const cabling::Inspection& found);

}  // namespace ibweave

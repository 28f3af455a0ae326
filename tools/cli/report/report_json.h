#pragma once

#include <nlohmann/json_fwd.hpp>

#include "report/survey.h"

namespace ibweave {

// What `report --json` prints of one fabric.
nlohmann::ordered_json survey_json(const report::Survey& survey);

}  // namespace ibweave

// The plan of a change, for people and for scripts.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "pipeline/update.h"

namespace ibweave {

// A line for the whole, and one for each of the first stages.
std::string update_text(const Update& update);
nlohmann::ordered_json update_json(const Update& update);

}  // namespace ibweave

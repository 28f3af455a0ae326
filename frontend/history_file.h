// The last changes of the tables, as JSON.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "manager/change_record.h"

namespace ibweave {

inline constexpr std::size_t kMostChangesKept = 500;

// The oldest first.
nlohmann::json history_json(const std::vector<ChangeRecord>& changes);
// Each throws Error, which names `source`.
std::vector<ChangeRecord> history_from(const nlohmann::json& json, const std::string& source);
std::vector<ChangeRecord> history_in(const std::string& text, const std::string& source);

}  // namespace ibweave

// The last changes of the tables, as JSON.
#pragma once

#include <string>
#include <vector>

#include "manager/change_record.h"

namespace ibweave {

inline constexpr std::size_t kMostChangesKept = 500;

// The oldest first.
std::string history_text(const std::vector<ChangeRecord>& changes);
// Throws Error, which names `source`.
std::vector<ChangeRecord> history_in(const std::string& text, const std::string& source);

}  // namespace ibweave

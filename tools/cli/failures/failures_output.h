// A ranking of losses, for people and for scripts.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "failures/ranking.h"

namespace ibweave {

inline const char* source_word(const failures::Aftermath& aftermath) {
    return aftermath.is_estimate() ? "estimate" : "reroute";
}

// With at most `top` rows in each table.
std::string failures_text(const failures::Rerouter& rerouter, const std::vector<failures::Twins>& ranking,
                          std::size_t top);
nlohmann::ordered_json failures_json(const failures::Rerouter& rerouter,
                                     const std::vector<failures::Twins>& ranking);

}  // namespace ibweave

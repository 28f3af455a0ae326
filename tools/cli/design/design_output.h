// The shortlist of `ibweave design`, for people and for scripts.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "design/appraisal.h"

namespace ibweave {

struct DesignReport {
    design::Brief brief;
    std::optional<LinkRate> rate;
    bool qos = false;
    std::vector<design::Design> designs;  // at least one
};

std::string designs_text(const DesignReport& report);
nlohmann::ordered_json designs_json(const DesignReport& report);
// Bandwidth against cost.
std::string designs_svg(const DesignReport& report);

}  // namespace ibweave

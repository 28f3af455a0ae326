// What a workload gets, as `route` and `jobs` give it in JSON.
#pragma once

#include <nlohmann/json.hpp>

#include "frontend/workload_service.h"

namespace ibweave {

inline nlohmann::ordered_json service_json(const WorkloadService& service) {
    const auto totals = [](const PatternService& pattern) {
        return nlohmann::ordered_json{{"mean", pattern.mean},
                                      {"slowest", pattern.slowest},
                                      {"bound_on_slowest", pattern.bound_on_slowest}};
    };
    return {{"jobs", service.ring.jobs.size()},
            {"flows", service.ring.flows.size()},
            {"ring", totals(service.ring)},
            {"alltoall", totals(service.all_to_all)}};
}

}  // namespace ibweave

// What `jobs` has found, as text and as JSON.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>

#include "analysis/metrics/rank_order.h"
#include "findings/account.h"
#include "frontend/workload_service.h"

namespace ibweave {

struct JobsAnswer {
    const Account& account;
    std::optional<WorkloadService>
        if_routed{};                   // none if the engine refuses, or the present routes are not known
    std::vector<std::size_t> shown{};  // the slowest first
    std::optional<RankOrder> rank_order{};
    std::vector<std::string> notes{};
};

std::string jobs_text(const JobsAnswer& answer, std::size_t most_jobs);
nlohmann::ordered_json jobs_json(const JobsAnswer& answer);

}  // namespace ibweave

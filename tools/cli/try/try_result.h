// What `ibweave try` found out about one engine, and the comparison that it prints.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "analysis/metrics/assessment.h"
#include "analysis/verify/judgement.h"
#include "testbed/time_to_heal.h"

namespace ibweave {

struct Score {
    double seconds = 0;
    Assessment assessment{};
    Judgement judgement{};
    nlohmann::ordered_json json{};  // as `verify` gives it
};

// One sweep. Without a score, the engine refused or else opensm failed.
struct Attempt {
    std::optional<Score> score{};
    bool refused = false;
    std::string reason{};
};

struct EngineResult {
    std::string engine;
    Attempt first{};
    std::optional<Attempt> after_failure{};
    std::uint64_t changed_entries = 0;  // for host LIDs, by that failure
    std::optional<TimeToHeal> healing{};
};

struct Comparison {
    std::size_t hosts = 0;
    std::size_t switches = 0;
    std::string slow_cables{};
    std::string failed_part{};
    std::vector<EngineResult> results{};
};

Score score_sweep(const RecordedSweep& sweep, const PortPartitions& partitions);

void print_comparison(const Comparison& comparison);
void print_comparison_json(const Comparison& comparison);

}  // namespace ibweave

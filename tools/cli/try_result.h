// What `ibweave try` found out about one engine, and the comparison that it prints.
#pragma once

#include <optional>

#include "analysis/metrics/metrics.h"
#include "testbed/recorded_sweep.h"

namespace ibweave {

enum class Safety {
    AnySl,       // every host pair arrives and none can deadlock, whatever SLs applications use
    GrantedSls,  // the same, but only while every application uses the SL of its path query
    Deadlock,
    Broken,  // host traffic does not arrive
};

struct Score {
    double seconds = 0;
    bool qos = false;
    Safety safety = Safety::Broken;
    bool management_loop = false;
    unsigned vl_count = 0;
    unsigned sl_count = 1;
    Verdict verdict{};
    Metrics metrics{};

    bool fine() const { return safety == Safety::AnySl && verdict.management.arrives(); }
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
};

struct Comparison {
    std::size_t hosts = 0;
    std::size_t switches = 0;
    std::string failed_part{};
    std::vector<EngineResult> results{};
};

Score score_sweep(const RecordedSweep& sweep);

void print_comparison(const Comparison& comparison);
void print_comparison_json(const Comparison& comparison);

}  // namespace ibweave

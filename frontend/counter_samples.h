// From the samples of counters that a user names to what the ports have done.
#pragma once

#include <filesystem>

#include "counters/activity.h"
#include "formats/text/warnings.h"

namespace ibweave {

inline constexpr const char* kCounterSourcesAdvice =
    "give a folder of ibdiagnet or `ibweave dump --counters`, the output of perfquery or ibqueryerrors, "
    "PerfMgr's "
    "dump, or Prometheus's text";

struct SampledActivity {
    std::vector<std::string> sources;  // the earlier first
    counters::Activity activity;
};

// `capture` is where the fabric came from. There are at most two `samples`; with fewer, its own counters go
// first, if it has any. Nothing if there are none. Throws Error on a sample without counters.
std::optional<SampledActivity> read_activity(const Sides& sides, const std::filesystem::path& capture,
                                             const std::vector<std::string>& samples,
                                             std::optional<double> seconds, Warnings& warnings);

}  // namespace ibweave

#include "findings/running_jobs.h"

#include <fmt/format.h>

#include "analysis/verify/judgement.h"
#include "base/first_few.h"
#include "base/printable.h"

namespace ibweave {
namespace {

std::vector<std::string> unchecked_for_jobs(const Fabric& fabric, const Tables& tables,
                                            const counters::Diagnosis* diagnosis) {
    std::vector<std::string> things;
    if (tables.unseen.hides_routes())
        things.push_back(
            fmt::format("bandwidth, neighbours, routes and the cables between switches, since {}; {}",
                        hidden_route_words(tables.unseen), kHiddenRoutesAdvice));
    if (std::string doubt = doubt_on_adaptivity(fabric, tables); !doubt.empty())
        things.push_back(std::move(doubt));
    if (diagnosis == nullptr) {
        things.emplace_back(
            "bad cables and slow hosts, since there are no counters; `ibweave dump --counters` takes them");
        return things;
    }
    if (!diagnosis->cables.were_judged) things.emplace_back("bad cables, since no error counters were given");
    if (!diagnosis->activity.has_rates())
        things.emplace_back(
            "congestion at present, since the counters give no rates; give a later sample with --counters");
    return things;
}

}  // namespace

RunningJobs::RunningJobs(const Fabric& fabric, const cabling::Inspection& inspection, const Tables& tables,
                         const Workload& workload, const counters::Diagnosis* diagnosis)
    : jobs(workload.jobs),
      ring(measure_service(fabric, tables, workload, JobPattern::Ring)),
      all_to_all(measure_service(fabric, tables, workload, JobPattern::AllToAll)),
      knows_routes(!tables.unseen.hides_routes()),
      unchecked(unchecked_for_jobs(fabric, tables, diagnosis)) {
    verdicts = judge_jobs(fabric, inspection, *this, diagnosis);
}

Findings RunningJobs::findings() const {
    std::vector<std::size_t> slowed = slowest_first(ring, all_to_all);
    std::erase_if(slowed, [&](std::size_t job) { return verdicts[job].causes.empty(); });
    Findings all;
    add_finding(all, Topic::Jobs, FindingKind::SlowedJobs, slowed, "job is slowed", "jobs are slowed",
                [&](std::size_t job) {
                    return fmt::format("job {}, {}", printable(jobs[job].name), verdicts[job].headline());
                });
    return all;
}

std::string RunningJobs::sharing_words(const PatternService& pattern, Way way, std::size_t job) const {
    constexpr std::size_t kMostNamed = 8;
    return first_few(pattern.sharing(way, job), kMostNamed, [&](std::size_t other) {
        return fmt::format("job {} ({:.2f})", printable(jobs[other].name),
                           pattern.jobs[other].own_load_on(way));
    });
}

}  // namespace ibweave

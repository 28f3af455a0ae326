#include "frontend/status_review.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/counts.h"

namespace ibweave {
namespace {

double age_of(std::int64_t time, std::int64_t now) {
    return static_cast<double>(now) - static_cast<double>(time);
}

std::vector<std::string> findings_in(const Status& status, std::int64_t now, bool strict) {
    // The slowest routing that we know takes under a minute.
    constexpr double kLongestPhaseSeconds = 120;
    std::vector<std::string> findings;
    const auto note = [&](bool holds, std::string words) {
        if (holds) findings.push_back(std::move(words));
    };
    const auto is_in = [&](Phase phase) { return status.phase == kPhaseNames[raw(phase)]; };
    const bool is_looking = is_in(Phase::Probing) || is_in(Phase::Healing) || is_in(Phase::Discovering) ||
                            is_in(Phase::Reading) || is_in(Phase::Routing);
    const bool is_at_work = is_looking || is_in(Phase::Sending) || is_in(Phase::Multicast);
    note(is_at_work && age_of(status.phase_since, now) > kLongestPhaseSeconds,
         fmt::format("the sweep is stuck in the phase {}, which began {}; check opensm", status.phase,
                     age_words(status.phase_since, now)));
    note(status.sweep_overdue_since > 0 && age_of(status.sweep_overdue_since, now) > kLongestPhaseSeconds,
         fmt::format("a sweep that was due {} has not begun; check opensm",
                     age_words(status.sweep_overdue_since, now)));
    note(!status.safe, status.unreachable_host_pairs > 0
                           ? counted(status.unreachable_host_pairs, "host pair") + " without a route"
                       : status.is_unsafe ? "the tables are unsafe"
                                          : "the tables are not verified");
    note(!status.fallback.empty(),
         status.is_unguarded ? "the engine is not guarded" : "the first engine is not routing");
    note(!status.unresponsive.empty(),
         counted(status.unresponsive.size(), "switch", "switches") + " not taking tables");
    // Any sweep passes through the first phases, and most change nothing.
    note(status.safe && status.unresponsive.empty() && !status.in_force &&
             (!is_looking || !status.waiting_for.empty()),
         "a change is unfinished");
    note(!status.file_faults.empty(), counted(status.file_faults.size(), "file") + " unreadable");
    note(!status.held.empty(), counted(status.held.size(), "cable") + " suppressed");
    note(!std::ranges::all_of(status.drained, &Status::Drained::safe_to_pull),
         "a drained part is not safe to pull");
    note(strict && !status.ignored_lines.empty(), "lines of the operator's files name nothing");
    note(strict && !status.warnings.empty(), counted(status.warnings.size(), "warning") + " on the set-up");
    note(strict && !status.missing_switches.empty(),
         counted(status.missing_switches.size(), "switch", "switches") + " missing");
    note(strict && !status.missing.empty(), counted(status.missing.size(), "cable") + " missing");
    note(strict && !status.slow.empty(), counted(status.slow.size(), "slow cable"));
    note(strict && !status.forgone.empty(), "better tables are out of reach without a loss");
    return findings;
}

}  // namespace

StatusReview review(Status& status, std::int64_t now, unsigned max_age, bool strict, bool has_ended) {
    StatusReview found{has_ended || age_of(status.written, now) > max_age, {}};
    for (Status::Drained& part : status.drained) {
        if (found.is_stale || !status.master || status.sweep_overdue_since > 0)
            std::tie(part.safe_to_pull, part.reason) = std::pair(false, "this status is out of date");
    }
    if (status.master) found.findings = findings_in(status, now, strict);
    if (has_ended)
        found.findings.insert(found.findings.begin(),
                              "the opensm that wrote this status has ended; start it again");
    else if (found.is_stale)
        found.findings.insert(found.findings.begin(),
                              fmt::format("the file is stale, written {}; check that opensm runs",
                                          age_words(status.written, now)));
    return found;
}

std::string age_words(std::int64_t time, std::int64_t now) {
    if (time == 0) return "never";
    const double age = std::max(0.0, age_of(time, now));
    return age < 120    ? fmt::format("{:.0f} s ago", age)
           : age < 7200 ? fmt::format("{:.0f} min ago", age / 60)
                        : fmt::format("{:.0f} h ago", age / 3600);
}

}  // namespace ibweave

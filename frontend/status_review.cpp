#include "frontend/status_review.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/counts.h"

namespace ibweave {
namespace {

double age_of(std::int64_t time, std::int64_t now) {
    return static_cast<double>(now) - static_cast<double>(time);
}

std::vector<std::string> findings_in(const Status& status, bool strict) {
    std::vector<std::string> findings;
    const auto note = [&](bool holds, std::string words) {
        if (holds) findings.push_back(std::move(words));
    };
    note(!status.safe, status.unreachable_host_pairs > 0
                           ? counted(status.unreachable_host_pairs, "host pair") + " without a route"
                           : "the tables are not verified");
    note(!status.fallback.empty(), "the first engine is not routing");
    note(status.safe && !status.in_force, "a change is unfinished");
    note(!status.held.empty(), counted(status.held.size(), "cable") + " held out of use");
    note(!std::ranges::all_of(status.drained, &Status::Drained::safe_to_pull),
         "a drained part is not safe to pull");
    note(strict && !status.missing_switches.empty(),
         counted(status.missing_switches.size(), "switch", "switches") + " missing");
    note(strict && !status.missing.empty(), counted(status.missing.size(), "cable") + " missing");
    note(strict && !status.slow.empty(), counted(status.slow.size(), "slow cable"));
    return findings;
}

}  // namespace

StatusReview review(Status& status, std::int64_t now, unsigned max_age, bool strict) {
    StatusReview found{age_of(status.written, now) > max_age, {}};
    for (Status::Drained& part : status.drained) {
        if (found.is_stale || !status.master) part = {part.name, false, "this status is out of date"};
    }
    if (status.master) found.findings = findings_in(status, strict);
    if (found.is_stale)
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

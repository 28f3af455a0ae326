#include <fmt/format.h>

#include "base/counts.h"
#include "base/first_few.h"
#include "fabric/names.h"
#include "tools/cli/counters/counters_output.h"

namespace ibweave {
namespace {

using counters::Diagnosis;
using counters::PortErrors;
using counters::Root;

// So that the summary stays within about two screens.
constexpr std::size_t kBadCablesListed = 15, kRootsDescribed = 4, kWaitsListed = 10, kOthersListed = 3;

template <class Item, class Words>
std::string listed(std::string_view heading, const std::vector<Item>& items, std::size_t most,
                   const Words& words) {
    if (items.empty()) return "";
    std::string text = items.size() > most ? fmt::format("\n{}, {} of {} (--json has all):\n", heading, most,
                                                         count_text(items.size()))
                                           : fmt::format("\n{}:\n", heading);
    for (const Item& item : std::span(items).first(std::min(most, items.size())))
        text += fmt::format("  {}\n", words(item));
    return text;
}

// A counter at all ones may be years old, so a few such cables at most go before those with exact counts.
std::vector<PortErrors> in_listed_order(const std::vector<PortErrors>& bad) {
    std::vector<PortErrors> first, last;
    std::size_t stuck = 0;
    for (const PortErrors& cable : bad)
        (cable.is_only_stuck && ++stuck > kOthersListed ? last : first).push_back(cable);
    first.insert(first.end(), last.begin(), last.end());
    return first;
}

std::string root_lines(const Diagnosis& diagnosis, const Root& root) {
    const Fabric& fabric = diagnosis.sides.fabric();
    std::string text = root_words(diagnosis.sides, diagnosis.activity, root) + "\n    " + root_cure(root);
    if (!root.victims.empty())
        text += ". Victims: traffic to " + first_few(root.victims, kOthersListed, [&](EndpointId host) {
                    return endpoint_name(fabric, host);
                });
    const counters::RootJobs& jobs = diagnosis.jobs_by_root[&root - diagnosis.roots.data()];
    const auto job_name = [&](std::size_t job) { return printable(diagnosis.jobs[job].name); };
    if (!jobs.causing.empty() || !jobs.held_up.empty())
        text += fmt::format("\n    Jobs that may cause it: {}. Others held up: {}",
                            jobs.causing.empty() ? "none" : first_few(jobs.causing, kOthersListed, job_name),
                            jobs.held_up.empty() ? "none" : first_few(jobs.held_up, kOthersListed, job_name));
    return text;
}

}  // namespace

std::string diagnosis_text(const Diagnosis& diagnosis, const std::vector<std::string>& sources) {
    const Sides& sides = diagnosis.sides;
    const auto at = [&](SideId side, const std::string& words) { return sides.name(side) + ": " + words; };
    const auto cable = [&](const PortErrors& errors) {
        return at(errors.side, cable_error_words(diagnosis.activity, errors.side));
    };
    const auto waits = [&](SideId side) { return at(side, diagnosis.wait_words(side)); };
    std::string text =
        fmt::format("{}: {}.\nFrom {}; {}.\n",
                    diagnosis.has_findings()       ? "ATTENTION"
                    : diagnosis.cables.were_judged ? "OK"
                                                   : "INCOMPLETE",
                    diagnosis.headline(), fmt::join(sources, " and "), interval_words(diagnosis.activity));
    text += listed("Bad cables", in_listed_order(diagnosis.cables.bad), kBadCablesListed, cable);
    for (const Finding& finding : diagnosis.findings()) {
        if (finding.kind == FindingKind::DownPorts || finding.kind == FindingKind::ErrorsInSums)
            text += listed(finding.title, finding.faults, kOthersListed,
                           [](const Finding::Lines& lines) { return lines.front(); });
    }
    text += listed("Roots of congestion", diagnosis.roots, kRootsDescribed,
                   [&](const Root& root) { return root_lines(diagnosis, root); });
    text += listed("Ports that waited most in the interval", diagnosis.waiting_now, kWaitsListed, waits);
    text += listed("Ports that have waited most in all", diagnosis.waited_in_all, kWaitsListed, waits);
    text += listed("Ports whose count of waiting is stuck", diagnosis.stuck_waits, kOthersListed - 1, waits);
    text += listed("Errors that are not the cable's own", diagnosis.cables.arriving, kOthersListed,
                   [&](const PortErrors& errors) {
                       return at(errors.side, error_words(diagnosis.activity.ports[errors.side], false));
                   });
    text += listed("Cables with old errors, and no new one", diagnosis.cables.old, 1, cable);
    text += listed("Links that have often been down, as at reboots", diagnosis.cables.downed, 1, cable);
    const std::vector<std::string> caveats = diagnosis.caveats();
    return caveats.empty() ? text : fmt::format("{}\n{}.\n", text, fmt::join(caveats, ".\n"));
}

}  // namespace ibweave

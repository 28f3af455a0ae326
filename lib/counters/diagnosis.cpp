#include "counters/diagnosis.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/counts.h"
#include "fabric/names.h"

namespace ibweave::counters {
namespace {

// Every port waits now and then.
constexpr double kLeastShareRanked = 0.001, kLeastSecondsRanked = 0.01;

template <class Test>
std::size_t ports_with(const Activity& activity, const Test& test) {
    return std::ranges::count_if(activity.ports, test);
}

std::size_t ports_in_doubt(const Activity& activity, Doubt doubt) {
    return ports_with(activity, [&](const PortActivity& port) {
        return std::ranges::count(port.total, doubt, &Count::doubt) +
                   std::ranges::count(port.rise, doubt, &Count::doubt) >
               0;
    });
}

bool has_counters(const PortActivity& port) {
    const auto is_there = [](const Count& count) { return count.doubt != Doubt::Absent; };
    return std::ranges::any_of(port.total, is_there) || std::ranges::any_of(port.rise, is_there);
}

std::string errors_counted(double count, const CounterInfo& counter) {
    return counted(count, counter.noun, counter.id == Counter::RemoteErrors ? "packets spoilt upstream" : "");
}

// Hands `take` what add_finding() needs for each.
template <class Take>
void for_each_kind_of_cable_fault(const Diagnosis& found, const Take& take) {
    const FabricPlan& plan = found.sides.fabric().plan();
    take(FindingKind::BadCables, found.cables.bad, "bad cable", "", [&](const PortErrors& cable) {
        return found.sides.name(cable.side) + ": " + cable_error_words(found.activity, cable.side);
    });
    take(FindingKind::DownPorts, found.cables.down_ports, "port is down after errors",
         "ports are down after errors", [&](const UnplacedErrors& port) {
             return fmt::format(
                 "{} is down: {}. Check its cable, or clear its counters if it is meant to be empty",
                 cable_end_name(plan, port.at), error_words(port.errors, true));
         });
    take(FindingKind::ErrorsInSums, found.cables.sums, "switch has errors on some port",
         "switches have errors on some port", [&](const UnplacedErrors& sum) {
             const Node& node = plan.nodes[sum.at.node];
             return fmt::format("{} has {} on some port. `ibqueryerrors -G {}` tells which", node_name(node),
                                error_words(sum.errors, true), guid_text(node.guid));
         });
}

}  // namespace

Diagnosis::Diagnosis(Sides of_sides, Activity of_activity, const ForwardingTables* tables,
                     std::vector<Job> of_jobs)
    : sides(std::move(of_sides)),
      activity(std::move(of_activity)),
      jobs(std::move(of_jobs)),
      had_tables(tables != nullptr),
      cables(judge_cables(sides, activity)),
      seconds_waited(sides.size()) {
    const FlowView view(sides, activity, tables);
    roots = find_roots(view);
    for (const Root& root : roots)
        jobs_by_root.push_back(root.tree.empty() ? RootJobs() : jobs_at(view, root, jobs));

    const WaitTicks ticks(sides);
    const auto risen = [&](SideId side) {
        const PortActivity& port = activity.ports[side];
        const Count rise = port.rise[Counter::XmitWait];
        return port.waiting.value_or(rise.is_exact() && !activity.has_rates()
                                         ? static_cast<double>(rise.value) / ticks.per_second(side, port.tick)
                                         : 0);
    };
    for (SideId side{0}; side < sides.size(); ++side) {
        const PortActivity& port = activity.ports[side];
        const Count total = port.total[Counter::XmitWait];
        seconds_waited[side] = static_cast<double>(total.value) / ticks.per_second(side, port.tick);
        if (risen(side) >= (port.waiting ? kLeastShareRanked : kLeastSecondsRanked))
            waiting_now.push_back(side);
        if (total.doubt == Doubt::Stuck) stuck_waits.push_back(side);
        if (total.is_exact() && seconds_waited[side] >= kLeastSecondsRanked) waited_in_all.push_back(side);
    }
    std::ranges::stable_sort(waiting_now, std::greater(), risen);
    std::ranges::stable_sort(waited_in_all, std::greater(),
                             [&](SideId side) { return seconds_waited[side]; });
}

Findings Diagnosis::findings() const {
    Findings all;
    for_each_kind_of_cable_fault(*this,
                                 [&](const auto&... kind) { add_finding(all, Topic::Counters, kind...); });
    add_finding(all, Topic::Counters, FindingKind::Roots, roots, "root of congestion", "roots of congestion",
                [&](const Root& root) { return root_words(sides, activity, root); });
    return all;
}

std::string Diagnosis::headline() const {
    std::vector<std::string> parts;
    for_each_kind_of_cable_fault(*this, [&](FindingKind, const auto& faults, std::string_view one,
                                            std::string_view many, const auto&) {
        if (!faults.empty()) parts.push_back(counted(faults.size(), one, many));
    });
    if (parts.empty() && !cables.were_judged)
        parts.emplace_back("no error counters were given, so cables were not judged");
    const std::size_t cable_count = sides.size() / 2;
    if (parts.empty() && cables.without_counters > 0)
        parts.push_back(fmt::format("no bad cable among the {} of {} that have counters",
                                    count_text(cable_count - cables.without_counters),
                                    count_text(cable_count)));
    if (parts.empty()) parts.emplace_back("no bad cable");
    std::string words = fmt::to_string(fmt::join(parts, ", "));
    if (activity.has_rates())
        words += fmt::format("{} {} of congestion", cables.were_judged ? " and" : ";",
                             roots.empty() ? "no root" : counted(roots.size(), "root"));
    if (!cables.arriving.empty())
        words +=
            "; " + counted(cables.arriving.size(), "port has", "ports have") + " errors of another origin";
    return activity.has_rates() ? words : words + "; roots of congestion cannot be told without rates";
}

std::vector<std::string> Diagnosis::caveats() const {
    std::vector<std::string> lines;
    const auto note = [&](std::size_t ports, std::string_view what) {
        if (ports > 0) lines.push_back(fmt::format("{}: {}", counted(ports, "port"), what));
    };
    if (!activity.has_rises()) {
        lines.emplace_back(
            "One sample gives totals since each port was last cleared. It cannot tell rates, roots of "
            "congestion, or whether errors go on: give a later sample too");
    } else if (!activity.has_rates()) {
        lines.emplace_back(
            "The time between the samples is not known, so there are no rates: give --interval");
    }
    if (!activity.lists_only_errors)
        note(activity.ports.size() - ports_with(activity, has_counters), "no counters were given");
    note(ports_in_doubt(activity, Doubt::Stuck),
         "a counter is stuck at all ones, which is a lower bound and gives no rate");
    note(ports_in_doubt(activity, Doubt::Cleared), "cleared between the samples, which gives no rate");
    note(ports_in_doubt(activity, Doubt::Absurd),
         "a counter is beyond what the link can do, and is left out");
    if (activity.has_rates()) {
        note(ports_with(activity, [](const PortActivity& port) { return !port.busy || !port.waiting; }),
             "no rate of data or of waiting, so a root there may be missed");
    }
    if (!roots.empty() && !had_tables)
        lines.emplace_back(
            "Without tables that fix each route, trees may be too large and victims are not named");
    return lines;
}

std::string Diagnosis::wait_words(SideId side) const {
    const PortActivity& port = activity.ports[side];
    const Count total = port.total[Counter::XmitWait], rise = port.rise[Counter::XmitWait];
    std::string words;
    if (port.waiting) {
        words = fmt::format("waits {:.2g}% of the time", std::min(99.0, 100 * *port.waiting));
        words += port.busy ? fmt::format(", {} busy; ", percent_text(*port.busy)) : "; ";
    } else if (rise.value > 0) {
        words = fmt::format("{}{} new; ", rise.is_exact() ? "" : "at least ",
                            counted(static_cast<double>(rise.value), "tick"));
    }
    const double seconds = seconds_waited[side];
    return words +
           fmt::format("{}{} in all, about {} s", total.doubt == Doubt::Stuck ? "at least " : "",
                       counted(static_cast<double>(total.value), "tick"),
                       seconds < 10 ? fmt::format("{:.2g}", seconds) : count_text(std::round(seconds)));
}

std::vector<SideId> Diagnosis::ports_by_waiting() const {
    std::vector<SideId> ports;
    std::vector<bool> is_listed(sides.size());
    const auto add = [&](SideId side) {
        if (!is_listed[side] && has_counters(activity.ports[side])) ports.push_back(side);
        is_listed[side] = true;
    };
    for (const std::vector<SideId>* list : {&waiting_now, &waited_in_all, &stuck_waits})
        std::ranges::for_each(*list, add);
    const auto ranked = static_cast<std::ptrdiff_t>(ports.size());
    for (SideId side{0}; side < sides.size(); ++side) add(side);
    std::stable_sort(ports.begin() + ranked, ports.end(),
                     [&](SideId a, SideId b) { return seconds_waited[a] > seconds_waited[b]; });
    return ports;
}

std::string interval_words(const Activity& activity) {
    constexpr std::array<const char*, 6> kOrigins{"one sample",
                                                  "an unknown time apart",
                                                  "as given",
                                                  "by their own times",
                                                  "by their files' times (--interval overrides that)",
                                                  "by ibdiagnet's own deltas"};
    const char* origin = kOrigins[raw(activity.interval)];
    return activity.has_rates() ? fmt::format("rates over {:.4g} s, {}", activity.seconds, origin) : origin;
}

bool may_have_roots(const Activity& activity) {
    return std::ranges::any_of(activity.ports, &PortActivity::waits);
}

std::string error_words(const PortActivity& port, bool of_own_errors) {
    std::vector<std::string> parts;
    for (const CounterInfo& counter : kCounters) {
        if (!counts_errors(counter, of_own_errors)) continue;
        const Count total = port.total[counter.id], rise = port.rise[counter.id];
        if (total.value == 0 && rise.value == 0) continue;
        std::string& words = parts.emplace_back(total.doubt == Doubt::Stuck ? "at least " : "");
        words += errors_counted(static_cast<double>(std::max(total.value, rise.value)), counter);
        if (rise.value > 0)
            words += fmt::format(" ({}{} new)", rise.is_exact() ? "" : "at least ",
                                 count_text(static_cast<double>(rise.value)));
        if (rise.value == 0 && rise.is_exact()) words += " (none new)";
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

std::string cable_error_words(const Activity& activity, SideId side) {
    const std::string near = error_words(activity.ports[side], true),
                      far = error_words(activity.ports[far_side(side)], true);
    return near + (near.empty() || far.empty() ? "" : "; ") + (far.empty() ? "" : "at the far end " + far);
}

std::string root_title(const Sides& sides, const Root& root) {
    if (root.kind == Root::Kind::HotCable) return "hot cable";
    return (root.kind == Root::Kind::HotHost ? "hot host " : "slow host ") +
           node_name(sides.fabric().endpoint_node(root.host));
}

std::string root_evidence(const Sides& sides, const Activity& activity, const Root& root) {
    const PortActivity& port = activity.ports[root.port];
    std::string words = root.kind == Root::Kind::SlowHost ? "it waits for the host"
                                                          : percent_text(port.busy.value_or(0)) + " busy";
    if (!root.tree.empty())
        words += fmt::format("; its tree has {}, {} at hosts", counted(root.tree.size(), "waiting port"),
                             count_text(root.senders.size()));
    if (root.has_victims(sides))
        words += fmt::format("; at least {:.1f} Gb/s of other traffic is held up", root.victim_gbps);
    return words + (root.is_sure ? "" : "; another full port of its switch may be the root instead");
}

std::string root_cure(const Root& root) {
    constexpr std::array<const char*, 3> kCures{
        "No routing can cure it: send less to that host, or throttle the senders",
        "No routing can cure it: check that host's adapter, bus and load",
        "Routing can cure it: give the plugin the jobs, or --control reroute"};
    return kCures[raw(root.kind)];
}

std::string root_words(const Sides& sides, const Activity& activity, const Root& root) {
    return fmt::format("{}, at {}: {}", root_title(sides, root), sides.name(root.port),
                       root_evidence(sides, activity, root));
}

}  // namespace ibweave::counters

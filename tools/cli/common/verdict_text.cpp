#include <fmt/format.h>

#include <algorithm>

#include "analysis/metrics/load_bound.h"
#include "fabric/names.h"
#include "fabric/slow_cables.h"
#include "tools/cli/common/verdict_output.h"

namespace ibweave {
namespace {

std::string loop_words(const TrafficVerdict& traffic) {
    if (traffic.blocking_maps > 0) return "blocked by SL2VL";
    return traffic.credit_loop.empty() ? "no credit loop" : "CREDIT LOOP";
}

std::string traffic_words(const TrafficVerdict& traffic) {
    std::string text =
        traffic.lost_pairs == 0 ? "no pair lost" : counted(traffic.lost_pairs, "pair") + " LOST";
    if (traffic.looping_pairs > 0)
        text += fmt::format(" ({} in forwarding loops)", count_text(traffic.looping_pairs));
    return fmt::format("{}, {}", text, loop_words(traffic));
}

std::string safety_rows(const Fabric& fabric, const Assessment& assessment, bool knows_every_route) {
    const Verdict& verdict = assessment.verdict;
    std::string text = labelled_row("Fabric", fabric_words(fabric));
    if (fabric.component_count() > 1) {
        text += labelled_row(
            "Not joined",
            fmt::format("{} parts with no cable between them; the rows below are for the pairs within each",
                        fabric.component_count()));
    }
    if (const std::string slow = slow_cable_words(fabric); !slow.empty()) text += labelled_row("Rates", slow);
    if (!verdict.unaddressed.empty()) {
        text += labelled_row("Without a LID",
                             fmt::format("{}, first {}", counted(verdict.unaddressed.size(), "port"),
                                         endpoint_name(fabric, verdict.unaddressed.front())));
    }
    if (!knows_every_route) text += "  The rows below are for the static ports alone.\n";
    text += labelled_row("Host traffic", traffic_words(verdict.hosts));
    if (assessment.has_path_sls) {
        text += labelled_row("  on granted SLs",
                             fmt::format("{} ({} on {})", loop_words(assessment.granted.hosts),
                                         counted(assessment.granted.sl_count, "SL"),
                                         counted(assessment.granted.vl_count, "VL")));
    }
    if (assessment.has_sl2vl || assessment.has_path_sls) {
        text += labelled_row(fmt::format("  on SL {} alone", raw(assessment.fixed_sl)),
                             loop_words(assessment.fixed.hosts));
    }
    text += labelled_row("Management traffic", traffic_words(verdict.management));
    if (assessment.multicast_groups == 0) return text + labelled_row("Multicast", "no tables given");
    return text + labelled_row("Multicast",
                               fmt::format("{}, {} broken", counted(assessment.multicast_groups, "group"),
                                           count_text(verdict.hosts.broken_groups)));
}

std::string peak_rows(const Fabric& fabric, std::string_view label, double peak, double bound,
                      ChannelId busiest, const Assessment& assessment) {
    if (busiest == kNone) return labelled_row(label, "none: no host traffic passes between switches");
    std::string against = against_bound_words(peak, bound);
    if (!assessment.demand.bottlenecks.empty())
        against = fmt::format("where a bottleneck sets the lower bound of {}", count_text(bound));
    if (assessment.has_groups)
        against =
            fmt::format("spread by adaptive routing; static routes need at least {}", count_text(bound));
    return labelled_row(label, fmt::format("{}, {}", counted(peak, "host pair"), against)) +
           labelled_row("", fmt::format("at {}, {}", port_name(fabric, busiest),
                                        fabric.cable_of(busiest).rate.name()));
}

std::string hop_rows(const Metrics& metrics) {
    std::string text = labelled_row("Switch hops", fmt::format("{:.2f} on average, {:.3f} times the shortest",
                                                               metrics.mean_hops, metrics.stretch));
    double all = 0;
    for (const double pairs : metrics.pairs_by_hops) all += pairs;
    for (std::size_t hops = 0; hops < metrics.pairs_by_hops.size(); ++hops) {
        const double pairs = metrics.pairs_by_hops[hops];
        if (pairs == 0) continue;
        text += labelled_row("", fmt::format("{:>2}: {:>{}} pairs {:5.1f}%", hops, count_text(pairs),
                                             count_text(all).size(), 100 * pairs / all));
    }
    return text;
}

std::string quality_rows(const Fabric& fabric, const Assessment& assessment) {
    const Metrics& metrics = assessment.metrics;
    std::string text;
    if (assessment.verdict.hosts.lost_pairs > 0)
        text += "  These figures cover only the routes that arrive.\n";
    text += peak_rows(fabric, "Peak load", assessment.verdict.peak_load, metrics.load_bound, metrics.busiest,
                      assessment);
    if (metrics.busiest == kNone) return text;
    if (metrics.mixed_speeds) {
        text += peak_rows(fabric, "  scaled by speed", metrics.peak_load_by_speed,
                          metrics.load_bound_by_speed, metrics.busiest_by_speed, assessment);
    }
    if (assessment.has_groups && !assessment.demand.rows().empty())
        text += labelled_row("", "on the static ports alone:");
    for (const auto& [label, words] : assessment.demand.rows()) text += labelled_row(label, words);
    if (const std::vector<CableId>& shared = assessment.demand.shared_cables; !shared.empty())
        text += labelled_row(
            "", fmt::format("the first is from {}; --json lists all", cable_name(fabric, shared.front())));
    text +=
        labelled_row("Bisection bandwidth", fmt::format("{:.3f} of line rate", metrics.bisection_bandwidth));
    text += labelled_row("Shift bandwidth",
                         fmt::format("{:.3f} of line rate, at most {} on a channel", metrics.shift_bandwidth,
                                     counted(metrics.shift_worst, "flow")));
    text += labelled_row("Lanes", fmt::format("{}{}; destinations per lane: {:.1f} on average, {} at most",
                                              counted(assessment.verdict.vl_count, "VL"),
                                              assessment.has_sl2vl ? "" : " (no SL2VL tables)",
                                              assessment.granted.mean_destinations_per_vl,
                                              count_text(assessment.granted.most_destinations_per_vl)));
    return text + hop_rows(metrics);
}

// The findings on management traffic, less those that host traffic has shown already.
TrafficVerdict beyond_host_traffic(const Verdict& verdict) {
    TrafficVerdict rest = verdict.management;
    for (const std::string& told : verdict.hosts.problems) std::erase(rest.problems, told);
    if (!verdict.hosts.credit_loop.empty()) rest.credit_loop.clear();
    return rest;
}

std::string finding_lines(const Fabric& fabric, std::string_view kind, const TrafficVerdict& traffic) {
    std::string text;
    if (!traffic.problems.empty()) {
        text +=
            fmt::format("\nFirst problems in {} traffic:\n  {}\n", kind, fmt::join(traffic.problems, "\n  "));
    }
    if (!traffic.credit_loop.empty()) {
        text += fmt::format(
            "\nCredit loop in {} traffic; each lane waits for the next, and the last for the first:\n{}",
            kind, credit_loop_lines(fabric, traffic.credit_loop));
    }
    return text;
}

}  // namespace

std::string labelled_row(std::string_view label, const std::string& text) {
    return fmt::format("  {:<22}{}\n", label, text);
}

std::size_t all_host_count(const Fabric& fabric) {
    return fabric.hosts().size() + fabric.switchless_host_count();
}

std::size_t switch_cable_count(const Fabric& fabric) {
    const auto joins = [](const Channel& channel) { return channel.joins_switches(); };
    return std::count_if(fabric.channels().begin(), fabric.channels().end(), joins) / 2;
}

std::string fabric_words(const Fabric& fabric) {
    return fmt::format("{}, {}, {} between switches", counted(all_host_count(fabric), "host"),
                       counted(fabric.switches().size(), "switch", "switches"),
                       counted(switch_cable_count(fabric), "cable"));
}

std::string slow_cable_words(const Fabric& fabric) {
    const std::vector<SlowCable> slow = find_slow_cables(fabric);
    if (slow.empty()) return "";
    const ChannelId worst = slow.front().channel;
    return fmt::format("{}{} {} runs at {}, not {}", counted(slow.size(), "slow cable"),
                       slow.size() > 1 ? "; the worst," : ":",
                       cable_name(fabric, fabric.channels()[worst].cable), fabric.cable_of(worst).rate.name(),
                       slow.front().usual.name());
}

std::string judgement_text(const Judgement& judgement) {
    return fmt::format("{}\n", fmt::join(judgement.lines(), "\n"));
}

std::string credit_loop_lines(const Fabric& fabric, const CreditLoop& loop) {
    std::string text;
    for (const ChannelVl& channel_vl : loop)
        text += fmt::format("  {} VL{}\n", port_name(fabric, channel_vl.channel), raw(channel_vl.vl));
    return text;
}

std::string verdict_text(const Fabric& fabric, const Assessment& assessment, const Judgement& judgement) {
    const Verdict& verdict = assessment.verdict;
    return fmt::format("{}\n{}{}{}\n{}", judgement_text(judgement),
                       safety_rows(fabric, assessment, judgement.knows_every_route),
                       finding_lines(fabric, "host", verdict.hosts),
                       finding_lines(fabric, "management", beyond_host_traffic(verdict)),
                       judgement.knows_every_route
                           ? quality_rows(fabric, assessment)
                           : "  No figures of load or bandwidth, as the routes are not known.\n");
}

}  // namespace ibweave

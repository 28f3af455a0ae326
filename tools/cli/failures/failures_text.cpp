#include <fmt/format.h>

#include <cmath>

#include "cabling/parts.h"
#include "tools/cli/common/verdict_output.h"
#include "tools/cli/failures/failures_output.h"

namespace ibweave {
namespace {

using failures::Twins;

std::string whole_load(double load) {
    return count_text(std::round(load));
}

std::string loss_line(std::string_view hosts, std::string_view peak, std::string_view change,
                      std::string_view source, std::string_view part) {
    return fmt::format("  {:>7}  {:>12}  {:>6}  {:<8}  {}\n", hosts, peak, change, source, part);
}

std::string change_words(double peak, double intact_peak) {
    return intact_peak > 0 ? fmt::format("{:+}%", std::lround(100 * (peak / intact_peak - 1))) : "";
}

std::string aftermath_figure(const failures::Aftermath& aftermath) {
    return aftermath.refusal.empty() ? whole_load(aftermath.peak.by_speed) : "refused";
}

// "and 35 twins: 3 rerouted (612 to 630), 32 not"
std::string twins_words(const Twins& group) {
    const std::size_t twins = group.members.size() - 1, rerouted = group.rerouted_count();
    const std::string words = "and " + counted(twins, "twin");
    if (rerouted < 2) return words + ", not rerouted";
    const auto figure = [&](std::size_t member) {
        return aftermath_figure(group.members[member].aftermath.value_or(failures::Aftermath{}));
    };
    const std::string best = figure(rerouted - 1), worst = figure(1);
    return fmt::format("{}, {} rerouted: {}", words, rerouted > twins ? "all" : count_text(rerouted - 1),
                       best == worst ? best : best + " to " + worst);
}

std::string group_lines(const Fabric& fabric, const Twins& group, const failures::PeakLoad& intact) {
    const auto& [loss, aftermath] = group.worst();
    const bool has_peak = aftermath && aftermath->refusal.empty();
    std::string lines =
        loss_line(count_text(group.hosts_cut_off),
                  aftermath ? aftermath_figure(*aftermath) : ">= " + count_text(std::floor(group.load_bound)),
                  has_peak ? change_words(aftermath->peak.by_speed, intact.by_speed) : "",
                  aftermath ? source_word(*aftermath) : "bound",
                  loss.is_switch() ? cabling::node_words(fabric.switch_node(loss.at))
                                   : cabling::cable_words(fabric.plan(), loss.cable));
    if (aftermath && !has_peak) lines += loss_line("", "", "", "", aftermath->refusal);
    if (has_peak && intact.rest > 0)
        lines += loss_line("", whole_load(aftermath->peak.rest),
                           change_words(aftermath->peak.rest, intact.rest), "", "among the rest");
    if (group.members.size() > 1) lines += loss_line("", "", "", "", twins_words(group));
    return lines;
}

std::string loss_table(const failures::Rerouter& rerouter, const std::vector<Twins>& ranking,
                       bool of_switches, bool cuts_off, std::size_t top) {
    std::string rows;
    std::size_t groups = 0, parts = 0, unshown = 0;
    for (const Twins& group : ranking) {
        if (group.worst().loss.is_switch() != of_switches || (group.hosts_cut_off > 0) != cuts_off) continue;
        parts += group.members.size();
        if (++groups > top) {
            unshown += group.members.size();
        } else {
            rows += group_lines(rerouter.intact().fabric, group, rerouter.intact_peak());
        }
    }
    if (parts == 0) return "";
    if (!rows.empty()) rows.insert(0, loss_line("Cut off", "Peak load", "Change", "From", "Part"));
    if (unshown > 0) rows += fmt::format("  and {} more; --top shows them\n", count_text(unshown));
    return fmt::format("\n{} whose loss cuts off {}:\n{}",
                       of_switches ? counted(parts, "switch", "switches") : counted(parts, "cable"),
                       cuts_off ? "hosts" : "no host", rows);
}

std::string sources_text(const std::vector<Twins>& ranking) {
    std::size_t rerouted = 0, quick = 0, twins = 0, bounded = 0;
    for (const Twins& group : ranking) {
        rerouted += group.rerouted_count();
        for (const failures::Casualty& each : group.members)
            quick += each.aftermath && each.aftermath->is_estimate();
        (group.worst().aftermath ? twins : bounded) += group.members.size() - group.rerouted_count();
    }
    std::string text = fmt::format("Hosts cut off are exact. {} of {} rerouted.\n", count_text(rerouted),
                                   counted(rerouted + twins + bounded, "loss was", "losses were"));
    if (quick > 0) {
        text += fmt::format("{} from a quick repair; --reroutes and --all take the plugin's whole way.\n",
                            counted(quick, "is an estimate", "are estimates"));
    }
    if (twins > 0) {
        text +=
            fmt::format("{} of a twin, whose loss leaves the same graph; a reroute may still give another.\n",
                        counted(twins, "has the figure", "have the figure"));
    }
    if (bounded > 0) {
        text +=
            fmt::format("{} only a lower bound, and may belong higher up; raise --reroutes, or give --all.\n",
                        counted(bounded, "has", "have"));
    }
    return text;
}

}  // namespace

std::string failures_text(const failures::Rerouter& rerouter, const std::vector<Twins>& ranking,
                          std::size_t top) {
    const RoutedFabric& intact = rerouter.intact();
    const failures::PeakLoad peak = rerouter.intact_peak();
    std::string text = fmt::format(
        "Fabric: {}; {}.\nPeak load with nothing lost, under {}: {} host pairs{}.\n",
        fabric_words(intact.fabric), intact.routing.topology_words(), intact.engine.name,
        whole_load(peak.by_speed), peak.by_speed == peak.pairs ? "" : ", scaled by speed like all below");
    if (!rerouter.bottlenecks().empty())
        text += fmt::format("That is set by {}. Among the rest it is {}.\n",
                            fmt::join(rerouter.bottlenecks(), ", and by "), whole_load(peak.rest));
    if (intact.fabric.component_count() > 1) {
        text += fmt::format("The fabric is already in {} parts. Hosts are cut off from their own part.\n",
                            intact.fabric.component_count());
    }
    for (const bool cuts_off : {true, false}) {
        for (const bool of_switches : {true, false})
            text += loss_table(rerouter, ranking, of_switches, cuts_off, top);
    }
    return text + "\nA cable to a host cuts off that one port, and is not listed.\n" + sources_text(ranking);
}

}  // namespace ibweave

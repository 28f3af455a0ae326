#include "report/summary.h"

#include <fmt/format.h>

#include <functional>

#include "base/counts.h"
#include "base/first_few.h"
#include "fabric/names.h"

namespace ibweave::report {
namespace {

// Names the first of the items.
template <class Items, class Name>
std::string first_of(const Items& items, const Name& name) {
    return (items.size() > 1 ? ", first " : ": ") + name(items.front());
}

}  // namespace

std::vector<std::string> verdict_lines(const Survey& survey) {
    if (survey.judgement) return survey.judgement->lines();
    return {"Cabling only: no tables were given, so no route was checked."};
}

std::string outline_words(const Survey& survey) {
    const Fabric& fabric = *survey.fabric;
    const std::string hosts = counted(fabric.hosts().size() + fabric.switchless_host_count(), "host");
    if (fabric.switches().empty()) return hosts + ", no switch";
    return fmt::format("{}, {}; {} (inferred)", hosts,
                       counted(fabric.switches().size(), "switch", "switches"),
                       survey.inspection.shape.summary);
}

std::string example_of(const Finding& finding) {
    constexpr std::size_t kMostLines = 2;
    if (finding.faults.empty()) return "";
    return first_of(finding.faults, [&](const Finding::Lines& lines) {
        return first_few(lines, kMostLines, std::identity(), {"; ", ", "});
    });
}

std::vector<std::string> summary_lines(const Survey& survey) {
    std::vector<std::string> lines = verdict_lines(survey);
    lines.push_back(fmt::format("{}: {}.", survey.source, outline_words(survey)));
    for (const Finding& finding : survey.findings()) {
        if (finding.topic != Topic::Routes) lines.push_back(finding.title + example_of(finding) + ".");
    }
    if (survey.partitions) lines.push_back(fmt::format("Partitions: {}.", survey.partitions->summary()));
    if (survey.counters && !survey.counters->has_findings())
        lines.push_back(fmt::format("Counters: {}.", survey.counters->headline()));
    return lines;
}

std::vector<std::string> change_lines(const Survey& before, const Survey& after, const TablesDiff& diff) {
    std::vector<std::string> lines;
    const auto add = [&](const FabricPlan& plan, const std::vector<NodeId>& nodes,
                         const std::vector<CableId>& cables, std::string_view what) {
        const auto node = [&](NodeId id) { return node_name(plan.nodes[id]); };
        const auto cable = [&](CableId id) { return cable_words(plan, id); };
        if (!nodes.empty())
            lines.push_back(
                fmt::format("{} {}{}.", counted(nodes.size(), "node"), what, first_of(nodes, node)));
        if (!cables.empty())
            lines.push_back(
                fmt::format("{} {}{}.", counted(cables.size(), "cable"), what, first_of(cables, cable)));
    };
    add(before.fabric->plan(), diff.fabric.nodes_lost, diff.fabric.cables_lost, "lost");
    add(after.fabric->plan(), diff.fabric.nodes_gained, diff.fabric.cables_gained, "gained");
    if (diff.groups_changed > 0)
        lines.push_back(counted(diff.groups_changed, "entry has", "entries have") +
                        " another choice of adaptive ports.");
    if (diff.pkey_tables_changed > 0)
        lines.push_back(counted(diff.pkey_tables_changed, "host has", "hosts have") + " other P_Keys.");
    lines.push_back(fmt::format(
        "{} of {} changed. Of {}, {} rerouted, {} lost and {} restored.", count_text(diff.changed.entries),
        counted(diff.entries_compared, "entry", "entries"), counted(diff.host_pairs_compared, "host pair"),
        count_text(diff.host_pairs_on_other_cables()), count_text(diff.host_pairs_lost),
        count_text(diff.host_pairs_restored)));
    return lines;
}

}  // namespace ibweave::report

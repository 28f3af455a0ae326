#include "report/findings.h"

#include <fmt/format.h>

#include <functional>

#include "base/counts.h"
#include "fabric/names.h"

namespace ibweave::report {
namespace {

using Kind = Finding::Kind;

// Names the first of the items.
template <class Items, class Name>
std::string example_of(const Items& items, const Name& name) {
    return (items.size() > 1 ? ", first " : ": ") + name(items.front());
}

class FindingList {
public:
    // `name` words the first item, where one is worth naming at the top.
    template <class Items, class Name>
    void add(Kind kind, const Items& items, std::string_view one, std::string_view many, const Name& name) {
        add(kind, items.size(), one, many);
        if (!items.empty()) findings.back().example = example_of(items, name);
    }

    void add(Kind kind, std::size_t count, std::string_view one, std::string_view many) {
        if (count > 0) findings.push_back({kind, counted(count, one, many), ""});
    }

    std::vector<Finding> findings;
};

// With a port at which to look for it.
std::string absent_node_words(const Expectation& expected, NodeId node) {
    std::vector<CableEnd> far_ends;
    for (const CableId id : expected.cables_of_absent_nodes) {
        const Cable& cable = expected.plan.cables[id];
        if (cable.a.node == node || cable.b.node == node)
            far_ends.push_back(cable.a.node == node ? cable.b : cable.a);
    }
    std::string words = cabling::node_words(expected.plan.nodes[node]);
    if (!far_ends.empty())
        words += ", which belongs on " + cabling::end_words(expected.plan, far_ends.front());
    if (far_ends.size() > 1) words += " and " + counted(far_ends.size() - 1, "more port");
    return words;
}

void add_departures(const Expectation& expected, const FabricPlan& present, FindingList& list) {
    const FabricPlan& plan = expected.plan;
    const auto node = [&](NodeId id) { return absent_node_words(expected, id); };
    const auto cable = [&](CableId id) { return cable_words(plan, id); };
    list.add(Kind::AbsentSwitches, expected.absent_switches, "expected switch is absent",
             "expected switches are absent", node);
    list.add(Kind::AbsentHosts, expected.absent_hosts, "expected host is absent", "expected hosts are absent",
             node);
    list.add(Kind::AbsentCables, expected.absent_cables, "expected cable is absent",
             "expected cables are absent", cable);
    list.add(Kind::SwappedCables, expected.swaps, "pair of cables is swapped", "pairs of cables are swapped",
             [&](const cabling::Swap& swap) {
                 return move_words(present, swap[0]) + "; " + move_words(present, swap[1]);
             });
    list.add(Kind::SlowedCables, expected.slowed_cables.size(), "cable is slower than expected",
             "cables are slower than expected");
    list.add(Kind::MovedCables, expected.moved_cables.size(), "cable is on other ports than expected",
             "cables are on other ports than expected");
    list.add(Kind::ExtraNodes, expected.extra_nodes.size(), "node was not expected",
             "nodes were not expected");
    list.add(Kind::ExtraCables, expected.extra_cables.size(), "cable was not expected",
             "cables were not expected");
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
                       counted(fabric.switches().size(), "switch", "switches"), survey.shape.summary);
}

std::vector<Finding> cabling_findings(const Survey& survey) {
    const Fabric& fabric = *survey.fabric;
    FindingList list;
    if (fabric.component_count() > 1)
        list.add(Kind::Parts, fabric.component_count(), "part", "parts with no cable between them");
    if (survey.expectation) add_departures(*survey.expectation, fabric.plan(), list);
    list.add(Kind::Inactive, survey.inactive_cables.size(), "link is not Active", "links are not Active");
    list.add(Kind::Slow, survey.slow_cables, "slow cable", "slow cables", [&](const SlowCable& slow) {
        return fmt::format("{}, at {}", cable_words(fabric.plan(), fabric.channels()[slow.channel].cable),
                           rate_words(fabric.cable_of(slow.channel).rate));
    });
    list.add(Kind::Unhealthy, survey.unhealthy_cables.size(), "unhealthy cable", "unhealthy cables");
    list.add(Kind::Hints, survey.hints, "hint on the cabling", "hints on the cabling", std::identity{});
    list.add(Kind::Missing, survey.missing_cable_count(), "missing cable (inferred)",
             "missing cables (inferred)");
    list.add(Kind::Surplus, survey.shape.miscabling.surplus.size(), "cable out of place (inferred)",
             "cables out of place (inferred)");
    list.add(Kind::Unrated, survey.unrated_cables.size(), "cable of unknown speed",
             "cables of unknown speed");
    return list.findings;
}

std::vector<std::string> summary_lines(const Survey& survey) {
    std::vector<std::string> lines = verdict_lines(survey);
    lines.push_back(fmt::format("{}: {}.", survey.source, outline_words(survey)));
    for (const Finding& finding : cabling_findings(survey))
        lines.push_back(finding.what + finding.example + ".");
    if (survey.counters) lines.push_back(fmt::format("Counters: {}.", survey.counters->headline()));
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
                fmt::format("{} {}{}.", counted(nodes.size(), "node"), what, example_of(nodes, node)));
        if (!cables.empty())
            lines.push_back(
                fmt::format("{} {}{}.", counted(cables.size(), "cable"), what, example_of(cables, cable)));
    };
    add(before.fabric->plan(), diff.fabric.nodes_lost, diff.fabric.cables_lost, "lost");
    add(after.fabric->plan(), diff.fabric.nodes_gained, diff.fabric.cables_gained, "gained");
    lines.push_back(fmt::format(
        "{} of {} changed. Of {}, {} rerouted, {} lost and {} restored.", count_text(diff.changed.entries),
        counted(diff.entries_compared, "entry", "entries"), counted(diff.host_pairs_compared, "host pair"),
        count_text(diff.host_pairs_on_other_cables()), count_text(diff.host_pairs_lost),
        count_text(diff.host_pairs_restored)));
    return lines;
}

}  // namespace ibweave::report

// The report's lists of faulty cables: one table for each finding.
#include <set>

#include "base/counts.h"
#include "cabling/faults.h"
#include "fabric/names.h"
#include "report/arrangement.h"
#include "report/layout/layout.h"
#include "report/markup.h"
#include "report/page/page_parts.h"

namespace ibweave::report {
namespace {

std::string parts_table(const Side& side) {
    struct Part {
        NodeId first = kNone;
        unsigned switches = 0, hosts = 0;
    };
    const Fabric& fabric = *side.survey.fabric;
    std::vector<Part> parts(fabric.component_count());
    for (const SwitchId id : switches_by_name(fabric)) {
        const Switch& at = fabric.switches()[id];
        Part& part = parts[at.component];
        if (part.switches++ == 0) part.first = at.node;
        part.hosts += at.host_count;
    }
    return html_table(
        {{"The part with"}, {"Switches", Column::Kind::Number}, {"Hosts", Column::Kind::Number}},
        rows_of(parts, [&](const Part& part) {
            return Row{node_cell(side, part.first), count_text(part.switches), count_text(part.hosts)};
        }));
}

// The cable as it was expected, with links to the ends that are present.
Row expected_cable_row(const Side& side, CableId id) {
    const Expectation& expected = *side.survey.inspection.expectation;
    const auto [from, to] = switch_first(expected.plan, id);
    Row row;
    for (const CableEnd end : {from, to}) {
        const Node& node = expected.plan.nodes[end.node];
        const NodeId present = expected.present[end.node];
        row.push_back(present == kNone ? node_cell(node) : node_cell(side, present));
        row.push_back(escaped(port_words(node, end.port)));
    }
    row.push_back(rate_words(expected.plan.cables[id].rate));
    return row;
}

std::string expected_cables_table(const Side& side, const std::vector<CableId>& cables) {
    return html_table(cable_columns(),
                      rows_of(cables, [&](CableId id) { return expected_cable_row(side, id); }));
}

// Their cables say where to look.
std::string absent_cables_table(const Side& side, const std::vector<NodeId>& nodes) {
    const FabricPlan& plan = side.survey.inspection.expectation->plan;
    const std::set<NodeId> wanted(nodes.begin(), nodes.end());
    std::vector<CableId> cables;
    for (const CableId id : side.survey.inspection.expectation->cables_of_absent_nodes) {
        if (wanted.contains(plan.cables[id].a.node) || wanted.contains(plan.cables[id].b.node))
            cables.push_back(id);
    }
    return expected_cables_table(side, cables);
}

std::string absent_switches_table(const Side& side) {
    const Expectation& expected = *side.survey.inspection.expectation;
    return html_table({{"Switch"}},
                      rows_of(expected.absent_switches,
                              [&](NodeId id) { return Row{node_cell(expected.plan.nodes[id])}; })) +
           note_of("These cables are absent too:") + absent_cables_table(side, expected.absent_switches);
}

std::string slowed_cables_table(const Side& side) {
    const Expectation& expected = *side.survey.inspection.expectation;
    return html_table(cable_columns({{"Expected"}}),
                      rows_of(expected.slowed_cables, [&](std::pair<CableId, CableId> ids) {
                          return with_cells(cable_row(side, ids.second),
                                            {rate_words(expected.plan.cables[ids.first].rate)});
                      }));
}

std::string moved_cables_table(const Side& side, const std::vector<cabling::Move>& moves) {
    const FabricPlan& plan = side.survey.fabric->plan();
    return html_table(cable_columns({{"Expected"}}), rows_of(moves, [&](const cabling::Move& move) {
                          return with_cells(
                              cable_row(side, move.cable),
                              {escaped(fmt::format("{} to {}", cabling::end_words(plan, move.wanted.a),
                                                   cabling::end_words(plan, move.wanted.b)))});
                      }));
}

std::string slow_cables_table(const Side& side) {
    return html_table(cable_columns({{"Usual there", Column::Kind::Word}}),
                      rows_of(side.survey.inspection.slow_cables, [&](const SlowCable& cable) {
                          return with_cells(cable_row(side, cable.channel), {rate_words(cable.usual)});
                      }));
}

std::string gaps_table(const Side& side) {
    const Fabric& fabric = *side.survey.fabric;
    std::vector<Row> rows;
    for (const Gap& gap : side.survey.inspection.gaps) {
        const std::string anchor = side.anchor(fmt::format("gap-{}", rows.size()));
        Row& row = rows.emplace_back();
        for (const GapEnd* end : {&gap.a, &gap.b}) {
            row.push_back(node_cell(side, fabric.switches()[end->at].node));
            row.push_back(link_to(anchor, escaped(likely_port_words(fabric, *end, gap.count))));
        }
        row.push_back(count_text(gap.count));
    }
    return note_of(
               "Inferred from the rest of the fabric, so a gap may be by design. The ports are those that "
               "are empty here, and that the switch's peers use for such a cable.") +
           html_table(
               {{"Between"}, {"Likely port"}, {"And"}, {"Likely port"}, {"Cables", Column::Kind::Number}},
               rows);
}

std::string shortfalls_table(const Side& side) {
    const Fabric& fabric = *side.survey.fabric;
    return html_table({{"Switch"}, {"Likely port"}, {"Cables", Column::Kind::Number}},
                      rows_of(side.survey.inspection.shortfalls, [&](const cabling::Shortfall& each) {
                          return Row{node_cell(side, fabric.switches()[each.end.at].node),
                                     escaped(likely_port_words(fabric, each.end, each.count)),
                                     count_text(each.count)};
                      }));
}

std::string swaps_table(const Side& side, const std::vector<cabling::Swap>& swaps) {
    return note_of("Each two rows are one pair.") + moved_cables_table(side, cabling::moves_of(swaps, {}));
}

// These two are empty for a kind whose words say all.
std::string departures_table(const Side& side, const Expectation& expected, FindingKind kind) {
    if (kind == FindingKind::AbsentSwitches) return absent_switches_table(side);
    if (kind == FindingKind::AbsentHosts) return absent_cables_table(side, expected.absent_hosts);
    if (kind == FindingKind::AbsentCables) return expected_cables_table(side, expected.absent_cables);
    if (kind == FindingKind::SlowedCables) return slowed_cables_table(side);
    if (kind == FindingKind::SwappedCables) return swaps_table(side, expected.swaps);
    if (kind == FindingKind::MovedCables) return moved_cables_table(side, expected.moved_cables);
    if (kind == FindingKind::ExtraCables) return cables_table(side, expected.extra_cables);
    if (kind != FindingKind::StraySwitches && kind != FindingKind::ExtraHosts) return "";
    std::vector<NodeId> nodes = expected.extra_nodes;
    std::erase_if(nodes, [&](NodeId id) {
        return (switch_of(*side.survey.fabric, id) == kNone) == (kind == FindingKind::StraySwitches);
    });
    return nodes_table(side, nodes);
}

std::string cabling_table(const Side& side, FindingKind kind) {
    const cabling::Inspection& found = side.survey.inspection;
    if (kind == FindingKind::SlowCables) return slow_cables_table(side);
    if (kind == FindingKind::InactiveCables) {
        return note_of("They are up, but carry no data until a subnet manager activates them.") +
               cables_table(side, found.inactive_cables);
    }
    if (found.expectation) return departures_table(side, *found.expectation, kind);
    if (kind == FindingKind::UnjoinedParts) return parts_table(side);
    if (kind == FindingKind::SwappedCables) return swaps_table(side, found.swaps);
    if (kind == FindingKind::MovedCables) return moved_cables_table(side, found.moves);
    if (kind == FindingKind::SuspectCables) return cables_table(side, found.suspects);
    if (kind == FindingKind::MissingCables) return gaps_table(side);
    if (kind == FindingKind::MissingUplinks) return shortfalls_table(side);
    if (kind == FindingKind::StraySwitches) return nodes_table(side, found.stray_switches);
    if (kind == FindingKind::LoopedCables) return cables_table(side, found.looped_cables);
    if (kind != FindingKind::UnexpectedCables) return "";
    return note_of("The inferred shape has no place for them, which may be by design.") +
           cables_table(side, found.surplus);
}

}  // namespace

std::string finding_anchor(const Side& side, const Finding& finding) {
    return finding.topic == Topic::Change ? "changes" : side.anchor(key_of(finding.kind));
}

std::string finding_section(const Side& side, const Finding& finding, std::string table) {
    const auto row_of = [](const Finding::Lines& lines) {
        return Row{escaped(fmt::to_string(fmt::join(lines, "; ")))};
    };
    if (table.empty()) table = html_table({{""}}, rows_of(finding.faults, row_of));
    return titled(finding_anchor(side, finding), escaped(finding.title), table);
}

std::string cabling_tables(const Side& side) {
    const Survey& survey = side.survey;
    std::string out;
    for (const Finding& finding : side.findings) {
        if (finding.topic == Topic::Cabling)
            out += finding_section(side, finding, cabling_table(side, finding.kind));
    }
    if (survey.counters && survey.counters->has_bad_cables()) {
        out += fmt::format("<p>{} {} show cables with errors.</p>\n",
                           out.empty() ? "No cable is missing, misplaced or slow, but the" : "Besides, the",
                           link_to(side.anchor("counters"), "counters"));
    }
    if (out.empty()) out = "<p>No cable was found to be missing, misplaced or slow.</p>\n";
    if (survey.inspection.expectation)
        out += note_of("Compared with " + escaped(survey.inspection.expectation->source) + ".");
    for (const std::string& caveat : cabling::caveats(*survey.fabric, survey.inspection))
        out += note_of(escaped(caveat));
    return out;
}

}  // namespace ibweave::report

// The report's lists of faulty cables: one table for each finding.
#include <set>

#include "base/counts.h"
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
    const Expectation& expected = *side.survey.expectation;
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
    const FabricPlan& plan = side.survey.expectation->plan;
    const std::set<NodeId> wanted(nodes.begin(), nodes.end());
    std::vector<CableId> cables;
    for (const CableId id : side.survey.expectation->cables_of_absent_nodes) {
        if (wanted.contains(plan.cables[id].a.node) || wanted.contains(plan.cables[id].b.node))
            cables.push_back(id);
    }
    return expected_cables_table(side, cables);
}

std::string absent_switches_table(const Side& side) {
    const Expectation& expected = *side.survey.expectation;
    return html_table({{"Switch"}},
                      rows_of(expected.absent_switches,
                              [&](NodeId id) { return Row{node_cell(expected.plan.nodes[id])}; })) +
           note_of("These cables are absent too:") + absent_cables_table(side, expected.absent_switches);
}

std::string slowed_cables_table(const Side& side) {
    const Expectation& expected = *side.survey.expectation;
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
                              {escaped(fmt::format("{} to {}", cable_end_name(plan, move.wanted.a),
                                                   cable_end_name(plan, move.wanted.b)))});
                      }));
}

std::string slow_cables_table(const Side& side) {
    return html_table(cable_columns({{"Usual there", Column::Kind::Word}}),
                      rows_of(side.survey.slow_cables, [&](const SlowCable& cable) {
                          return with_cells(cable_row(side, cable.channel), {rate_words(cable.usual)});
                      }));
}

std::string gaps_table(const Side& side) {
    const Fabric& fabric = *side.survey.fabric;
    std::vector<Row> rows;
    for (const Gap& gap : side.survey.gaps) {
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

std::string finding_table(const Side& side, Finding::Kind kind) {
    const Survey& survey = side.survey;
    const std::optional<Expectation>& expected = survey.expectation;
    switch (kind) {
        case Finding::Kind::Parts:
            return parts_table(side);
        case Finding::Kind::AbsentSwitches:
            return absent_switches_table(side);
        case Finding::Kind::AbsentHosts:
            return absent_cables_table(side, expected->absent_hosts);
        case Finding::Kind::AbsentCables:
            return expected_cables_table(side, expected->absent_cables);
        case Finding::Kind::SlowedCables:
            return slowed_cables_table(side);
        case Finding::Kind::SwappedCables:
            return note_of("Each two rows are one pair.") +
                   moved_cables_table(side, cabling::moves_of(expected->swaps, {}));
        case Finding::Kind::MovedCables:
            return moved_cables_table(side, expected->moved_cables);
        case Finding::Kind::ExtraNodes:
            return nodes_table(side, expected->extra_nodes);
        case Finding::Kind::ExtraCables:
            return cables_table(side, expected->extra_cables);
        case Finding::Kind::Inactive:
            return note_of("They are up, but carry no data until a subnet manager activates them.") +
                   cables_table(side, survey.inactive_cables);
        case Finding::Kind::Slow:
            return slow_cables_table(side);
        case Finding::Kind::Unhealthy:
            return cables_table(side, survey.unhealthy_cables);
        case Finding::Kind::Hints:
            return html_table(
                {{""}}, rows_of(survey.hints, [](const std::string& hint) { return Row{escaped(hint)}; }));
        case Finding::Kind::Missing:
            return gaps_table(side);
        case Finding::Kind::Surplus:
            return note_of("The inferred shape has no place for them, which may be by design.") +
                   cables_table(side, survey.shape.miscabling.surplus);
        case Finding::Kind::Unrated:
            return note_of("The capture does not name their speed. Loads count it as NDR.") +
                   cables_table(side, survey.unrated_cables);
    }
    return "";
}

}  // namespace

std::string finding_anchor(const Side& side, Finding::Kind kind) {
    return side.anchor(fmt::format("finding-{}", raw(kind)));
}

std::string cabling_tables(const Side& side) {
    const Survey& survey = side.survey;
    std::string out;
    for (const Finding& finding : cabling_findings(survey))
        out += titled(finding_anchor(side, finding.kind), finding.what, finding_table(side, finding.kind));
    if (out.empty()) out = "<p>No fault was found in the cables.</p>\n";
    if (survey.expectation)
        return out + note_of("Compared with " + escaped(survey.expectation->source) + ".");
    return out +
           note_of(fmt::format(
               "{} To find them, give an earlier capture or a cabling plan with <code>--expected</code>.",
               has_structure(survey.shape) ? "Switches and hosts that are down leave no trace in a capture."
                                           : "The shape is not a known one, so cables, switches and hosts "
                                             "that are down leave no trace."));
}

}  // namespace ibweave::report

#include "report/export/dot.h"

#include <set>

#include "base/counts.h"
#include "fabric/names.h"
#include "report/arrangement.h"
#include "report/layout/layout.h"
#include "report/markup.h"
#include "report/summary.h"

namespace ibweave::report {
namespace {

// Wide enough for a name where the report has a small square.
constexpr double kPointsPerSwitch = 70;

// Graphviz reads HTML's entities in a label, and gives a backslash meanings of its own.
std::string dot_text(std::string_view text) {
    std::string out;
    for (const char letter : escaped(text)) out.append(letter == '\\' ? 2 : 1, letter);
    return out;
}

std::string dot_id(const Node& node) {
    return fmt::format("\"{}\"", guid_text(node.guid));
}

void write_dot_switches(std::string& out, const Survey& survey) {
    const Fabric& fabric = *survey.fabric;
    const Layout layout = lay_out(fabric, survey.inspection.shape);
    double smallest = kLargestSwitch;
    for (const Place& place : layout.places) smallest = std::min(smallest, place.size);
    const double scale = kPointsPerSwitch / smallest;
    std::vector<std::string> ranks(top_level(survey.inspection.shape) + 1);
    for (const SwitchId id : switches_by_name(fabric)) {
        const Node& node = fabric.switch_node(id);
        const unsigned hosts = fabric.switches()[id].host_count;
        append(out, "  {} [label=\"{}{}\", pos=\"{:.0f},{:.0f}\"];\n", dot_id(node),
               dot_text(node.description.empty() ? guid_text(node.guid) : node.description),
               hosts > 0 ? "\\n" + counted(hosts, "host") : "", layout.places[id].at.x * scale,
               -layout.places[id].at.y * scale);
        ranks[survey.inspection.shape.level[id]] += " " + dot_id(node);
    }
    if (survey.inspection.shape.kind != ShapeKind::FatTree) return;
    for (const std::string& rank : ranks) append(out, "  {{ rank=same;{} }}\n", rank);
}

// `ports` are in words, by end.
struct DotEdge {
    SwitchId a = kNone, b = kNone;
    std::string ports_a{}, ports_b{};
    std::string look{};
    bool is_faulty = false;
};

// The upper switch comes first, so that `dot` puts it on top. Ports at every edge would hide the drawing, so
// a sound one has them in its tooltip alone.
void write_dot_edge(std::string& out, const Survey& survey, DotEdge edge) {
    if (survey.inspection.shape.level[edge.a] < survey.inspection.shape.level[edge.b]) {
        std::swap(edge.a, edge.b);
        std::swap(edge.ports_a, edge.ports_b);
    }
    const Node &a = survey.fabric->switch_node(edge.a), &b = survey.fabric->switch_node(edge.b);
    if (edge.is_faulty)
        append(edge.look, R"(, taillabel="{}", headlabel="{}")", dot_text(edge.ports_a),
               dot_text(edge.ports_b));
    append(out, "  {} -- {} [{}, tooltip=\"{}\"];\n", dot_id(a), dot_id(b), edge.look,
           dot_text(fmt::format("{} {} to {} {}", a.description, edge.ports_a, b.description, edge.ports_b)));
}

DotEdge trunk_edge(const Fabric& fabric, const Trunk& trunk) {
    DotEdge edge{.a = trunk.a, .b = trunk.b, .look = fmt::format("cables={}", trunk.channels.size())};
    if (trunk.channels.size() > 1) append(edge.look, ", label=\"{}\"", trunk.channels.size());
    for (const ChannelId id : trunk.channels) {
        const std::string comma = id == trunk.channels.front() ? "" : ", ";
        edge.ports_a += comma + port_words(fabric.switch_node(trunk.a), fabric.channels()[id].port);
        edge.ports_b += comma + port_words(fabric.switch_node(trunk.b), fabric.channels()[id].peer_port);
    }
    return edge;
}

// An absent node has no place in the drawing, so the caption alone tells of it.
void write_dot_absences(std::string& out, const Survey& survey) {
    const Fabric& fabric = *survey.fabric;
    const auto drawn = [&](CableEnd end) { return switch_of(fabric, end.node); };
    const auto port = [&](CableEnd end) { return port_words(fabric.plan().nodes[end.node], end.port); };
    for (const Cable& cable : survey.inspection.expectation->unmet_cables()) {
        if (drawn(cable.a) == kNone || drawn(cable.b) == kNone) continue;
        write_dot_edge(out, survey,
                       {drawn(cable.a), drawn(cable.b), port(cable.a), port(cable.b),
                        R"(cables=0, style=dashed, color="#c1121f", label="absent")", true});
    }
}

void write_dot_cables(std::string& out, const Survey& survey) {
    const Fabric& fabric = *survey.fabric;
    const auto cable_at = [&](ChannelId id) { return fabric.channels()[id].cable; };
    const auto set_of = [](const std::vector<CableId>& cables) {
        return std::set(cables.begin(), cables.end());
    };
    const std::set<CableId> slow = set_of(survey.slow_cables()), surplus = set_of(survey.misplaced_cables());
    std::set<CableId> in_loop;
    for (const ChannelVl& step : survey.verdict ? survey.verdict->hosts.credit_loop : CreditLoop{})
        in_loop.insert(cable_at(step.channel));
    for (const Trunk& trunk : find_trunks(fabric)) {
        const auto has_any_of = [&](const std::set<CableId>& cables) {
            return std::ranges::any_of(trunk.channels,
                                       [&](ChannelId id) { return cables.contains(cable_at(id)); });
        };
        DotEdge edge = trunk_edge(fabric, trunk);
        const bool loops = has_any_of(in_loop);
        edge.is_faulty = loops || has_any_of(slow) || has_any_of(surplus);
        if (has_any_of(slow)) edge.look += ", style=dotted";
        if (survey.knows_routes()) {
            const double load = survey.routing->peak_of(fabric, trunk.channels);
            append(edge.look, ", load={:.0f}, color=\"{}\"{}", load,
                   loops ? kLoopColour : kLoadBands[survey.routing->band(load)].colour,
                   loops ? ", penwidth=4" : "");
        }
        write_dot_edge(out, survey, std::move(edge));
    }
    if (survey.inspection.expectation) write_dot_absences(out, survey);
    for (const Gap& gap : survey.inspection.gaps) {
        write_dot_edge(
            out, survey,
            {gap.a.at, gap.b.at, likely_port_words(fabric, gap.a, gap.count),
             likely_port_words(fabric, gap.b, gap.count),
             fmt::format("cables=0, style=dashed, label=\"{} missing (inferred)\"", gap.count), true});
    }
}

void write_dot_hosts(std::string& out, const Fabric& fabric) {
    for (const EndpointId id : fabric.hosts()) {
        const Endpoint& host = fabric.endpoints()[id];
        const Node &node = fabric.endpoint_node(id), &at = fabric.switch_node(host.at);
        append(out,
               "  {0} [label=\"{1}\", shape=ellipse];\n  {2} -- {0} [headlabel=\"{3}\", label=\"{4}\"];\n",
               dot_id(node), dot_text(node.description), dot_id(at),
               dot_text(port_words(node, host.node_port)), dot_text(port_words(at, host.switch_port)));
    }
}

std::string dot_caption(const Survey& survey) {
    std::string caption;
    for (const std::string& line : summary_lines(survey)) caption += dot_text(line) + "\\l";
    return caption;
}

}  // namespace

std::string dot_graph(const Survey& survey, bool with_hosts) {
    std::string out = fmt::format(
        "graph fabric {{\n  label=\"{}\";\n  outputorder=edgesfirst;\n  ranksep=1.5;\n"
        "  node [shape=box, style=filled, fillcolor=white, fontname=\"sans-serif\", fontsize=10];\n"
        "  edge [fontname=\"sans-serif\", fontsize=8];\n",
        dot_caption(survey));
    write_dot_switches(out, survey);
    write_dot_cables(out, survey);
    if (with_hosts) write_dot_hosts(out, *survey.fabric);
    return out + "}\n";
}

}  // namespace ibweave::report

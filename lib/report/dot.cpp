#include "report/dot.h"

#include <set>

#include "fabric/counts.h"
#include "fabric/names.h"
#include "report/arrangement.h"
#include "report/layout.h"
#include "report/markup.h"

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
    const Layout layout = lay_out(fabric, survey.shape);
    double smallest = kLargestSwitch;
    for (const Place& place : layout.places) smallest = std::min(smallest, place.size);
    const double scale = kPointsPerSwitch / smallest;
    std::vector<std::string> ranks(top_level(survey.shape) + 1);
    for (const SwitchId id : switches_by_name(fabric)) {
        const Node& node = fabric.switch_node(id);
        const unsigned hosts = fabric.switches()[id].host_count;
        append(out, "  {} [label=\"{}{}\", pos=\"{:.0f},{:.0f}\"];\n", dot_id(node),
               dot_text(node.description.empty() ? guid_text(node.guid) : node.description),
               hosts > 0 ? "\\n" + counted(hosts, "host") : "", layout.places[id].at.x * scale,
               -layout.places[id].at.y * scale);
        ranks[survey.shape.level[id]] += " " + dot_id(node);
    }
    if (survey.shape.kind != ShapeKind::FatTree) return;
    for (const std::string& rank : ranks) append(out, "  {{ rank=same;{} }}\n", rank);
}

// The upper switch comes first, so that `dot` puts it on top.
void write_dot_edge(std::string& out, const Survey& survey, SwitchId a, SwitchId b, const std::string& look) {
    if (survey.shape.level[a] < survey.shape.level[b]) std::swap(a, b);
    append(out, "  {} -- {} [{}];\n", dot_id(survey.fabric->switch_node(a)),
           dot_id(survey.fabric->switch_node(b)), look);
}

void write_dot_cables(std::string& out, const Survey& survey) {
    const Fabric& fabric = *survey.fabric;
    std::set<ChannelId> marked_slow(survey.unhealthy_cables.begin(), survey.unhealthy_cables.end());
    for (const SlowCable& cable : survey.slow_cables) marked_slow.insert(cable.channel);
    std::set<ChannelId> in_loop;
    for (const ChannelVl& channel_vl :
         survey.routing ? survey.routing->verdict.hosts.credit_loop : CreditLoop{}) {
        in_loop.insert({channel_vl.channel, fabric.channels()[channel_vl.channel].reverse});
    }
    for (const Trunk& trunk : find_trunks(fabric)) {
        const auto has_any_of = [&](const std::set<ChannelId>& cables) {
            return std::any_of(trunk.channels.begin(), trunk.channels.end(),
                               [&](ChannelId id) { return cables.contains(id); });
        };
        std::string look = fmt::format("cables={}", trunk.channels.size());
        if (trunk.channels.size() > 1) append(look, ", label=\"{}\"", trunk.channels.size());
        if (has_any_of(marked_slow)) look += ", style=dotted";
        if (survey.routing) {
            const double load = survey.routing->peak_of(fabric, trunk.channels);
            const bool loops = has_any_of(in_loop);
            append(look, ", load={:.0f}, color=\"{}\"{}", load,
                   loops ? kLoopColour : kLoadBands[survey.routing->band(load)].colour,
                   loops ? ", penwidth=4" : "");
        }
        write_dot_edge(out, survey, trunk.a, trunk.b, look);
    }
    for (const MissingCable& gap : survey.shape.miscabling.missing) {
        write_dot_edge(out, survey, gap.a, gap.b,
                       fmt::format("cables=0, style=dashed, label=\"{} missing\"", gap.count));
    }
}

void write_dot_hosts(std::string& out, const Fabric& fabric) {
    for (const EndpointId id : fabric.hosts()) {
        const Node& node = fabric.endpoint_node(id);
        append(out, "  {} [label=\"{}\", shape=ellipse];\n  {} -- {};\n", dot_id(node),
               dot_text(node.description), dot_id(fabric.switch_node(fabric.endpoints()[id].at)),
               dot_id(node));
    }
}

}  // namespace

std::string dot_graph(const Survey& survey, bool with_hosts) {
    std::string out = fmt::format(
        "graph fabric {{\n  label=\"{}\";\n  outputorder=edgesfirst;\n  ranksep=1.5;\n"
        "  node [shape=box, style=filled, fillcolor=white, fontname=\"sans-serif\", fontsize=10];\n",
        dot_text(survey.shape.summary));
    write_dot_switches(out, survey);
    write_dot_cables(out, survey);
    if (with_hosts) write_dot_hosts(out, *survey.fabric);
    return out + "}\n";
}

}  // namespace ibweave::report

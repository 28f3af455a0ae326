#include "analysis/verify/trace.h"

#include <fmt/format.h>

#include <memory>
#include <nlohmann/json.hpp>
#include <utility>

#include "analysis/verify/judgement.h"
#include "base/error.h"
#include "fabric/names.h"
#include "formats/naming.h"
#include "tools/cli/common/command.h"
#include "tools/cli/common/inputs.h"
#include "tools/cli/common/json_parts.h"
#include "tools/cli/common/verdict_output.h"

namespace ibweave {
namespace {

struct TraceRequest {
    Inputs inputs;
    std::string source, destination;
    std::optional<unsigned> sl;
};

struct TracedRoute {
    const Fabric& fabric;
    Lid from, to;
    Trace trace;
    Verdict verdict;
    const Tables& tables;

    bool is_known() const { return !tables.unseen.hides_routes(); }
    bool arrives() const { return trace.problem.empty() && is_known(); }
    // Each completes "Not checked: ". A packet that is barred takes no route to have doubts about.
    std::vector<std::string> unchecked() const {
        const std::string doubt = doubt_on_adaptivity(fabric, tables);
        if (doubt.empty() || trace.is_barred) return {};
        return {doubt};
    }

    std::string end_text(Lid lid) const {
        return fmt::format("{} LID {}", endpoint_name(fabric, fabric.endpoint_of(lid)), raw(lid));
    }
    nlohmann::ordered_json end_json(Lid lid) const {
        nlohmann::ordered_json json = endpoint_json(fabric, fabric.endpoint_of(lid));
        json["lid"] = raw(lid);
        return json;
    }
};

// Empty unless the capture tells what is printed beside a port that the packet takes.
std::string label_words(const Node& node, std::initializer_list<std::pair<const char*, Port>> ports) {
    std::string text;
    for (const auto& [way, port] : ports) {
        if (node.port_labels.contains(port)) text += fmt::format(", {} {}", way, port_words(node, port));
    }
    return text;
}

std::string trace_headline(const TracedRoute& route) {
    const Trace& trace = route.trace;
    if (trace.is_barred) {
        const bool is_by_rules = route.tables.partition_rules &&
                                 route.tables.partitions.get() == &route.tables.partition_rules->partitions;
        return fmt::format("BARRED: {}{}.", trace.problem,
                           is_by_rules ? ", unless one runs the subnet manager" : "");
    }
    if (!trace.problem.empty()) return fmt::format("LOST: {}.", trace.problem);
    if (!route.is_known())
        return fmt::format("UNVERIFIED: {}. The packet may take other ports than those below.",
                           hidden_route_words(route.tables.unseen));
    if (!trace.choices.empty())
        return "ARRIVES, whichever adaptive ports are chosen. The static ones come first.";
    return fmt::format("ARRIVES through {}.", counted(trace.hops.size(), "switch", "switches"));
}

void print_choices(const Fabric& fabric, const std::vector<TraceChoice>& choices) {
    constexpr std::size_t kMostListed = 40;
    if (choices.empty()) return;
    fmt::print(
        "\nWith adaptive routing it may pass any of these:\n  Hop  Switch, and the ports that it may take\n");
    for (const TraceChoice& choice : std::span(choices).first(std::min(kMostListed, choices.size()))) {
        std::vector<unsigned> ports(choice.ports.size());
        std::ranges::transform(choice.ports, ports.begin(), raw<Port>);
        fmt::print("  {:>3}  {}: {}\n", choice.hop, switch_name(fabric, choice.at), fmt::join(ports, ", "));
    }
    if (choices.size() > kMostListed)
        fmt::print("  and {} more; --json lists all\n", choices.size() - kMostListed);
}

void print_trace_text(const TracedRoute& route) {
    const Fabric& fabric = route.fabric;
    const Trace& trace = route.trace;
    fmt::print("{}\n  from {}\n  to   {}\n", trace_headline(route), route.end_text(route.from),
               route.end_text(route.to));
    if (trace.is_barred) return;
    for (const std::string& thing : route.unchecked()) fmt::print("{}\n", unchecked_line(thing));
    fmt::print("\n");
    const auto row = [](const auto&... cells) {
        fmt::print("  {:>3} {:>3} {:>3} {:>3} {:>3}  {:<8} {:>9}  {}\n", cells...);
    };
    row("Hop", "In", "Out", "SL", "VL", "Rate", "Load", "Node");
    const Endpoint& source = fabric.endpoints()[fabric.endpoint_of(route.from)];
    if (source.kind != EndpointKind::Switch) {
        row(0, "-", raw(source.node_port), raw(trace.sl), raw(trace.first_vl),
            fabric.cable_of(fabric.channel_to(source)).rate.name(), "-",
            endpoint_name(fabric, fabric.endpoint_of(route.from)) +
                label_words(fabric.endpoint_node(fabric.endpoint_of(route.from)),
                            {{"out at", source.node_port}}));
    }
    unsigned number = 0;
    for (const TraceHop& hop : trace.hops) {
        const Channel& out = fabric.channels()[hop.out];
        const bool cabled = out.cable != kNone;
        row(++number, raw(hop.in), raw(out.port), raw(trace.sl), cabled ? std::to_string(raw(hop.vl)) : "-",
            cabled ? fabric.cable_of(hop.out).rate.name() : "-",
            out.joins_switches() && route.is_known() ? count_text(route.verdict.load[hop.out]) : "-",
            switch_name(fabric, out.from) +
                label_words(fabric.switch_node(out.from), {{"in at", hop.in}, {"out at", out.port}}));
    }
    print_choices(fabric, trace.choices);
    if (route.is_known())
        fmt::print("\nLoad is the host pairs that leave by the port; the fabric's peak is {}.\n",
                   count_text(route.verdict.peak_load));
}

void print_trace_json(const TracedRoute& route) {
    nlohmann::ordered_json hops = nlohmann::ordered_json::array();
    for (const TraceHop& hop : route.trace.hops) {
        const Channel& out = route.fabric.channels()[hop.out];
        nlohmann::ordered_json& json = hops.emplace_back(channel_json(route.fabric, hop.out));
        json.update({{"in_port", raw(hop.in)},
                     {"out_port", raw(out.port)},
                     {"vl", nullptr},
                     {"rate", nullptr},
                     {"load", nullptr}});
        if (out.cable != kNone)
            json.update({{"vl", raw(hop.vl)}, {"rate", route.fabric.cable_of(hop.out).rate.name()}});
        if (out.joins_switches() && route.is_known()) json["load"] = route.verdict.load[hop.out];
    }
    const auto choice_json = [&](const TraceChoice& choice) {
        nlohmann::ordered_json json = node_json(route.fabric.switch_node(choice.at));
        json.update({{"hop", choice.hop}, {"ports", json_of_each(choice.ports, raw<Port>)}});
        return json;
    };
    print_json(nlohmann::ordered_json{
        {"arrives", route.arrives()},
        {"headline", trace_headline(route)},
        {"not_checked", route.unchecked()},
        {"barred", route.trace.is_barred},
        {"problem", route.trace.problem},
        {"source", route.end_json(route.from)},
        {"destination", route.end_json(route.to)},
        {"sl", raw(route.trace.sl)},
        {"first_vl", raw(route.trace.first_vl)},
        {"hops", hops},
        {"choices", json_of_each(route.trace.choices, choice_json)},
        {"peak_load", route.is_known() ? nlohmann::ordered_json(route.verdict.peak_load) : nullptr}});
}

ExitCode run_trace(TraceRequest request) {
    if (request.source.empty()) throw Error("SRC or DST is missing; give FABRIC [TABLES] SRC DST");
    if (request.destination.empty()) {  // TABLES was left out, so the parser put each word one place early
        request.destination = std::exchange(request.source, std::exchange(request.inputs.tables, {}));
    }
    const Fabric fabric = load_fabric(request.inputs);
    const Tables tables = load_tables(request.inputs, fabric);
    const Lid from = find_lid(fabric, request.source), to = find_lid(fabric, request.destination);
    const std::optional<Sl> sl = request.sl ? std::optional(static_cast<Sl>(*request.sl)) : std::nullopt;
    const TracedRoute route{
        fabric, from, to, trace_route(fabric, tables, from, to, sl), verify(fabric, tables), tables};
    request.inputs.json ? print_trace_json(route) : print_trace_text(route);
    return route.arrives() ? ExitCode::Fine : ExitCode::Finding;
}

}  // namespace

Action define_trace(CLI::App& arguments) {
    const auto request = std::make_shared<TraceRequest>();
    add_fabric_argument(arguments, request->inputs);
    add_tables_argument(arguments, request->inputs);
    arguments.add_option("SRC", request->source, "The sender: a name or its first word, a GUID or a LID");
    arguments.add_option("DST", request->destination, "The receiver, likewise");
    arguments.add_option("--sl", request->sl, "Send on this SL, not the one that a path query would give")
        ->check(CLI::Range(0U, kSlCount - 1));
    add_partitions_option(arguments, request->inputs);
    add_json_flag(arguments, request->inputs.json);
    arguments.footer(
        "Exit codes: 0 the packet arrives, 1 it is lost or barred or its way is not known, 2 bad "
        "input.\n\nExamples:\n"
        "  ibweave trace fabric.ibnetdiscover opensm-lfts.dump node007 node112\n"
        "  ibweave trace today 0x0002c90300000071 58");
    return [request] { return run_trace(*request); };
}

}  // namespace ibweave

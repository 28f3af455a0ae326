#include "analysis/verify/trace.h"

#include <algorithm>

#include "analysis/verify/path.h"
#include "analysis/verify/sl2vl_index.h"
#include "analysis/verify/worst_ports.h"
#include "fabric/names.h"

namespace ibweave {
namespace {

std::vector<TraceChoice> choices_on_the_way(const Fabric& fabric, const Tables& tables, SwitchId first,
                                            Lid to) {
    const Endpoint& target = fabric.endpoints()[fabric.endpoint_of(to)];
    std::vector<TraceChoice> choices{{first}};
    std::vector<bool> is_met(fabric.switches().size());
    is_met[first] = true;
    for (std::size_t next = 0; next < choices.size(); ++next) {
        const SwitchId at = choices[next].at;
        const std::span<const Port> group = tables.adaptive->at(at, to);
        choices[next].ports.assign(group.begin(), group.end());
        if (at == target.at && tables.unicast.port(at, to) == target.switch_port)
            choices[next].ports.push_back(target.switch_port);
        for (const Port port : group) {
            const SwitchId far =
                raw(port) <= fabric.switches()[at].port_count ? fabric.channel(at, port).to : kNone;
            if (far == kNone || is_met[far]) continue;
            is_met[far] = true;
            choices.push_back({far, choices[next].hop + 1});
        }
    }
    if (std::ranges::none_of(choices, [](const TraceChoice& each) { return each.ports.size() > 1; }))
        return {};
    return choices;
}

std::string barring_words(const Partitions& partitions, EndpointId from, EndpointId to) {
    for (const auto& [key, membership] : partitions.of[from]) {
        if (partitions.of[to].contains(key) && key != kDefaultPKey)
            return fmt::format("both are only limited members of partition {}", pkey_text(key));
    }
    return "they share no partition in which one is a full member";
}

std::string problem_at_worst_choice(const Fabric& fabric, const Tables& tables, EndpointId from, Lid to) {
    const ForwardingTables worst = analysis::worst_ports(fabric, tables.unicast, *tables.adaptive, 0);
    const std::string problem = path_problem(fabric, worst, follow_path(fabric, worst, from, to), to);
    return problem.empty() ? problem : "at the worst choice of adaptive ports, " + problem;
}

}  // namespace

Trace trace_route(const Fabric& fabric, const Tables& tables, Lid from, Lid to, std::optional<Sl> sl) {
    const EndpointId sender = fabric.endpoint_of(from);
    const Endpoint& source = fabric.endpoints()[sender];
    Trace trace;
    trace.sl = sl ? *sl : tables.path_sl ? tables.path_sl(from, to) : Sl{0};
    if (sender == fabric.endpoint_of(to)) return trace;
    trace.is_barred = tables.partitions && !tables.partitions->may_talk(sender, fabric.endpoint_of(to));
    if (trace.is_barred) {
        trace.problem = barring_words(*tables.partitions, sender, fabric.endpoint_of(to));
        return trace;
    }
    if (tables.adaptive) trace.choices = choices_on_the_way(fabric, tables, source.at, to);

    const auto blocks = [&](Sl2VlMap sl2vl, ChannelId channel, const std::string& place) {
        if (fabric.channels()[channel].cable == kNone) return false;
        const unsigned vls = fabric.cable_of(channel).vls;
        if (raw(sl2vl.vl(trace.sl)) < vls) return false;
        trace.problem = analysis::blocked_text(place, sl2vl, trace.sl, vls);
        return true;
    };
    const Sl2VlMap injection = tables.sl2vl.injection(sender);
    trace.first_vl = injection.vl(trace.sl);
    if (blocks(injection, fabric.channel_to(source), endpoint_name(fabric, sender))) return trace;
    const PacketPath path = follow_path(fabric, tables.unicast, sender, to);
    Port in = source.switch_port;
    for (const ChannelId out : path.channels) {
        const Sl2VlMap sl2vl = tables.sl2vl.turn(in, out);
        trace.hops.push_back({in, out, sl2vl.vl(trace.sl)});
        if (blocks(sl2vl, out, port_name(fabric, out))) return trace;
        in = fabric.channels()[out].peer_port;
    }
    trace.problem = path_problem(fabric, tables.unicast, path, to);
    if (trace.problem.empty() && !trace.choices.empty())
        trace.problem = problem_at_worst_choice(fabric, tables, sender, to);
    for (const TraceChoice& from_here : trace.choices) {
        for (const Port port : from_here.ports) {
            if (!trace.problem.empty()) return trace;
            const Channel& link = fabric.channel(from_here.at, port);
            const auto there = std::ranges::find(trace.choices, link.to, &TraceChoice::at);
            const auto check_turn = [&](Port by, ChannelId out) {
                blocks(tables.sl2vl.turn(by, out), out, port_name(fabric, out));
            };
            if (from_here.hop == 1) check_turn(source.switch_port, fabric.channel_id(link.from, port));
            for (const Port onward : there == trace.choices.end() ? std::vector<Port>() : there->ports)
                check_turn(link.peer_port, fabric.channel_id(link.to, onward));
        }
    }
    return trace;
}

}  // namespace ibweave

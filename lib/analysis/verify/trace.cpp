#include "analysis/verify/trace.h"

#include "analysis/verify/path.h"
#include "analysis/verify/sl2vl_index.h"
#include "fabric/names.h"

namespace ibweave {
Trace trace_route(const Fabric& fabric, const Tables& tables, Lid from, Lid to, std::optional<Sl> sl) {
    const EndpointId sender = fabric.endpoint_of(from);
    const Endpoint& source = fabric.endpoints()[sender];
    Trace trace;
    trace.sl = sl ? *sl : tables.path_sl ? tables.path_sl(from, to) : Sl{0};
    if (sender == fabric.endpoint_of(to)) return trace;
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
    return trace;
}

}  // namespace ibweave

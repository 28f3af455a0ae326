#include "report/export/simgrid.h"

#include <algorithm>
#include <map>
#include <set>

#include "analysis/verify/trace.h"
#include "base/counts.h"
#include "base/error.h"
#include "fabric/names.h"
#include "report/export/server_names.h"
#include "report/markup.h"

namespace ibweave::report {
namespace {

// SMPI's own factors were measured on TCP over Ethernet, where acknowledgements take 5% of the way back.
// With the lazy updates of SimGrid 3.32, an all-to-all can end before its busiest link could have carried it.
constexpr std::string_view kPlatformHead = R"(<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
<config>
 <prop id="smpi/bw-factor" value="0:1"/>
 <prop id="smpi/lat-factor" value="0:1"/>
 <prop id="network/crosstraffic" value="0"/>
 <prop id="network/TCP-gamma" value="0"/>
 <prop id="network/weight-S" value="0"/>
 <prop id="network/optim" value="Full"/>
</config>
<zone id="fabric" routing="Full">
)";

// The packet simulator's defaults for a cable and a switch.
constexpr unsigned kHopNanoseconds = 125;

// A server's name, with a number if it has several adapters.
std::vector<std::string> simgrid_names(const Fabric& fabric, const std::vector<EndpointId>& hosts) {
    std::vector<std::string> names;
    std::map<std::string, unsigned> adapters, taken;
    for (const EndpointId id : hosts)
        ++adapters[names.emplace_back(host_name(fabric.endpoint_node(id).description).value_or("host"))];
    for (std::string& name : names) {
        if (adapters[name] > 1) name += fmt::format(".{}", ++taken[name]);
    }
    return names;
}

// A link is UP from its end `a`.
void add_crossing(std::string& out, const Fabric& fabric, ChannelId channel, bool is_outwards,
                  std::set<CableId>& used) {
    const Channel& port = fabric.channels()[channel];
    const bool starts_here =
        fabric.cable_of(channel).a == CableEnd{fabric.switches()[port.from].node, port.port};
    append(out, R"(<link_ctn id="c{}" direction="{}"/>)", unsigned{port.cable},
           starts_here == is_outwards ? "UP" : "DOWN");
    used.insert(port.cable);
}

}  // namespace

std::string simgrid_platform(const Fabric& fabric, const Tables& tables, std::vector<EndpointId> hosts) {
    std::erase_if(hosts, [&](EndpointId id) { return fabric.endpoints()[id].lid_count == 0; });
    if (hosts.size() > kMostSimgridHosts)
        throw Error(
            "a platform for SimGrid takes at most {} hosts, and these are {}; choose some with --hosts",
            count_text(kMostSimgridHosts), count_text(hosts.size()));
    std::ranges::stable_sort(hosts, in_name_order,
                             [&](EndpointId id) { return fabric.endpoint_node(id).description; });
    const std::vector<std::string> names = simgrid_names(fabric, hosts);
    std::string routes;
    std::set<CableId> used;
    for (std::size_t from = 0; from < hosts.size(); ++from) {
        const Endpoint& source = fabric.endpoints()[hosts[from]];
        for (std::size_t to = 0; to < hosts.size(); ++to) {
            if (from == to) continue;
            const Trace trace = trace_route(fabric, tables, source.lid, fabric.endpoints()[hosts[to]].lid);
            if (!trace.problem.empty())
                throw Error("SimGrid needs a route from {} to {}, but {}; choose others with --hosts",
                            endpoint_name(fabric, hosts[from]), endpoint_name(fabric, hosts[to]),
                            trace.problem);
            append(routes, R"(<route src="{}" dst="{}" symmetrical="NO">)", names[from], names[to]);
            add_crossing(routes, fabric, fabric.channel_to(source), false, used);
            for (const TraceHop& hop : trace.hops) add_crossing(routes, fabric, hop.out, true, used);
            routes += "</route>\n";
        }
    }
    std::string text(kPlatformHead);
    for (const std::string& name : names) append(text, "<host id=\"{}\" speed=\"1Gf\"/>\n", name);
    for (const CableId id : used) {
        append(text, R"(<link id="c{}" bandwidth="{:g}Gbps" latency="{}ns" sharing_policy="SPLITDUPLEX">)",
               unsigned{id}, fabric.plan().cables[id].rate.gbps(), kHopNanoseconds);
        append(text, "<prop id=\"cable\" value=\"{}\"/></link>\n", escaped(cable_name(fabric, id)));
    }
    return text + routes + "</zone>\n</platform>\n";
}

}  // namespace ibweave::report

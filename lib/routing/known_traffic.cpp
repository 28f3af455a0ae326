#include "routing/known_traffic.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "fabric/stable_hash.h"

namespace ibweave {
namespace {

// The ring's link into the host stands for the job's all-to-all too, so one host more or less in a job
// leaves the other marks as they are.
InflowMark mark_of(const Fabric& fabric, std::string_view owner, const Flow& flow) {
    StableHash hash;
    for (const char letter : owner) hash.add(static_cast<unsigned char>(letter));
    for (const EndpointId host : {flow.source, flow.destination})
        hash.add(raw(fabric.endpoints()[host].guid));
    hash.add(std::bit_cast<std::uint64_t>(flow.share));
    return hash.value();
}

}  // namespace

KnownTraffic::KnownTraffic(const SwitchGraph& graph, const Workload& workload, JobPattern pattern) {
    const Fabric& fabric = graph.fabric();
    const double per_gbps = kFullLink / graph.fastest_gbps();
    const auto switch_of = [&](EndpointId host) { return fabric.endpoints()[host].at; };
    ListBy<EndpointId, std::vector<Inflow>> inflows(fabric.endpoints().size());
    // From the senders since `first`.
    const auto add_inflow = [&](std::string_view owner, const Flow& flow, std::uint32_t first) {
        inflows[flow.destination].push_back({static_cast<std::uint32_t>(offered_.size() - 1),
                                             mark_of(fabric, owner, flow), first,
                                             static_cast<std::uint32_t>(senders_.size() - first)});
    };

    for (const Job& job : workload.jobs) {
        offered_.push_back(0);
        for (const Rail& rail : job.rails()) {
            const double rate = std::floor(per_gbps * line_gbps(fabric, rail));
            offered_.back() += rate * static_cast<double>(rail.size());
            std::uint32_t first = senders_.size();
            if (pattern == JobPattern::AllToAll) {
                std::map<SwitchId, double> by_switch;
                for (const EndpointId host : rail)
                    by_switch[switch_of(host)] += std::floor(rate / static_cast<double>(rail.size() - 1));
                for (const auto& [at, weight] : by_switch) senders_.push_back({at, weight});
            }
            EndpointId before = rail.back();
            for (const EndpointId host : rail) {
                if (pattern == JobPattern::Ring) {
                    first = senders_.size();
                    senders_.push_back({switch_of(before), rate});
                }
                add_inflow(job.name, {before, host}, first);
                before = host;
            }
        }
    }
    for (const Flow& flow : workload.flows) {
        offered_.push_back(std::max(1.0, std::floor(per_gbps * line_gbps(fabric, flow.source) * flow.share)));
        senders_.push_back({switch_of(flow.source), offered_.back()});
        add_inflow("", flow, senders_.size() - 1);
    }

    for (const EndpointId id : fabric.hosts()) {
        const Endpoint& host = fabric.endpoints()[id];
        if (!inflows[id].empty())
            sinks_.push_back(
                {{host.lid, id, host.at, host.switch_port, 0, host.lid_count}, std::move(inflows[id])});
    }
}

bool KnownTraffic::has_senders_between(double least, double limit) const {
    return std::ranges::any_of(
        senders_, [&](const Sender& sender) { return sender.weight >= least && sender.weight < limit; });
}

}  // namespace ibweave

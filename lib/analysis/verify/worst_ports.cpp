#include "analysis/verify/worst_ports.h"

#include "base/parallel.h"

namespace ibweave::analysis {
namespace {

// Depth first, toward one LID.
class WorstWays {
public:
    // `ports` holds the static ports, and gets the worst.
    WorstWays(const Fabric& fabric, const PortGroups& groups, Lid lid, std::span<Port> ports)
        : fabric_(fabric), groups_(groups), lid_(lid), ports_(ports), hops_(ports.size(), kUnvisited) {}

    unsigned visit(SwitchId at) {
        if (hops_[at] != kUnvisited) return hops_[at];
        hops_[at] = kLost;  // a way that comes back here is a loop
        unsigned most = hops_by(at, ports_[at]);
        for (const Port port : groups_.at(at, lid_)) {
            if (most == kLost) break;
            if (const unsigned hops = hops_by(at, port); hops > most) {
                most = hops;
                ports_[at] = port;
            }
        }
        return hops_[at] = most;
    }

private:
    static constexpr unsigned kLost = kMaxSwitches + 1, kUnvisited = kLost + 1;

    unsigned hops_by(SwitchId at, Port port) {
        if (raw(port) > fabric_.switches()[at].port_count) return kLost;
        const Channel& channel = fabric_.channel(at, port);
        if (channel.joins_switches()) return std::min(visit(channel.to) + 1, kLost);
        return channel.endpoint == fabric_.endpoint_of(lid_) ? 0 : kLost;
    }

    const Fabric& fabric_;
    const PortGroups& groups_;
    Lid lid_;
    std::span<Port> ports_;
    std::vector<unsigned> hops_;
};

}  // namespace

ForwardingTables worst_ports(const Fabric& fabric, const ForwardingTables& unicast, const PortGroups& groups,
                             unsigned threads) {
    ForwardingTables worst = unicast;
    parallel_for(fabric.endpoints().size(), threads, [&](std::size_t id, unsigned) {
        const Endpoint& to = fabric.endpoints()[id];
        for (unsigned offset = 0; offset < to.lid_count; ++offset) {
            WorstWays ways(fabric, groups, to.lid_at(offset), worst.toward(to.lid_at(offset)));
            for (SwitchId at{0}; at < fabric.switches().size(); ++at) ways.visit(at);
        }
    });
    return worst;
}

}  // namespace ibweave::analysis

#include "tests/support/shortest_paths.h"

namespace ibweave {
namespace {

// By switch: the ports that lead one hop nearer to `root`.
std::vector<std::vector<Port>> ports_toward(const Fabric& fabric, SwitchId root) {
    std::vector<std::vector<Port>> nearer(fabric.switches().size());
    std::vector<unsigned> distance(nearer.size(), kNone);
    std::vector<SwitchId> queue{root};
    distance[root] = 0;
    for (std::size_t head = 0; head < queue.size(); ++head) {
        for (const Channel& channel : fabric.ports(queue[head])) {
            if (!channel.joins_switches()) continue;
            if (distance[channel.to] == kNone) {
                distance[channel.to] = distance[channel.from] + 1;
                queue.push_back(channel.to);
            }
            if (distance[channel.to] < distance[channel.from]) nearer[channel.from].push_back(channel.port);
        }
    }
    return nearer;
}

}  // namespace

Tables shortest_path_tables(const Fabric& fabric) {
    Tables tables{.unicast = ForwardingTables(fabric)};
    std::vector<std::vector<Port>> nearer;
    unsigned turn = 0;
    for (const Endpoint& endpoint : fabric.endpoints()) {
        if (endpoint.kind == EndpointKind::Switch) nearer = ports_toward(fabric, endpoint.at);
        for (unsigned offset = 0; offset < endpoint.lid_count; ++offset, turn += endpoint.is_host()) {
            const std::span<Port> ports = tables.unicast.toward(endpoint.lid_at(offset));
            for (SwitchId at{0}; at < ports.size(); ++at) {
                if (!nearer[at].empty()) ports[at] = nearer[at][turn % nearer[at].size()];
            }
            ports[endpoint.at] = endpoint.switch_port;
        }
    }
    return tables;
}

}  // namespace ibweave

#pragma once

#include <gmock/gmock.h>

#include <set>

#include "analysis/metrics/metrics.h"
#include "analysis/verify/multicast_check.h"
#include "generators/generate.h"
#include "tests/support/by_name.h"
#include "tests/support/sketch.h"

namespace ibweave {

using testing::Contains;
using testing::HasSubstr;
using testing::ThrowsMessage;

inline Request with_qos() {
    return {.qos = true};
}

// Checked again, together with a multicast group of all hosts.
inline Verdict verdict_with_multicast(const Fabric& fabric, const Routing& routing) {
    Tables tables = routing.tables;
    tables.multicast[static_cast<Lid>(kFirstMulticastLid)] =
        routing.backbone.ports_for(fabric, fabric.hosts());
    return verify(fabric, tables, 1);
}

// Entries for the hosts, at the switches, that both fabrics have.
inline std::size_t changed_entries(const Fabric& before, const Routing& old, const Fabric& after,
                                   const Routing& now) {
    std::size_t changed = 0;
    for (const EndpointId id : after.hosts()) {
        const EndpointId was = before.find_endpoint(after.endpoints()[id].guid);
        for (SwitchId at{0}; was != kNone && at < after.switches().size(); ++at) {
            const SwitchId was_at = before.find_switch(after.switches()[at].guid);
            changed += was_at != kNone && now.tables.unicast.port(at, after.endpoints()[id].lid) !=
                                              old.tables.unicast.port(was_at, before.endpoints()[was].lid);
        }
    }
    return changed;
}

inline Routing route_from(const Fabric& before, const Routing& old, const Fabric& after,
                          const char* engine = "weave", const Request& request = {}) {
    const Previous previous{before, old.tables, &old.state};
    return route(after, engine, request, &previous);
}

// As the tool and the library route: on past intermediate tables.
inline Settled settle_from(const Fabric& before, const Routing& old, const Fabric& after,
                           const Request& request = {}) {
    const Previous previous{before, old.tables, &old.state};
    return settle(after, std::array{engine_named("weave")}, request, &previous);
}

inline Fabric less_hosts(const Fabric& fabric, const std::vector<EndpointId>& hosts) {
    std::vector<NodeId> nodes;
    nodes.reserve(hosts.size());
    for (const EndpointId host : hosts) nodes.push_back(fabric.endpoints()[host].node);
    return Fabric(without(fabric.plan(), nodes, {}));
}

inline double load_between(const Fabric& fabric, const Routing& routing, const char* from, const char* to) {
    return routing.verdict.load[channel_between(fabric, from, to)];
}

}  // namespace ibweave

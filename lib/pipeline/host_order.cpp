#include "pipeline/host_order.h"

#include <algorithm>

namespace ibweave {

std::vector<EndpointId> order_hosts(const Problem& problem, const Proposal& proposal) {
    std::vector<EndpointId> order;
    for (const HostClass& hosts : problem.classes) {
        if (proposal.number_hosts) {
            const std::vector<EndpointId> numbered = proposal.number_hosts(hosts);
            order.insert(order.end(), numbered.begin(), numbered.end());
            continue;
        }
        const std::size_t first = order.size();
        for (const Destination& to : hosts) {
            if (to.offset == 0) order.push_back(to.endpoint);
        }
        if (proposal.shape.coordinates.empty() || !problem.roles.routed_first.empty()) continue;
        const auto place = [&](EndpointId id) -> const std::vector<int>& {
            return proposal.shape.coordinates[problem.fabric().endpoints()[id].at];
        };
        std::stable_sort(order.begin() + first, order.end(),
                         [&](EndpointId a, EndpointId b) { return place(a) < place(b); });
    }
    return order;
}

}  // namespace ibweave

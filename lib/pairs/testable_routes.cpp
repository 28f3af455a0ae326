#include "pairs/testable_routes.h"

#include <algorithm>
#include <map>
#include <random>

#include "analysis/verify/route_tree.h"

namespace ibweave::pairs {

TestableRoutes::TestableRoutes(const Fabric& fabric, const Tables& tables, std::vector<EndpointId> hosts)
    : fabric_(fabric),
      tables_(tables),
      hosts_(std::move(hosts)),
      hosts_at_(fabric.switches().size()),
      destinations_(fabric.channels().size()),
      fingerprints_(fabric.channels().size() + fabric.endpoints().size()),
      legs_of_(fabric.plan().cables.size()) {
    std::erase_if(hosts_, [&](EndpointId id) {
        return fabric.endpoints()[id].lid_count == 0 || fabric.endpoint_node(id).kind != NodeKind::Adapter;
    });
    for (const EndpointId id : hosts_) hosts_at_[fabric.endpoints()[id].at].push_back(id);
    follow_all();
    for (Leg leg = 0; leg < leg_count(); ++leg) {
        if (is_testable(leg)) legs_of_[cable_of(leg)].push_back(leg);
    }
}

// A route counts as the product of a random number of its source and one of its destination. So the sum over
// the routes on each leg takes one pass over each destination's tree.
void TestableRoutes::follow_all() {
    std::mt19937_64 random(1);
    std::vector<std::uint64_t> as_source(fabric_.endpoints().size());
    std::map<Memberships, std::vector<EndpointId>> kinds;
    for (const EndpointId id : hosts_) {
        as_source[id] = random() | 1;
        kinds[tables_.partitions ? tables_.partitions->of[id] : Memberships()].push_back(id);
    }
    analysis::RouteTree tree(fabric_, tables_.unicast);
    for (const auto& [memberships, members] : kinds) {
        std::vector<EndpointId> senders = hosts_;
        std::erase_if(senders, [&, one = members.front()](EndpointId id) {
            return tables_.partitions && !tables_.partitions->may_talk(id, one);
        });
        std::vector<std::uint64_t> sent(hosts_at_.size()), reached(sent.size()), behind;
        for (const EndpointId id : senders) sent[fabric_.endpoints()[id].at] += as_source[id];
        for (const EndpointId to : members) {
            tree.follow(fabric_.endpoints()[to].lid);
            if (tree.arriving().empty()) continue;
            const std::uint64_t as_destination = random() | 1;
            const std::uint64_t own = std::ranges::binary_search(senders, to) ? as_source[to] : 0;
            behind = sent;
            for (std::size_t rank = tree.arriving().size(); rank-- > 1;) {
                const std::uint16_t at = tree.arriving()[rank];
                if (behind[at] == 0) continue;
                reached[at] += as_destination;
                destinations_[tree.step(at).channel].push_back(to);
                fingerprints_[tree.step(at).channel] += behind[at] * as_destination;
                behind[tree.step(at).next] += behind[at];
            }
            reached[tree.arriving().front()] += as_destination;
            fingerprints_[leg_to(to)] += (behind[tree.arriving().front()] - own) * as_destination;
            fingerprints_[leg_from(to)] -= own * as_destination;
        }
        for (const EndpointId id : senders)
            fingerprints_[leg_from(id)] += as_source[id] * reached[fabric_.endpoints()[id].at];
    }
}

std::uint64_t TestableRoutes::fingerprint(CableId cable) const {
    std::uint64_t sum = 0;
    for (const Leg leg : legs_of_[cable]) sum += fingerprints_[leg];
    return sum;
}

bool TestableRoutes::may_pair(PairTest test) const {
    return test.source != test.destination &&
           (!tables_.partitions || tables_.partitions->may_talk(test.source, test.destination));
}

EndpointId TestableRoutes::host_of(Leg leg) const {
    return leaves_a_host(leg) ? EndpointId(leg - fabric_.channels().size())
                              : fabric_.channels()[ChannelId(leg)].endpoint;
}

CableId TestableRoutes::cable_of(Leg leg) const {
    return fabric_.channels()[ChannelId(leaves_a_host(leg) ? leg_to(host_of(leg)) : leg)].cable;
}

ChannelId TestableRoutes::next(SwitchId at, EndpointId destination) const {
    const Port port = tables_.unicast.port(at, fabric_.endpoints()[destination].lid);
    const bool is_cabled =
        raw(port) <= fabric_.switches()[at].port_count && fabric_.channel(at, port).cable != kNone;
    return is_cabled ? fabric_.channel_id(at, port) : ChannelId(kNone);
}

std::vector<Leg> TestableRoutes::route(PairTest test) const {
    std::vector<Leg> legs{leg_from(test.source)};
    for (SwitchId at = fabric_.endpoints()[test.source].at; at != kNone && legs.size() < kMaxHops;) {
        const ChannelId channel = next(at, test.destination);
        if (channel == kNone) break;
        if (legs.emplace_back(channel) == leg_to(test.destination)) return legs;
        at = fabric_.channels()[channel].to;
    }
    return {};
}

}  // namespace ibweave::pairs

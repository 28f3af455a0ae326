#include "sim/traffic.h"

#include <algorithm>
#include <cmath>

#include "fabric/error.h"
#include "fabric/names.h"
#include "fabric/shuffler.h"

namespace ibweave::sim {
namespace {

using Ranks = std::vector<EndpointId>;

Ranks shuffled(const Ranks& ranks, std::uint64_t seed) {
    Ranks result = Shuffler(seed).permutation<EndpointId>(ranks.size());
    for (EndpointId& rank : result) rank = ranks[rank];
    return result;
}

// The pool holds the ranks twice, so that "all the others, starting with the next" is one span.
void add_all_to_all(const Ranks& ranks, Traffic& traffic) {
    const std::uint32_t count = ranks.size(), first = traffic.destination_pool.size();
    for (int copy = 0; copy < 2; ++copy)
        traffic.destination_pool.insert(traffic.destination_pool.end(), ranks.begin(), ranks.end());
    for (std::uint32_t rank = 0; rank < count; ++rank)
        traffic.streams.push_back({ranks[rank], first + rank + 1, count - 1});
}

void check_send_queues(const Traffic& traffic) {
    std::size_t queues = 0;
    for (const Stream& stream : traffic.streams) queues += stream.destination_count;
    if (queues <= kMaxSendQueues) return;
    throw Error(
        "this pattern needs a send queue for each pair of the {} hosts, above the limit of {} queues; "
        "use shift, permutation, ring or a file of flows",
        traffic.streams.size(), kMaxSendQueues);
}

Traffic to_all_others(const Ranks& ranks) {
    Traffic traffic;
    add_all_to_all(ranks, traffic);
    check_send_queues(traffic);
    return traffic;
}

void add_ring(const Ranks& ranks, Traffic& traffic) {
    const std::size_t first = traffic.streams.size(), count = ranks.size();
    for (std::size_t rank = 0; rank < count; ++rank) {
        traffic.add_flow(ranks[rank], ranks[(rank + 1) % count]);
        traffic.streams.back().relays = first + (rank + count - 1) % count;
    }
}

Traffic shifted(const Ranks& ranks, std::size_t distance) {
    if (distance % ranks.size() == 0) {
        throw Error("a shift by {} among {} hosts sends each host to itself; choose 1 to {}", distance,
                    ranks.size(), ranks.size() - 1);
    }
    Traffic traffic;
    for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
        traffic.add_flow(ranks[rank], ranks[(rank + distance) % ranks.size()]);
    }
    return traffic;
}

// `ranks` is in random order: the hot hosts come first, and their senders next.
Traffic with_hot_spots(const Ranks& ranks, const Pattern& pattern) {
    const std::size_t hot = pattern.hot_hosts;
    const std::size_t senders = std::lround(pattern.hot_share * ranks.size());
    if (hot == 0 || senders < hot || senders + hot > ranks.size()) {
        throw Error(
            "{} of the {} hosts cannot send to {} hot hosts: each hot host needs a sender, and is none "
            "itself; change the share or the number of hot hosts",
            senders, ranks.size(), hot);
    }
    Traffic traffic = to_all_others(ranks);
    for (std::size_t sender = 0; sender < senders; ++sender) {
        Stream& stream = traffic.streams[hot + sender];
        stream.first_destination = sender % hot;
        stream.destination_count = 1;
        stream.hot = true;
    }
    return traffic;
}

Traffic paced(Traffic traffic, Pacing pacing, const Pattern& pattern) {
    traffic.pacing = pacing;
    traffic.message_packets = std::max(pattern.message_packets, 1U);
    return traffic;
}

}  // namespace

void Traffic::add_flow(EndpointId source, EndpointId destination, double share) {
    streams.push_back({source, static_cast<std::uint32_t>(destination_pool.size()), 1, share});
    destination_pool.push_back(destination);
}

std::vector<EndpointId> active_hosts(const Fabric& fabric) {
    std::vector<Ranks> by_component(std::max(fabric.component_count(), 1U));
    for (const EndpointId host : fabric.hosts()) {
        const Endpoint& endpoint = fabric.endpoints()[host];
        if (endpoint.lid_count == 0) continue;
        by_component[fabric.switches()[endpoint.at].component].push_back(host);
    }
    Ranks hosts = *std::max_element(by_component.begin(), by_component.end(),
                                    [](const Ranks& a, const Ranks& b) { return a.size() < b.size(); });
    std::stable_sort(hosts.begin(), hosts.end(), [&](EndpointId a, EndpointId b) {
        return in_name_order(fabric.endpoint_node(a).description, fabric.endpoint_node(b).description);
    });
    return hosts;
}

Traffic make_traffic(const Fabric& fabric, const Pattern& pattern) {
    Ranks ranks = active_hosts(fabric);
    if (ranks.size() < 2) {
        throw Error("traffic needs two hosts that have LIDs and that switches join, and the fabric has {}",
                    ranks.size());
    }
    if (pattern.shuffle_ranks || pattern.kind == PatternKind::Permutation ||
        pattern.kind == PatternKind::HotSpot) {
        ranks = shuffled(ranks, pattern.seed);
    }
    switch (pattern.kind) {
        case PatternKind::Shift:
            return shifted(ranks, pattern.shift != 0 ? pattern.shift : ranks.size() / 2);
        case PatternKind::Permutation:
            return shifted(ranks, 1);
        case PatternKind::AllToAll:
            return paced(to_all_others(ranks), Pacing::InTurn, pattern);
        case PatternKind::RingAllReduce: {
            Traffic ring;
            add_ring(ranks, ring);
            return paced(std::move(ring), Pacing::Relay, pattern);
        }
        case PatternKind::HotSpot:
            return with_hot_spots(ranks, pattern);
        case PatternKind::Uniform:
            break;
    }
    return to_all_others(ranks);
}

Traffic make_job_traffic(const std::vector<Job>& jobs, const Pattern& pattern) {
    const bool is_ring = pattern.kind == PatternKind::RingAllReduce;
    Traffic traffic;
    for (const Job& job : jobs) {
        for (const Rail& rail : job.rails()) (is_ring ? add_ring : add_all_to_all)(rail, traffic);
    }
    if (traffic.streams.empty()) throw Error("no job has two servers in the fabric; list one that has");
    check_send_queues(traffic);
    return paced(std::move(traffic), is_ring ? Pacing::Relay : Pacing::InTurn, pattern);
}

}  // namespace ibweave::sim

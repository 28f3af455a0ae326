#include "sim/traffic.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/error.h"
#include "base/shuffler.h"
#include "fabric/names.h"

namespace ibweave::sim {
namespace {

using HostOrder = std::vector<EndpointId>;

HostOrder shuffled(const HostOrder& ranks, std::uint64_t seed) {
    HostOrder result = Shuffler(seed).permutation<EndpointId>(ranks.size());
    for (EndpointId& rank : result) rank = ranks[rank];
    return result;
}

Traffic to_all_others(const HostOrder& ranks) {
    Traffic traffic;
    traffic.add_all_to_all(ranks);
    return traffic;
}

void add_ring(const HostOrder& ranks, Traffic& traffic) {
    const std::size_t first = traffic.streams.size(), count = ranks.size();
    for (std::size_t rank = 0; rank < count; ++rank) {
        traffic.add_flow(ranks[rank], ranks[(rank + 1) % count]);
        traffic.streams.back().relays = first + (rank + count - 1) % count;
    }
}

Traffic shifted(const HostOrder& ranks, std::size_t distance) {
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

// By place: its hosts, in order of rank.
std::map<std::vector<int>, HostOrder> places_of(const Fabric& fabric, const HostOrder& ranks,
                                                const Pattern& pattern) {
    const auto has_a_place = [&](EndpointId host) {
        const SwitchId at = fabric.endpoints()[host].at;
        return at < pattern.coordinates.size() && !pattern.coordinates[at].empty() &&
               std::ranges::min(pattern.coordinates[at]) >= 0;
    };
    const bool is_grid = std::ranges::all_of(ranks, has_a_place);
    std::map<SwitchId, int> in_ring;
    std::map<std::vector<int>, HostOrder> places;
    for (const EndpointId host : ranks) {
        const SwitchId at = fabric.endpoints()[host].at;
        const int turn = in_ring.try_emplace(at, in_ring.size()).first->second;
        places[is_grid ? pattern.coordinates[at] : std::vector{turn}].push_back(host);
    }
    return places;
}

// Just short of half way round in each dimension, so that all shortest routes on a ring go the same way.
Traffic tornado(const std::map<std::vector<int>, HostOrder>& places) {
    std::vector<int> sides(places.begin()->first.size());
    for (const auto& [place, hosts] : places)
        std::ranges::transform(sides, place, sides.begin(),
                               [](int side, int own) { return std::max(side, own + 1); });
    Traffic traffic;
    for (const auto& [place, hosts] : places) {
        std::vector<int> ahead = place;
        std::ranges::transform(place, sides, ahead.begin(),
                               [](int own, int side) { return (own + std::max(1, (side - 1) / 2)) % side; });
        const auto target = places.find(ahead);
        if (target == places.end() || ahead == place) continue;
        for (std::size_t i = 0; i < std::min(hosts.size(), target->second.size()); ++i)
            traffic.add_flow(hosts[i], target->second[i]);
    }
    if (traffic.streams.empty())
        throw Error("a tornado needs hosts on two switches or more; choose other traffic");
    return traffic;
}

// The ranks fill the rows of the largest square that they can. Its diagonal is silent.
Traffic transposed(const HostOrder& ranks) {
    const auto side = static_cast<std::size_t>(std::sqrt(ranks.size()));
    if (side < 2)
        throw Error("a transpose needs four hosts, and the fabric has {}; choose other traffic",
                    ranks.size());
    Traffic traffic;
    for (std::size_t rank = 0; rank < side * side; ++rank) {
        if (const std::size_t mirrored = rank % side * side + rank / side; mirrored != rank)
            traffic.add_flow(ranks[rank], ranks[mirrored]);
    }
    return traffic;
}

// `ranks` is in random order: the hot hosts come first, and their senders next.
Traffic with_hot_spots(const HostOrder& ranks, const Pattern& pattern) {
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
        stream.first_destination = pattern.hot_period > 0 ? 0 : sender % hot;
        stream.destination_count = pattern.hot_period > 0 ? hot : 1;
        stream.hot = true;
    }
    traffic.hot_period = pattern.hot_period;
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

// The pool holds the ranks twice, so that each stream's destinations are one span.
void Traffic::add_all_to_all(std::span<const EndpointId> ranks) {
    const std::uint32_t count = ranks.size(), first = destination_pool.size();
    for (int copy = 0; copy < 2; ++copy)
        destination_pool.insert(destination_pool.end(), ranks.begin(), ranks.end());
    for (std::uint32_t rank = 0; rank < count; ++rank)
        streams.push_back({ranks[rank], first + rank + 1, count - 1});
}

std::vector<EndpointId> active_hosts(const Fabric& fabric) {
    std::vector<HostOrder> by_component(std::max(fabric.component_count(), 1U));
    for (const EndpointId host : fabric.hosts()) {
        const Endpoint& endpoint = fabric.endpoints()[host];
        if (endpoint.lid_count == 0) continue;
        by_component[fabric.switches()[endpoint.at].component].push_back(host);
    }
    HostOrder hosts =
        *std::max_element(by_component.begin(), by_component.end(),
                          [](const HostOrder& a, const HostOrder& b) { return a.size() < b.size(); });
    std::stable_sort(hosts.begin(), hosts.end(), [&](EndpointId a, EndpointId b) {
        return in_name_order(fabric.endpoint_node(a).description, fabric.endpoint_node(b).description);
    });
    return hosts;
}

std::vector<EndpointId> ranked_hosts(const Fabric& fabric, const Pattern& pattern) {
    const bool is_shuffled = pattern.shuffle_ranks || pattern.kind == PatternKind::Permutation ||
                             pattern.kind == PatternKind::HotSpot;
    return is_shuffled ? shuffled(active_hosts(fabric), pattern.seed) : active_hosts(fabric);
}

Traffic make_traffic(const Fabric& fabric, const Pattern& pattern) {
    const HostOrder ranks = ranked_hosts(fabric, pattern);
    if (ranks.size() < 2) {
        throw Error("traffic needs two hosts that have LIDs and that switches join, and the fabric has {}",
                    ranks.size());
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
        case PatternKind::Tornado:
            return tornado(places_of(fabric, ranks, pattern));
        case PatternKind::Transpose:
            return transposed(ranks);
        case PatternKind::Uniform:
            break;
    }
    return to_all_others(ranks);
}

Traffic make_flow_traffic(const Fabric& fabric, const std::vector<Flow>& flows) {
    constexpr double kRounding = 1 + 1e-9;
    std::vector<double> offered_gbps(fabric.endpoints().size());
    for (const Flow& flow : flows)
        offered_gbps[flow.destination] += flow.share * line_gbps(fabric, flow.source);
    Traffic traffic;
    for (const Flow& flow : flows) {
        traffic.add_flow(flow.source, flow.destination, flow.share);
        traffic.streams.back().hot =
            offered_gbps[flow.destination] > kRounding * line_gbps(fabric, flow.destination);
    }
    return traffic;
}

Traffic make_job_traffic(const std::vector<Job>& jobs, const Pattern& pattern) {
    const bool is_ring = pattern.kind == PatternKind::RingAllReduce;
    Traffic traffic;
    for (const Job& job : jobs) {
        for (const Rail& rail : job.rails()) is_ring ? add_ring(rail, traffic) : traffic.add_all_to_all(rail);
    }
    return paced(std::move(traffic), is_ring ? Pacing::Relay : Pacing::InTurn, pattern);
}

}  // namespace ibweave::sim

#include "topology/faults/evidence.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "fabric/names.h"

namespace ibweave {
namespace {

constexpr std::size_t kHalfCabledDepartures = 2;
constexpr std::size_t kShortestEvenRow = 4;  // three switches are evenly spaced by chance too often

// For each switch, the far end of each cable that it lacks, ascending.
using Lacks = std::map<SwitchId, std::multiset<SwitchId>>;

Lacks lacks_of(const Miscabling& faults) {
    Lacks lacks;
    for (const MissingCable& gap : faults.missing) {
        for (unsigned i = 0; i < gap.count; ++i) {
            lacks[gap.a].insert(gap.b);
            lacks[gap.b].insert(gap.a);
        }
    }
    return lacks;
}

// The far end of each cable that is where it should be.
std::vector<SwitchId> rightful_neighbours(const SwitchGraph& graph, const Miscabling& faults, SwitchId at) {
    std::vector<SwitchId> near;
    for (const Link& link : graph.links(at)) {
        const auto is_this = [&](ChannelId id) { return id == link.channel || id == link.reverse; };
        if (std::ranges::none_of(faults.surplus, is_this)) near.push_back(link.to);
    }
    return near;
}

// Returns how many cables that was.
std::size_t forget_gaps_at(const std::set<SwitchId>& switches, Miscabling& faults) {
    const std::size_t before = cable_count(faults);
    std::erase_if(faults.missing, [&](const MissingCable& gap) {
        return switches.contains(gap.a) || switches.contains(gap.b);
    });
    return before - cable_count(faults);
}

// A spare, or a switch that is meant to have fewer cables, looks just like one that has lost them.
std::set<SwitchId> half_cabled(const SwitchGraph& graph, const Miscabling& faults) {
    std::set<SwitchId> found;
    for (const auto& [at, lacked] : lacks_of(faults)) {
        if (lacked.size() + (graph.hosts(at) == 0) > graph.links(at).size()) found.insert(at);
    }
    return found;
}

std::set<SwitchId> short_of_ports(const SwitchGraph& graph, const Miscabling& faults) {
    std::set<SwitchId> found;
    for (const auto& [at, lacked] : lacks_of(faults)) {
        const Switch& own = graph.fabric().switches()[at];
        const std::size_t taken = own.endpoint_count - 1 + rightful_neighbours(graph, faults, at).size();
        if (taken + lacked.size() > own.port_count) found.insert(at);
    }
    return found;
}

// Switches with the same neighbours could trade places, and with them the cables that they lack.
std::set<SwitchId> unlike_twins(const SwitchGraph& graph, const Miscabling& faults) {
    std::set<SwitchId> found;
    Lacks lacks = lacks_of(faults);
    for (const auto& [at, lacked] : lacks_of(faults)) {
        const std::vector<SwitchId> near = rightful_neighbours(graph, faults, at);
        if (near.empty()) continue;
        for (const SwitchId other : graph.neighbours(near.front())) {
            if (lacks[other] != lacked && !lacked.contains(other) &&
                rightful_neighbours(graph, faults, other) == near)
                found.insert(at);
        }
    }
    return found;
}

// In orderly cabling a switch takes the same port on each of its neighbours.
std::size_t ports_in_keeping(const SwitchGraph& graph, const Link& link) {
    return std::ranges::count(graph.links(graph.origin(link)), link.peer_port, &Link::peer_port) +
           std::ranges::count(graph.links(link.to), link.port, &Link::peer_port);
}

std::vector<unsigned> ranks_by(const std::vector<std::string>& names) {
    std::vector<SwitchId> order(names.size());
    std::iota(order.begin(), order.end(), SwitchId{0});
    std::stable_sort(order.begin(), order.end(),
                     [&](SwitchId a, SwitchId b) { return in_name_order(names[a], names[b]); });
    std::vector<unsigned> rank(order.size());
    for (unsigned i = 0; i < order.size(); ++i) rank[order[i]] = i;
    return rank;
}

bool follows_ranks(const SwitchGraph& graph, const Miscabling& faults, const std::vector<unsigned>& rank) {
    const Lacks lacks = lacks_of(faults);
    const auto is_even_row = [&](SwitchId at) {
        std::set<unsigned> row;
        for (const SwitchId near : rightful_neighbours(graph, faults, at)) row.insert(rank[near]);
        for (const SwitchId near : lacks.at(at)) row.insert(rank[near]);
        std::vector<unsigned> steps(row.size());
        std::adjacent_difference(row.begin(), row.end(), steps.begin());
        return row.size() >= kShortestEvenRow &&
               std::equal(steps.begin() + 2, steps.end(), steps.begin() + 1);
    };
    return !faults.missing.empty() && std::ranges::all_of(faults.missing, [&](const MissingCable& gap) {
        return is_even_row(gap.a) || is_even_row(gap.b);
    });
}

}  // namespace

std::size_t cable_count(const Miscabling& faults) {
    std::size_t count = faults.surplus.size();
    for (const MissingCable& gap : faults.missing) count += gap.count;
    return count;
}

std::size_t keep_plausible(const SwitchGraph& graph, Miscabling& faults) {
    const std::set<SwitchId> twins = unlike_twins(graph, faults);
    const std::set<SwitchId> sparse = half_cabled(graph, faults);
    std::size_t most = 0;
    for (const SwitchId at : sparse) most += kHalfCabledDepartures * (graph.hosts(at) > 0 ? 2 : 1);
    std::size_t departures = std::min(forget_gaps_at(sparse, faults), most);
    departures += forget_gaps_at(twins, faults);
    faults.unexplained += forget_gaps_at(short_of_ports(graph, faults), faults);
    return departures;
}

void prefer_odd_ports(const SwitchGraph& graph, std::vector<ChannelId>& surplus) {
    std::map<SwitchPairs::value_type, std::size_t> counts;
    for (const ChannelId id : surplus)
        ++counts[pair_of(graph.fabric().channels()[id].from, graph.target(id))];
    surplus.clear();
    for (const auto& [pair, count] : counts) {
        std::vector<Link> parallel;
        for (const Link& link : graph.links(pair.first)) {
            if (link.to == pair.second) parallel.insert(parallel.begin(), link);
        }
        std::stable_sort(parallel.begin(), parallel.end(), [&](const Link& a, const Link& b) {
            return ports_in_keeping(graph, a) < ports_in_keeping(graph, b);
        });
        for (std::size_t i = 0; i < std::min(count, parallel.size()); ++i)
            surplus.push_back(parallel[i].channel);
    }
}

bool follows_names(const SwitchGraph& graph, const Miscabling& faults) {
    const Fabric& fabric = graph.fabric();
    std::vector<std::string> own(graph.size());
    std::vector<std::string> of_a_host(graph.size());
    for (SwitchId at{0}; at < graph.size(); ++at) own[at] = fabric.switch_node(at).description;
    for (const EndpointId host : fabric.hosts())
        of_a_host[fabric.endpoints()[host].at] = fabric.endpoint_node(host).description;
    return follows_ranks(graph, faults, ranks_by(own)) || follows_ranks(graph, faults, ranks_by(of_a_host));
}

}  // namespace ibweave

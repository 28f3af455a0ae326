#include "routing/balance/search_bound.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "graph/disjoint_sets.h"
#include "graph/distances.h"
#include "graph/search.h"

namespace ibweave {
namespace {

// A switch sends all its hosts' traffic for one LID by one cable, so the LIDs are dealt out whole.
double bound_at_sources(const Problem& problem, const HostClass& hosts, const std::vector<double>& received) {
    const SwitchGraph& graph = problem.graph;
    const Senders& senders = problem.demand.toward_all();
    std::vector<double> received_in(graph.fabric().component_count());
    for (SwitchId at{0}; at < graph.size(); ++at) received_in[graph.component(at)] += received[at];
    const double share = hosts.front().share();
    double bound = 0;
    for (const SwitchId at : senders.switches) {
        double capacity = 0;
        bool uniform = true;
        for (const Link& link : graph.links(at)) {
            capacity += problem.model.capacity(link.channel);
            uniform &= problem.model.rate_factor(link.channel) == 1;
        }
        if (capacity == 0) continue;
        const double lids = (received_in[graph.component(at)] - received[at]) / share / capacity;
        bound = std::max(bound, senders.weight[at] * share * (uniform ? std::ceil(lids) : lids));
    }
    return bound;
}

// Whatever the routes, the busy channels together carry each pair as often as it cannot avoid them.
double bound_at_busy_channels(const Problem& problem, const std::vector<double>& received, const Loads& loads,
                              double busy) {
    const SwitchGraph& graph = problem.graph;
    const Senders& senders = problem.demand.toward_all();
    std::vector<std::uint8_t> length(graph.channel_count());
    double capacity = 0;
    for (const Link& link : graph.all_links()) {
        length[link.channel] = problem.model.scaled(link.channel, loads[link.channel]) >= busy;
        capacity += length[link.channel] * problem.model.capacity(link.channel);
    }
    const Distances distances(graph, senders.switches, length, problem.workers);
    double crossings = 0;
    for (const SwitchId from : senders.switches) {
        const std::span<const std::uint8_t> distance = distances.from(from);
        for (std::size_t i = 0; i < distance.size(); ++i) {
            if (distance[i] == Distances::kUnreachable) continue;
            crossings += senders.weight[from] * received[senders.switches[i]] * distance[i];
        }
    }
    return capacity > 0 ? crossings / capacity : 0;
}

// The links that `joins` accepts join the switches into parts, and each part's traffic must cross its border.
template <class Joins>
double bound_at_borders(const Problem& problem, const std::vector<double>& received, const Joins& joins) {
    const SwitchGraph& graph = problem.graph;
    const Senders& senders = problem.demand.toward_all();
    if (graph.fabric().component_count() > 1) return 0;
    SwitchSets parts(graph.size());
    for (const Link& link : graph.all_links()) {
        if (joins(link)) parts.join(graph.origin(link), link.to);
    }
    struct Part {
        double sent = 0;
        double received = 0;
        double capacity = 0;
    };
    std::vector<Part> part(graph.size());
    Part all;
    for (SwitchId at{0}; at < graph.size(); ++at) {
        Part& own = part[parts.find(at)];
        for (Part* sum : {&own, &all}) {
            sum->sent += senders.weight[at];
            sum->received += received[at];
        }
        for (const Link& link : graph.links(at)) {
            if (parts.find(link.to) != parts.find(at)) own.capacity += problem.model.capacity(link.channel);
        }
    }
    double bound = 0;
    for (const Part& own : part) {
        const double crossing =
            std::max(own.sent * (all.received - own.received), own.received * (all.sent - own.sent));
        if (own.capacity > 0) bound = std::max(bound, crossing / own.capacity);
    }
    return bound;
}

}  // namespace

double search_bound(const Problem& problem, const HostClass& hosts, const Loads& loads) {
    std::vector<double> received(problem.graph.size());
    for (const Destination& to : hosts) received[to.at] += to.share();
    const double peak = problem.model.peak(loads);
    double bound = bound_at_sources(problem, hosts, received);
    const SwitchGraph& graph = problem.graph;
    // What lies within some hops of the hosts falls into a tree's pods, whatever the loads.
    const std::vector<unsigned> height = hops_from(graph, problem.demand.toward_all().switches);
    for (unsigned top = 1; top < std::min(std::ranges::max(height), kMaxSwitchHops / 2) && bound < peak;
         ++top) {
        bound = std::max(bound, bound_at_borders(problem, received, [&](const Link& link) {
                             return height[graph.origin(link)] <= top && height[link.to] <= top;
                         }));
    }
    std::size_t busy_before = 0;
    for (const double part : problem.tuning.busy_shares) {
        const auto is_busy = [&](ChannelId channel) {
            return problem.model.scaled(channel, loads[channel]) >= part * peak;
        };
        const std::size_t busy = std::ranges::count_if(graph.all_links(), is_busy, &Link::channel);
        if (std::exchange(busy_before, busy) == busy || bound >= peak) continue;
        bound = std::max(bound, bound_at_borders(problem, received, [&](const Link& link) {
                             return !is_busy(link.channel) && !is_busy(link.reverse);
                         }));
        if (bound < peak)
            bound = std::max(bound, bound_at_busy_channels(problem, received, loads, part * peak));
    }
    return bound;
}

}  // namespace ibweave

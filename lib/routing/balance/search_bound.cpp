#include "routing/balance/search_bound.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "base/dealing.h"
#include "graph/disjoint_sets.h"
#include "graph/distances.h"
#include "graph/search.h"

namespace ibweave {
namespace {

// The destinations that have the same senders.
struct Block {
    const Senders& senders;
    double share;                  // of each of their LIDs
    std::vector<double> received;  // by switch
};
using Blocks = std::vector<Block>;

Blocks blocks_of(const Problem& problem, const HostClass& hosts) {
    Blocks blocks;
    std::map<SendersId, std::size_t> numbers;
    for (const Destination& to : hosts) {
        if (to.senders == kNobody) continue;
        const auto [place, is_new] = numbers.try_emplace(to.senders, blocks.size());
        if (is_new)
            blocks.push_back(
                {problem.demand.toward(to), to.share(), std::vector<double>(problem.graph.size())});
        blocks[place->second].received[to.at] += to.share();
    }
    return blocks;
}

// A switch sends all its hosts' traffic for one LID by one cable, so the LIDs are dealt out whole. What the
// fullest switches send to it arrives in such lumps too.
double bound_at_own_cables(const Problem& problem, const Blocks& blocks) {
    const SwitchGraph& graph = problem.graph;
    std::vector<CableCounts> cables(graph.size());
    for (const Link& link : graph.all_links())
        ++cables[graph.origin(link)][1.0 / problem.model.rate_factor(link.channel)];
    double bound = 0;
    for (const auto& [senders, share, received] : blocks) {
        std::vector<double> received_in(graph.fabric().component_count()), fullest_in(received_in);
        const auto is_fullest = [&own = senders](SwitchId at) { return own.weight[at] == own.heaviest; };
        for (SwitchId at{0}; at < graph.size(); ++at) {
            received_in[graph.component(at)] += received[at];
            fullest_in[graph.component(at)] += is_fullest(at);
        }
        for (const SwitchId at : senders.switches) {
            if (cables[at].empty()) continue;
            const double out = (received_in[graph.component(at)] - received[at]) / share;
            const double in = (fullest_in[graph.component(at)] - is_fullest(at)) * received[at] / share;
            bound = std::max({bound, senders.weight[at] * share * level_when_dealt(out, cables[at]),
                              senders.heaviest * share * level_when_dealt(in, cables[at])});
        }
    }
    return bound;
}

// Whatever the routes, the busy channels together carry each pair as often as it cannot avoid them.
double bound_at_busy_channels(const Problem& problem, const Blocks& blocks, const Loads& loads, double busy) {
    const SwitchGraph& graph = problem.graph;
    const std::vector<SwitchId>& hosted = problem.demand.possible().senders[kAllHosts].switches;
    std::vector<std::uint8_t> length(graph.channel_count());
    double capacity = 0;
    for (const Link& link : graph.all_links()) {
        length[link.channel] = problem.model.scaled(link.channel, loads[link.channel]) >= busy;
        capacity += length[link.channel] * problem.model.capacity(link.channel);
    }
    const Distances distances(graph, hosted, length, problem.workers);
    double crossings = 0;
    for (const auto& [senders, share, received] : blocks) {
        for (const SwitchId from : senders.switches) {
            const std::span<const std::uint8_t> distance = distances.from(from);
            for (std::size_t i = 0; i < distance.size(); ++i) {
                if (distance[i] != Distances::kUnreachable)
                    crossings += senders.weight[from] * received[hosted[i]] * distance[i];
            }
        }
    }
    return capacity > 0 ? crossings / capacity : 0;
}

// The links that `joins` accepts join the switches into parts, and each part's traffic must cross its border.
template <class Joins>
double bound_at_borders(const Problem& problem, const Blocks& blocks, const Joins& joins) {
    const SwitchGraph& graph = problem.graph;
    if (graph.fabric().component_count() > 1) return 0;
    SwitchSets parts(graph.size());
    for (const Link& link : graph.all_links()) {
        if (joins(link)) parts.join(graph.origin(link), link.to);
    }
    struct Part {
        double out = 0, in = 0, capacity = 0;
    };
    std::vector<Part> part(graph.size());
    for (const Link& link : graph.all_links()) {
        const SwitchId own = parts.find(graph.origin(link));
        if (parts.find(link.to) != own) part[own].capacity += problem.model.capacity(link.channel);
    }
    for (const Block& block : blocks) {
        std::vector<double> sent(graph.size()), received(graph.size());
        double all_received = 0;
        for (SwitchId at{0}; at < graph.size(); ++at) {
            sent[parts.find(at)] += block.senders.weight[at];
            received[parts.find(at)] += block.received[at];
            all_received += block.received[at];
        }
        for (SwitchId at{0}; at < graph.size(); ++at) {
            part[at].out += sent[at] * (all_received - received[at]);
            part[at].in += received[at] * (static_cast<double>(block.senders.total) - sent[at]);
        }
    }
    double bound = 0;
    for (const Part& own : part) {
        if (own.capacity > 0) bound = std::max(bound, std::max(own.out, own.in) / own.capacity);
    }
    return bound;
}

}  // namespace

double search_bound(const Problem& problem, const HostClass& hosts, const Loads& loads) {
    const Blocks blocks = blocks_of(problem, hosts);
    const SwitchGraph& graph = problem.graph;
    const double peak = problem.model.peak(loads);
    double bound = bound_at_own_cables(problem, blocks);
    if (blocks.size() > 1)
        bound = std::max(bound, bound_at_borders(problem, blocks, [](const Link&) { return false; }));
    for (const Bottleneck& corner : problem.demand.possible().bottlenecks) {
        bound = std::max(bound, bound_at_borders(problem, blocks, [&](const Link& link) {
                             return std::ranges::count(corner.exits, link.channel) +
                                        std::ranges::count(corner.exits, link.reverse) ==
                                    0;
                         }));
    }
    // What lies within some hops of the hosts falls into a tree's pods, whatever the loads.
    const std::vector<unsigned> height = hops_from(graph, problem.demand.leading().switches);
    for (unsigned top = 1; top < std::min(std::ranges::max(height), kMaxSwitchHops / 2) && bound < peak;
         ++top) {
        bound = std::max(bound, bound_at_borders(problem, blocks, [&](const Link& link) {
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
        bound = std::max(bound, bound_at_borders(problem, blocks, [&](const Link& link) {
                             return !is_busy(link.channel) && !is_busy(link.reverse);
                         }));
        if (bound < peak)
            bound = std::max(bound, bound_at_busy_channels(problem, blocks, loads, part * peak));
    }
    return bound;
}

}  // namespace ibweave

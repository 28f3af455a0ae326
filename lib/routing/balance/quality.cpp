#include "routing/balance/quality.h"

#include <algorithm>
#include <cmath>

#include "fabric/shuffler.h"
#include "graph/disjoint_sets.h"
#include "graph/distances.h"

namespace ibweave {
namespace {

// A switch sends all its hosts' traffic for one LID by one cable, so the LIDs are dealt out whole.
double bound_at_sources(const Problem& problem, const HostClass& hosts, const std::vector<double>& demand) {
    const SwitchGraph& graph = problem.graph;
    std::vector<double> demand_in(graph.fabric().component_count());
    for (SwitchId at{0}; at < graph.size(); ++at) demand_in[graph.component(at)] += demand[at];
    const double share = hosts.front().share();
    double bound = 0;
    for (const SwitchId at : problem.sources) {
        double capacity = 0;
        bool uniform = true;
        for (const Link& link : graph.links(at)) {
            capacity += 1 / problem.rate_factor[link.channel];
            uniform &= problem.rate_factor[link.channel] == 1;
        }
        if (capacity == 0) continue;
        const double lids = (demand_in[graph.component(at)] - demand[at]) / share / capacity;
        bound = std::max(bound, graph.hosts(at) * share * (uniform ? std::ceil(lids) : lids));
    }
    return bound;
}

// Whatever the routes, the busy channels together carry each pair as often as it cannot avoid them.
double bound_at_busy_channels(const Problem& problem, const std::vector<double>& demand, const Loads& loads,
                              double busy) {
    const SwitchGraph& graph = problem.graph;
    std::vector<std::uint8_t> length(graph.channel_count());
    double capacity = 0;
    for (const Link& link : graph.all_links()) {
        length[link.channel] = loads[link.channel] * problem.rate_factor[link.channel] >= busy;
        capacity += length[link.channel] / problem.rate_factor[link.channel];
    }
    const Distances distances(graph, problem.sources, length, problem.threads);
    double crossings = 0;
    for (const SwitchId from : problem.sources) {
        const std::span<const std::uint8_t> distance = distances.from(from);
        for (std::size_t i = 0; i < distance.size(); ++i) {
            if (distance[i] == Distances::kUnreachable) continue;
            crossings += graph.hosts(from) * demand[problem.sources[i]] * distance[i];
        }
    }
    return capacity > 0 ? crossings / capacity : 0;
}

// The cables that are not busy join the switches into parts, and each part's traffic must cross its border.
double bound_at_borders(const Problem& problem, const std::vector<double>& demand, const Loads& loads,
                        double busy) {
    const SwitchGraph& graph = problem.graph;
    if (graph.fabric().component_count() > 1) return 0;
    SwitchSets parts(graph.size());
    for (const Link& link : graph.all_links()) {
        const double scaled =
            std::max(loads[link.channel], loads[link.reverse]) * problem.rate_factor[link.channel];
        if (scaled < busy) parts.join(graph.origin(link), link.to);
    }
    struct Part {
        double hosts = 0;
        double demand = 0;
        double capacity = 0;
    };
    std::vector<Part> part(graph.size());
    Part all;
    for (SwitchId at{0}; at < graph.size(); ++at) {
        Part& own = part[parts.find(at)];
        for (Part* sum : {&own, &all}) {
            sum->hosts += graph.hosts(at);
            sum->demand += demand[at];
        }
        for (const Link& link : graph.links(at)) {
            if (parts.find(link.to) != parts.find(at)) own.capacity += 1 / problem.rate_factor[link.channel];
        }
    }
    double bound = 0;
    for (const Part& own : part) {
        const double crossing =
            std::max(own.hosts * (all.demand - own.demand), own.demand * (all.hosts - own.hosts));
        if (own.capacity > 0) bound = std::max(bound, crossing / own.capacity);
    }
    return bound;
}

}  // namespace

double search_bound(const Problem& problem, const HostClass& hosts, const Loads& loads) {
    std::vector<double> demand(problem.graph.size());
    for (const Destination& to : hosts) demand[to.at] += to.share();
    const double peak = peak_scaled_load(problem, loads);
    double bound = bound_at_sources(problem, hosts, demand);
    for (const double part : {0.0, 0.3, 0.6, 0.85}) {
        bound = std::max(bound, bound_at_borders(problem, demand, loads, part * peak));
        if (bound < peak)
            bound = std::max(bound, bound_at_busy_channels(problem, demand, loads, part * peak));
    }
    return bound;
}

BisectionSample::BisectionSample(const Problem& problem, const HostClass& hosts) {
    constexpr std::size_t kFlows = 24'000;
    const Fabric& fabric = problem.fabric();
    std::vector<const Destination*> first_lid_of(fabric.endpoints().size());
    for (const Destination& to : hosts) {
        if (to.offset == 0) first_lid_of[to.endpoint] = &to;
    }
    const std::vector<EndpointId>& all = fabric.hosts();
    Shuffler random(1);
    pairings_.resize(std::clamp<std::size_t>(kFlows / all.size(), 1, 64));
    for (std::vector<Flow>& flows : pairings_) {
        const std::vector<unsigned> partner = random.permutation(all.size());
        for (std::size_t i = 0; i < all.size(); ++i) {
            const Destination* to = first_lid_of[all[i]];
            if (to == nullptr) continue;
            flows.push_back(
                {fabric.endpoints()[all[partner[i]]].at, to->at, to->sibling(random.below(to->lid_count))});
        }
    }
}

double BisectionSample::bandwidth(const Routes& routes) const {
    const SwitchGraph& graph = routes.graph();
    std::vector<float> scaled(graph.channel_count());
    std::vector<ChannelId> paths;  // one after the other, each ended by kNone
    double sum = 0;
    std::size_t count = 0;
    for (const std::vector<Flow>& flows : pairings_) {
        paths.clear();
        for (const Flow& flow : flows) {
            const ConstTree tree = routes.tables.toward(flow.lid);
            for (SwitchId at = flow.from; at != flow.to && tree[at] != kNoPort;
                 at = graph.target(paths.back())) {
                paths.push_back(graph.channel(at, tree[at]));
                scaled[paths.back()] += routes.problem->rate_factor[paths.back()];
            }
            paths.push_back(kNone);
        }
        float worst = 1;
        for (const ChannelId channel : paths) {
            if (channel == kNone) sum += 1 / worst;
            worst = channel == kNone ? 1 : std::max(worst, scaled[channel]);
        }
        count += flows.size();
        std::fill(scaled.begin(), scaled.end(), 0);
    }
    return sum / count;
}

// Near the search bound, 1% of bandwidth is worth 9% of peak load. Farther off, it is worth 0.5%.
double Quality::score(double bound) const {
    const double excess = bound > 0 ? std::max(1.0, peak / (kNearBound * bound)) : 1;
    // Products rather than pow(), whose last bit differs between C libraries.
    const double ratio = excess * excess / bisection;
    const double cube = ratio * ratio * ratio;
    return peak * cube * cube * cube;
}

}  // namespace ibweave

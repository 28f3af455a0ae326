#include "analysis/metrics/metrics.h"

#include <algorithm>
#include <array>
#include <limits>

#include "analysis/metrics/link_speeds.h"
#include "analysis/metrics/load_bound.h"
#include "analysis/metrics/permutations.h"
#include "analysis/metrics/trunk_graph.h"
#include "analysis/verify/route_tree.h"
#include "base/parallel.h"

namespace ibweave {
namespace analysis {
namespace {

struct HopTally {
    std::array<std::uint64_t, kMaxHops - 1> parts_by_hops{};
    std::uint64_t shortest = 0;
    Search<unsigned> search;  // from the last destination's switch

    void add(const TrunkGraph& graph, const RouteTree& tree) {
        const SwitchId root = tree.destination().at;
        if (search.order.empty() || search.order.front() != root) graph.nearest_from({&root, 1}, search);
        const std::uint64_t share = kPartsPerPair / tree.destination().lid_count;
        for (const SwitchId at : graph.hosted()) {
            if (!tree.arrives(at) || tree.depth(at) >= parts_by_hops.size()) continue;
            const std::uint64_t parts = (graph.hosts()[at] - (at == root)) * share;
            parts_by_hops[tree.depth(at)] += parts;
            shortest += parts * search.distances[at];
        }
    }
};

void measure_hops(const Fabric& fabric, const ForwardingTables& tables, unsigned threads, Metrics& metrics) {
    const TrunkGraph graph(fabric, relative_speeds(fabric));
    std::vector<HopTally> tallies(worker_count(threads));
    for_each_tree(fabric, tables, Destinations::Hosts, threads,
                  [&](const RouteTree& tree, unsigned worker) { tallies[worker].add(graph, tree); });
    std::uint64_t all = 0, taken = 0, shortest = 0;
    for (const HopTally& tally : tallies) {
        shortest += tally.shortest;
        for (std::size_t hops = 0; hops < tally.parts_by_hops.size(); ++hops) {
            const std::uint64_t parts = tally.parts_by_hops[hops];
            if (parts == 0) continue;
            metrics.pairs_by_hops.resize(std::max(metrics.pairs_by_hops.size(), hops + 1));
            metrics.pairs_by_hops[hops] += static_cast<double>(parts) / kPartsPerPair;
            all += parts;
            taken += parts * hops;
        }
    }
    if (all > 0) metrics.mean_hops = static_cast<double>(taken) / all;
    if (shortest > 0) metrics.stretch = static_cast<double>(taken) / shortest;
}

void measure_loads(const Fabric& fabric, const Verdict& verdict, bool is_spread, Metrics& metrics) {
    const std::vector<double> speeds = relative_speeds(fabric);
    for (ChannelId id{0}; id < speeds.size(); ++id) {
        metrics.mixed_speeds |= speeds[id] > 0 && speeds[id] < 1;
        const double load = verdict.load[id];
        if (load == 0) continue;
        if (metrics.busiest == kNone && load == verdict.peak_load) metrics.busiest = id;
        if (load / speeds[id] <= metrics.peak_load_by_speed) continue;
        metrics.peak_load_by_speed = load / speeds[id];
        metrics.busiest_by_speed = id;
    }
    const auto achieved = [&](double peak) {
        return verdict.hosts.lost_pairs == 0 && !is_spread ? peak : std::numeric_limits<double>::infinity();
    };
    metrics.load_bound = peak_load_bound(fabric, achieved(verdict.peak_load));
    metrics.load_bound_by_speed = metrics.mixed_speeds
                                      ? peak_load_bound(fabric, speeds, achieved(metrics.peak_load_by_speed))
                                      : metrics.load_bound;
}

}  // namespace
}  // namespace analysis

Metrics measure(const Fabric& fabric, const Tables& tables, const Verdict& verdict, unsigned threads) {
    Metrics metrics;
    analysis::measure_hops(fabric, tables.unicast, threads, metrics);
    analysis::measure_permutations(fabric, tables, threads, metrics);
    analysis::measure_loads(fabric, verdict, tables.adaptive != nullptr, metrics);
    return metrics;
}

}  // namespace ibweave

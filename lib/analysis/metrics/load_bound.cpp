// Give the trunks any lengths. Each pair travels at least its distance, so some channel carries at least
// (sum of distances) / (sum of length times capacity). The work lies in finding good lengths, and more
// search can only make the bound tighter, never wrong.
#include "analysis/metrics/load_bound.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "analysis/metrics/trunk_graph.h"
#include "base/counts.h"
#include "base/dealing.h"

namespace ibweave {
namespace analysis {
namespace {

// Trunks that one stage of the search may visit: a count, so that the result does not depend on the clock.
constexpr double kVisitsPerStage = 6e7;
constexpr double kRoundingSlack = 1e-9;

class BoundSearch {
public:
    BoundSearch(const Fabric& fabric, std::span<const double> capacities, const Among& among)
        : fabric_(fabric),
          capacities_(capacities),
          graph_(fabric, capacities, among.hosts),
          hosts_(graph_.hosts()),
          hosts_in_(fabric.component_count()),
          switches_by_hosts_(fabric.component_count()) {
        for (const SwitchId at : graph_.hosted()) {
            hosts_in_[fabric.switches()[at].component] += hosts_[at];
            ++switches_by_hosts_[fabric.switches()[at].component][hosts_[at]];
            common_hosts_ = std::gcd(common_hosts_, hosts_[at]);
        }
        for (const EndpointId host : fabric.hosts())
            lids_ = std::max(lids_, among.is_to_first_lids ? 1 : fabric.endpoints()[host].lid_count);
        for (ChannelId id{0}; id < capacities.size(); ++id) {
            if (fabric.channels()[id].joins_switches()) rates_.insert(capacities[id]);
        }
    }

    double run(double achieved) {
        ceiling_ = achieved;
        for (const SwitchId at : graph_.hosted()) try_own_cables(at);
        if (best_ == 0) return 0;
        if (open()) try_clusters();
        if (open()) try_even_spread();
        if (open()) try_adaptive_lengths();
        return rounded();
    }

private:
    double others(SwitchId at, double inside) const {
        return hosts_in_[fabric_.switches()[at].component] - inside;
    }
    bool open() const { return rounded() < ceiling_ * (1 - kRoundingSlack); }
    void offer(double bound) { best_ = std::max(best_, bound); }
    // How many searches from every switch with hosts a stage can afford.
    double sweeps() const { return kVisitsPerStage / graph_.hosted().size() / graph_.trunks().size(); }

    // A switch's hosts travel together, so every load is a multiple of one step.
    double rounded() const {
        const double step = static_cast<double>(common_hosts_) / lids_;
        double least = std::numeric_limits<double>::max();
        for (const double rate : rates_) {
            least = std::min(least, std::ceil(best_ * rate / step * (1 - kRoundingSlack)) * step / rate);
        }
        return least;
    }

    // A table sends all of a switch's hosts one way to a LID, so its cables share out whole LIDs. What
    // reaches it comes in lumps too: one from each other switch for each LID, or one in all if it has one
    // neighbour.
    void try_own_cables(SwitchId at) {
        CableCounts cables;
        for (const Channel& channel : fabric_.ports(at)) {
            if (channel.joins_switches() && channel.to != at)
                ++cables[capacities_[fabric_.channel_id(at, channel.port)]];
        }
        const double own = hosts_[at], far = others(at, own);
        if (far == 0) return;
        offer(level_when_dealt(far * lids_, cables) * own / lids_);
        double as_large = 0;
        for (const auto& [hosts, switches] : switches_by_hosts_[fabric_.switches()[at].component]) {
            as_large += switches - (hosts == hosts_[at]);
            if (as_large > 0) offer(level_when_dealt(as_large * own * lids_, cables) * hosts / lids_);
        }
        if (graph_.first(at + 1) == graph_.first(at) + 1)
            offer(level_when_dealt(own * lids_, cables) * far / lids_);
    }

    // Cuts around the switches with hosts that lie within some distance of one: a tree's pods and islands.
    void try_clusters() {
        std::set<std::vector<SwitchId>> tried;
        Search<unsigned> around;
        double searches = kVisitsPerStage / graph_.trunks().size();
        for (const SwitchId centre : graph_.hosted()) {
            graph_.nearest_from({&centre, 1}, around);
            for (unsigned radius = 1; radius < around.distances[around.order.back()] && searches > 0;
                 ++radius) {
                std::vector<SwitchId> inside, outside;
                for (const SwitchId at : graph_.hosted()) {
                    if (around.distances[at] != kNone)
                        (around.distances[at] <= radius ? inside : outside).push_back(at);
                }
                if (outside.empty() || !tried.insert(inside).second) continue;
                try_cut(inside, outside);
                searches -= 3;
            }
            if (--searches <= 0) return;
        }
    }

    // Each other switch takes the side that is nearer.
    void try_cut(const std::vector<SwitchId>& inside, const std::vector<SwitchId>& outside) {
        Search<unsigned> in, out;
        graph_.nearest_from(inside, in);
        graph_.nearest_from(outside, out);
        const auto is_inside = [&](SwitchId at) { return in.distances[at] < out.distances[at]; };
        double hosts = 0, capacity = 0;
        for (const SwitchId at : inside) hosts += hosts_[at];
        for (const Trunk& trunk : graph_.trunks()) {
            if (is_inside(trunk.from) && !is_inside(trunk.to)) capacity += trunk.capacity;
        }
        offer(hosts * others(inside.front(), hosts) / capacity);
    }

    void try_lengths(const std::vector<double>& lengths) {
        double volume = 0, travel = 0;
        for (std::size_t id = 0; id < lengths.size(); ++id)
            volume += lengths[id] * graph_.trunks()[id].capacity;
        Search<double> search;
        for (const SwitchId from : graph_.hosted()) {
            graph_.cheapest_from(from, lengths, search);
            for (const SwitchId to : search.order) travel += search.distances[to] * hosts_[from] * hosts_[to];
        }
        if (volume > 0) offer(travel / volume);
    }

    // Length 1 where the weight is above a share of the greatest, and 0 elsewhere.
    void try_heaviest(std::vector<double> weights, double share) {
        const double least = share * *std::max_element(weights.begin(), weights.end());
        for (double& weight : weights) weight = weight >= least;
        try_lengths(weights);
    }

    // By trunk: load over capacity when each switch splits what it passes on over all shortest ways.
    std::vector<double> even_spread() const {
        const std::vector<Trunk>& trunks = graph_.trunks();
        std::vector<double> loads(trunks.size()), flow;
        Search<unsigned> search;
        std::vector<unsigned> nearer;
        for (const SwitchId to : graph_.hosted()) {
            graph_.nearest_from({&to, 1}, search);
            flow.assign(hosts_.begin(), hosts_.end());
            for (std::size_t rank = search.order.size(); rank-- > 1;) {
                const SwitchId at = search.order[rank];
                double capacity = 0;
                nearer.clear();
                for (unsigned id = graph_.first(at); flow[at] > 0 && id < graph_.first(at + 1); ++id) {
                    if (search.distances[trunks[id].to] >= search.distances[at]) continue;
                    nearer.push_back(id);
                    capacity += trunks[id].capacity;
                }
                for (const unsigned id : nearer) {
                    loads[id] += flow[at] / capacity * hosts_[to];
                    flow[trunks[id].to] += flow[at] / capacity * trunks[id].capacity;
                }
            }
        }
        return loads;
    }

    // On a regular topology, an even spread shows which kind of cable is the bottleneck.
    void try_even_spread() {
        if (sweeps() < 1) return;
        const std::vector<double> loads = even_spread();
        ceiling_ = std::min(ceiling_, *std::max_element(loads.begin(), loads.end()));
        if (open()) try_heaviest(loads, 0);
        for (const double share : {0.999, 0.9}) {
            if (open() && sweeps() >= 4) try_heaviest(loads, share);
        }
    }

    // Multiplicative weights: route along the cheapest trunks, and lengthen each by the load that it took.
    void try_adaptive_lengths() {
        constexpr unsigned kRoundsPerTrial = 10, kSweepsPerTrial = 14, kMostTrials = 8;
        std::vector<double> lengths;
        for (const Trunk& trunk : graph_.trunks()) lengths.push_back(1 / trunk.capacity);
        for (unsigned trial = 1; trial <= kMostTrials && trial * kSweepsPerTrial <= sweeps(); ++trial) {
            const double before = rounded();
            for (unsigned round = 0; round < kRoundsPerTrial; ++round) lengthen_by_load(lengths);
            try_lengths(lengths);
            for (const double share : {0.25, 0.02, 0.002}) try_heaviest(lengths, share);
            const bool costly = trial * kSweepsPerTrial * kMostTrials > sweeps();
            if (!open() || (costly && rounded() == before)) return;
        }
    }

    void lengthen_by_load(std::vector<double>& lengths) const {
        constexpr double kGrowth = 0.5, kShortest = 1e-12;
        Search<double> search;
        std::vector<double> flow;
        for (const SwitchId from : graph_.hosted()) {
            graph_.cheapest_from(from, lengths, search);
            flow.assign(hosts_.begin(), hosts_.end());
            for (std::size_t rank = search.order.size(); rank-- > 1;) {
                const unsigned id = search.via[search.order[rank]];
                const Trunk& trunk = graph_.trunks()[id];
                flow[trunk.from] += flow[trunk.to];
                lengths[id] *= 1 + kGrowth * flow[trunk.to] * hosts_[from] / trunk.capacity / best_;
            }
        }
        const double longest = *std::max_element(lengths.begin(), lengths.end());
        for (double& length : lengths) length = std::max(length / longest, kShortest);
    }

    const Fabric& fabric_;
    std::span<const double> capacities_;
    TrunkGraph graph_;
    const std::vector<unsigned>& hosts_;
    std::vector<double> hosts_in_;                                                 // by component
    std::vector<std::map<unsigned, unsigned, std::greater<>>> switches_by_hosts_;  // by component
    std::set<double> rates_;
    unsigned common_hosts_ = 0;  // divides every switch's host count
    unsigned lids_ = 1;          // the most that a host has
    double best_ = 0;
    double ceiling_ = 0;  // the peak of some known flow, which no lengths can exceed
};

}  // namespace
}  // namespace analysis

double peak_load_bound(const Fabric& fabric, double achieved) {
    return peak_load_bound(fabric, std::vector<double>(fabric.channels().size(), 1), achieved);
}

double peak_load_bound(const Fabric& fabric, std::span<const double> capacities, double achieved,
                       const Among& among) {
    return analysis::BoundSearch(fabric, capacities, among).run(achieved);
}

std::string against_bound_words(double peak, double bound) {
    if (std::abs(peak - bound) <= bound * 1e-6) return "the lowest possible";
    return fmt::format("{:.2f} times the lower bound of {}", peak / bound, count_text(bound));
}

}  // namespace ibweave

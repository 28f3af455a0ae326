// All pairs from one side of a cut to the other share what is left of its cables. The cuts are those round
// each switch with hosts, and round the pods and islands that it is in.
#include "failures/cut_bounds.h"

#include <algorithm>
#include <set>

#include "analysis/metrics/link_speeds.h"
#include "analysis/metrics/metrics.h"
#include "analysis/metrics/trunk_graph.h"

namespace ibweave::failures {
namespace {

// In trunks visited. Fewer cuts make the bounds weaker, never wrong.
constexpr std::size_t kCutEffort = 300'000'000;
// Far below any cable's capacity, and far above the error of their sum.
constexpr double kNoCapacity = 1e-6;

class CutBounder {
public:
    CutBounder(const Fabric& fabric, const ByLoss<unsigned>& cut_off)
        : fabric_(fabric),
          cut_off_(cut_off),
          speeds_(relative_speeds(fabric)),
          graph_(fabric, speeds_),
          bounds_(fabric) {}

    ByLoss<CutBound> run() {
        for (const SwitchId at : graph_.hosted()) {
            std::vector<bool> inside(fabric_.switches().size());
            inside[at] = true;
            try_cut(inside, at);
        }
        for (const SwitchId centre : graph_.hosted()) {
            if (effort_ < kCutEffort) try_clusters_round(centre);
        }
        for (CableId id{0}; id < bounds_.cables.size(); ++id) {
            CutBound& bound = bounds_.cables[id];
            bound.peak = std::max(bound.nearby, cut_off_.cables[id] == 0 ? intact_ : 0);
        }
        return std::move(bounds_);
    }

private:
    void try_clusters_round(SwitchId centre) {
        const analysis::Search<unsigned> around = search({centre});
        for (unsigned radius = 0; radius < around.distances[around.order.back()]; ++radius) {
            std::vector<SwitchId> near, far;
            for (const SwitchId at : graph_.hosted()) {
                if (around.distances[at] != kNone)
                    (around.distances[at] <= radius ? near : far).push_back(at);
            }
            if (!far.empty() && effort_ < kCutEffort && tried_.insert(near).second) try_between(near, far);
        }
    }

    // Each other switch takes the side that is nearer. On a tie, either is tried.
    void try_between(const std::vector<SwitchId>& near, const std::vector<SwitchId>& far) {
        const analysis::Search<unsigned> in = search(near), out = search(far);
        for (const unsigned lead : {0, 1}) {
            std::vector<bool> inside(fabric_.switches().size());
            for (const SwitchId at : in.order) inside[at] = in.distances[at] < out.distances[at] + lead;
            try_cut(inside, near.front());
            effort_ += graph_.trunks().size();
        }
    }

    analysis::Search<unsigned> search(const std::vector<SwitchId>& roots) {
        analysis::Search<unsigned> found;
        graph_.nearest_from(roots, found);
        effort_ += graph_.trunks().size();
        return found;
    }

    void try_cut(const std::vector<bool>& inside, SwitchId member) {
        const unsigned component = fabric_.switches()[member].component;
        double hosts_in = 0, hosts_out = 0, capacity = 0;
        std::vector<ChannelId> crossing;
        ListBy<SwitchId, double> held(inside.size());  // of the capacity
        for (SwitchId at{0}; at < inside.size(); ++at) {
            if (fabric_.switches()[at].component != component) continue;
            (inside[at] ? hosts_in : hosts_out) += graph_.hosts()[at];
            if (!inside[at]) continue;
            for (const Channel& channel : fabric_.ports(at)) {
                if (!channel.joins_switches() || inside[channel.to]) continue;
                crossing.push_back(fabric_.channel_id(at, channel.port));
                for (double* sum : {&capacity, &held[at], &held[channel.to]})
                    *sum += speeds_[crossing.back()];
            }
        }
        // Hosts that are cut off may be on either side, so both lose them.
        const auto load = [&](double lost_in, double lost_out, double lost_capacity) {
            const double pairs = std::max(0.0, hosts_in - lost_in) * std::max(0.0, hosts_out - lost_out);
            return capacity - lost_capacity > kNoCapacity ? pairs / (capacity - lost_capacity) : 0;
        };
        intact_ = std::max(intact_, load(0, 0, 0));
        for (const ChannelId id : crossing) {
            const CableId cable = fabric_.channels()[id].cable;
            const unsigned lost = cut_off_.cables[cable];
            double& nearby = bounds_.cables[cable].nearby;
            nearby = std::max(nearby, load(lost, lost, speeds_[id]));
        }
        for (SwitchId at{0}; at < inside.size(); ++at) {
            const unsigned lost = cut_off_.switches[at], others = lost - fabric_.switches()[at].host_count;
            const double peak = inside[at] ? load(lost, others, held[at]) : load(others, lost, held[at]);
            CutBound& bound = bounds_.switches[at];
            bound.peak = std::max(bound.peak, peak);
            if (held[at] > 0) bound.nearby = std::max(bound.nearby, peak);
        }
    }

    const Fabric& fabric_;
    const ByLoss<unsigned>& cut_off_;
    std::vector<double> speeds_;
    analysis::TrunkGraph graph_;
    ByLoss<CutBound> bounds_;
    double intact_ = 0;  // the bound without any loss
    std::set<std::vector<SwitchId>> tried_;
    std::size_t effort_ = 0;
};

}  // namespace

ByLoss<CutBound> cut_bounds(const Fabric& fabric, const ByLoss<unsigned>& cut_off) {
    return CutBounder(fabric, cut_off).run();
}

}  // namespace ibweave::failures

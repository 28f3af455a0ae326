#include "analysis/metrics/demand_figures.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "analysis/metrics/link_speeds.h"
#include "analysis/metrics/load_bound.h"
#include "analysis/verify/route_tree.h"
#include "base/counts.h"
#include "base/parallel.h"

namespace ibweave {
namespace analysis {
namespace {

using Kind = DemandClass::Kind;

// Calls visit(channel, weight) for each channel of the tree that carries any.
template <class Visit>
void follow_senders(const RouteTree& tree, const Senders& senders, const Visit& visit) {
    std::vector<std::uint32_t> behind = senders.weight;
    for (std::size_t rank = tree.arriving().size(); rank-- > 1;) {
        const std::uint16_t at = tree.arriving()[rank];
        if (behind[at] == 0) continue;
        visit(tree.step(at).channel, behind[at]);
        behind[tree.step(at).next] += behind[at];
    }
}

// `senders_of` gives null for a host that gets nothing. The sums are exact, in any order.
std::vector<double> loads_from(const Fabric& fabric, const ForwardingTables& tables, bool is_to_all_lids,
                               const std::function<const Senders*(EndpointId)>& senders_of,
                               unsigned threads) {
    std::vector<std::vector<double>> partial(worker_count(threads),
                                             std::vector<double>(fabric.channels().size()));
    for_each_tree(fabric, tables, Destinations::Hosts, threads, [&](const RouteTree& tree, unsigned worker) {
        const Senders* senders = senders_of(fabric.endpoint_of(tree.lid()));
        if (senders == nullptr || (!is_to_all_lids && tree.lid() != tree.destination().lid)) return;
        const double share = is_to_all_lids ? 1.0 / tree.destination().lid_count : 1;
        follow_senders(tree, *senders,
                       [&](ChannelId id, double weight) { partial[worker][id] += share * weight; });
    });
    for (const std::vector<double>& more : std::span(partial).subspan(1))
        std::ranges::transform(partial[0], more, partial[0].begin(), std::plus());
    return std::move(partial[0]);
}

std::vector<double> loads_among(const Fabric& fabric, const ForwardingTables& tables, const Senders& hosts,
                                bool is_to_all_lids, unsigned threads) {
    const auto senders_of = [&](EndpointId id) {
        return hosts.weight[fabric.endpoints()[id].at] > 0 ? &hosts : nullptr;
    };
    return loads_from(fabric, tables, is_to_all_lids, senders_of, threads);
}

Senders hosts_outside(const Fabric& fabric, const std::vector<SwitchId>& aside) {
    std::vector<unsigned> hosts = addressed_hosts(fabric);
    for (const SwitchId at : aside) hosts[at] = 0;
    return Senders({hosts.begin(), hosts.end()});
}

class DemandMeter {
public:
    DemandMeter(const Fabric& fabric, const ForwardingTables& tables, const DemandClasses& demand,
                unsigned threads)
        : fabric_(fabric),
          tables_(tables),
          demand_(demand),
          threads_(threads),
          speeds_(relative_speeds(fabric)) {}

    DemandFigures measure() const {
        DemandFigures figures{.rail_count = demand_.rail_count};
        for (const Bottleneck& corner : demand_.bottlenecks)
            figures.bottlenecks.push_back(corner.words(fabric_));
        const Senders rest = hosts_outside(fabric_, switches_behind(demand_.bottlenecks));
        if (!demand_.bottlenecks.empty()) {
            figures.rest_host_count = rest.total;
            std::tie(figures.rest_peak_load, figures.rest_load_bound) = peak_and_bound(rest, true);
        }
        for (const DemandClass& traffic : demand_.classes) {
            if (traffic.level < demand_.last_level()) continue;
            if (traffic.kind == Kind::FirstLids)
                std::tie(figures.first_lid_peak_load, figures.first_lid_load_bound) =
                    peak_and_bound(rest, false);
            if (traffic.kind == Kind::Rails) figures.rail_bandwidth = bandwidth(traffic);
            if (traffic.kind == Kind::Tenants && demand_.tenancy) {
                figures.tenant_bandwidth = bandwidth(traffic);
                find_shared_cables(traffic, *demand_.tenancy, figures);
            }
        }
        return figures;
    }

private:
    double peak_of(const std::vector<double>& loads) const {
        double peak = 0;
        for (ChannelId id{0}; id < loads.size(); ++id)
            peak = std::max(peak, loads[id] > 0 ? loads[id] / speeds_[id] : 0);
        return peak;
    }

    std::pair<double, double> peak_and_bound(const Senders& hosts, bool is_to_all_lids) const {
        const double peak = peak_of(loads_among(fabric_, tables_, hosts, is_to_all_lids, threads_));
        return {peak, peak_load_bound(fabric_, speeds_, std::numeric_limits<double>::infinity(),
                                      {hosts.weight, !is_to_all_lids})};
    }

    double bandwidth(const DemandClass& traffic) const {
        const auto senders_of = [&](EndpointId id) { return &demand_.senders[traffic.senders_of[id]]; };
        return traffic.full_link / std::max(traffic.full_link, peak_of(loads_from(fabric_, tables_, false,
                                                                                  senders_of, threads_)));
    }

    // Traffic to shared storage is no tenant's.
    void find_shared_cables(const DemandClass& traffic, const Tenancy& tenancy,
                            DemandFigures& figures) const {
        constexpr unsigned kSeveral = unsigned{kNone} - 1;
        std::vector<unsigned> user(fabric_.plan().cables.size(), kNone);
        for_each_tree(fabric_, tables_, Destinations::Hosts, 1, [&](const RouteTree& tree, unsigned) {
            const EndpointId to = fabric_.endpoint_of(tree.lid());
            const unsigned tenant = tenancy.tenant_of[to];
            if (tenant == kNone || tree.lid() != tree.destination().lid) return;
            follow_senders(tree, demand_.senders[traffic.senders_of[to]], [&](ChannelId id, double) {
                unsigned& own = user[fabric_.channels()[id].cable];
                own = own == kNone || own == tenant ? tenant : kSeveral;
            });
        });
        for (CableId id{0}; id < user.size(); ++id) {
            figures.tenant_cable_count += user[id] != kNone;
            if (user[id] == kSeveral) figures.shared_cables.push_back(id);
        }
        figures.shared_cable_count = figures.shared_cables.size();
        figures.tenant_count = tenancy.tenants.size();
    }

    const Fabric& fabric_;
    const ForwardingTables& tables_;
    const DemandClasses& demand_;
    unsigned threads_;
    std::vector<double> speeds_;
};

std::string peak_words(double peak, double bound) {
    return fmt::format("peak load {}, {}", count_text(peak), against_bound_words(peak, bound));
}

}  // namespace
}  // namespace analysis

std::vector<std::pair<std::string, std::string>> DemandFigures::rows() const {
    constexpr std::size_t kListed = 3;
    std::vector<std::pair<std::string, std::string>> all;
    for (std::size_t i = 0; i < std::min(kListed, bottlenecks.size()); ++i)
        all.emplace_back(i == 0 ? "Bottleneck" : "", bottlenecks[i]);
    if (bottlenecks.size() > kListed)
        all.emplace_back("", fmt::format("and {} more", bottlenecks.size() - kListed));
    if (!bottlenecks.empty())
        all.emplace_back("The rest", fmt::format("among the other {}: {}", counted(rest_host_count, "host"),
                                                 analysis::peak_words(rest_peak_load, rest_load_bound)));
    if (first_lid_peak_load > 0)
        all.emplace_back("First LIDs", analysis::peak_words(first_lid_peak_load, first_lid_load_bound));
    if (rail_bandwidth > 0)
        all.emplace_back("Rails", fmt::format("all-to-all on each of {} rails gets {:.3f} of line rate",
                                              rail_count, rail_bandwidth));
    if (tenant_bandwidth > 0)
        all.emplace_back("Partitions",
                         fmt::format("all-to-all within each gets {:.3f} of line rate", tenant_bandwidth));
    if (tenant_count > 1)
        all.emplace_back("",
                         fmt::format("{} tenants share {} of the {} that they use", count_text(tenant_count),
                                     count_text(shared_cable_count), counted(tenant_cable_count, "cable")));
    return all;
}

DemandFigures measure_demand(const Fabric& fabric, const ForwardingTables& tables,
                             const PortPartitions& partitions, unsigned threads) {
    const DemandClasses demand = DemandClasses::inferred(SwitchGraph::usable(fabric), partitions);
    return demand.classes.empty() ? DemandFigures{}
                                  : analysis::DemandMeter(fabric, tables, demand, threads).measure();
}

std::vector<double> loads_without(const Fabric& fabric, const ForwardingTables& tables,
                                  const std::vector<SwitchId>& aside, unsigned threads) {
    return analysis::loads_among(fabric, tables, analysis::hosts_outside(fabric, aside), true, threads);
}

}  // namespace ibweave

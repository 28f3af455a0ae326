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

// What one class of traffic puts on the fabric. The sums are exact, in any order.
struct Carried {
    explicit Carried(const Fabric& fabric) : loads(fabric.channels().size()), users(loads.size()) {}

    void add(const RouteTree& tree, const Senders& senders, double share, unsigned tenant) {
        std::vector<std::uint32_t> behind = senders.weight;
        for (std::size_t rank = tree.arriving().size(); rank-- > 1;) {
            const std::uint16_t at = tree.arriving()[rank];
            if (behind[at] == 0) continue;
            loads[tree.step(at).channel] += share * behind[at];
            users[tree.step(at).channel].add(tenant);
            behind[tree.step(at).next] += behind[at];
        }
        is_whole &= !tree.arriving().empty() && behind[tree.arriving().front()] == senders.total;
    }

    void add(const Carried& other) {
        for (ChannelId id{0}; id < loads.size(); ++id) {
            loads[id] += other.loads[id];
            users[id].add(other.users[id]);
        }
        is_whole &= other.is_whole;
    }

    std::vector<double> loads;    // by channel
    std::vector<Occupant> users;  // likewise
    bool is_whole = true;         // all of it arrives
};

struct ClassTraffic {
    std::function<const Senders*(EndpointId)> senders_of;  // null for a host that gets nothing
    bool is_to_all_lids = false;
    const Tenancy* tenancy = nullptr;
};

Carried carry(const Fabric& fabric, const ForwardingTables& tables, const ClassTraffic& traffic,
              unsigned threads) {
    std::vector<Carried> partial(worker_count(threads), Carried(fabric));
    for_each_tree(fabric, tables, Destinations::Hosts, threads, [&](const RouteTree& tree, unsigned worker) {
        const EndpointId to = fabric.endpoint_of(tree.lid());
        const Senders* senders = traffic.senders_of(to);
        if (senders == nullptr || (!traffic.is_to_all_lids && tree.lid() != tree.destination().lid)) return;
        partial[worker].add(tree, *senders, traffic.is_to_all_lids ? 1.0 / tree.destination().lid_count : 1,
                            traffic.tenancy != nullptr ? traffic.tenancy->tenant_of[to] : unsigned{kNone});
    });
    for (const Carried& more : std::span(partial).subspan(1)) partial[0].add(more);
    return std::move(partial[0]);
}

ClassTraffic among(const Fabric& fabric, const Senders& hosts, bool is_to_all_lids) {
    return {[&](EndpointId id) { return hosts.weight[fabric.endpoints()[id].at] > 0 ? &hosts : nullptr; },
            is_to_all_lids};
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
            if (traffic.counts_pairs()) continue;
            const Carried carried = carry_class(traffic);
            (traffic.kind == Kind::Rails ? figures.rail_bandwidth : figures.tenant_bandwidth) =
                traffic.full_link / std::max(traffic.full_link, peak_by_speed(carried.loads, speeds_));
            if (traffic.kind == Kind::Tenants) find_shared_cables(carried, figures);
        }
        return figures;
    }

private:
    std::pair<double, double> peak_and_bound(const Senders& hosts, bool is_to_all_lids) const {
        const Carried carried = carry(fabric_, tables_, among(fabric_, hosts, is_to_all_lids), threads_);
        const double peak = peak_by_speed(carried.loads, speeds_);
        const double achieved = carried.is_whole ? peak : std::numeric_limits<double>::infinity();
        return {peak, peak_load_bound(fabric_, speeds_, achieved, {hosts.weight, !is_to_all_lids})};
    }

    Carried carry_class(const DemandClass& traffic) const {
        return carry(fabric_, tables_,
                     {.senders_of = [&](EndpointId id) { return &demand_.senders[traffic.senders_of[id]]; },
                      .tenancy = demand_.tenancy ? &*demand_.tenancy : nullptr},
                     threads_);
    }

    // Traffic to shared storage is no tenant's.
    void find_shared_cables(const Carried& carried, DemandFigures& figures) const {
        std::vector<Occupant> users(fabric_.plan().cables.size());
        for (ChannelId id{0}; id < carried.users.size(); ++id) {
            if (carried.users[id].is_used()) users[fabric_.channels()[id].cable].add(carried.users[id]);
        }
        for (CableId id{0}; id < users.size(); ++id) {
            figures.tenant_cable_count += users[id].is_used();
            if (users[id].is_shared()) figures.shared_cables.push_back(id);
        }
        figures.shared_cable_count = figures.shared_cables.size();
        figures.tenant_count = demand_.tenancy.value().tenants.size();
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
    const Senders hosts = analysis::hosts_outside(fabric, aside);
    return analysis::carry(fabric, tables, analysis::among(fabric, hosts, true), threads).loads;
}

}  // namespace ibweave

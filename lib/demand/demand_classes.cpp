#include "demand/demand_classes.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/counts.h"
#include "demand/compute_rails.h"
#include "fabric/workload.h"

namespace ibweave {
namespace {

using Kind = DemandClass::Kind;
using Weights = ListBy<SwitchId, std::uint32_t>;

// What a host sends in all. A pair of the largest subnet still has a weight of 300.
constexpr double kLineRate = 1 << 24;

// Hosts with the same partitions and the same rail.
struct Cohort {
    const Memberships* memberships;
    unsigned rail;
    std::vector<EndpointId> hosts{};
    std::map<std::size_t, double> peers{};  // by cohort: the share of line rate of each pair with it
    double excess = 1;                      // of what a host would send, over its line rate
};

// A pair counts in the smallest partition that lets it talk.
void find_peers(std::vector<Cohort>& cohorts) {
    struct Group {
        std::vector<std::pair<std::size_t, Membership>> members;
        double hosts = 0;
    };
    std::map<std::pair<PKey, unsigned>, Group> groups;
    for (std::size_t i = 0; i < cohorts.size(); ++i) {
        for (const auto& [key, membership] : *cohorts[i].memberships) {
            Group& group = groups[{key, cohorts[i].rail}];
            group.members.emplace_back(i, membership);
            group.hosts += static_cast<double>(cohorts[i].hosts.size());
        }
    }
    for (const auto& [key, group] : groups) {
        for (const auto& [full, membership] : group.members) {
            if (membership != Membership::Full || group.hosts < 2) continue;
            for (const auto& other : group.members) {
                double& share = cohorts[full].peers[other.first];
                cohorts[other.first].peers[full] = share = std::max(share, 1 / (group.hosts - 1));
            }
        }
    }
    for (std::size_t i = 0; i < cohorts.size(); ++i) {
        double sent = 0;
        for (const auto& [peer, share] : cohorts[i].peers)
            sent += share * static_cast<double>(cohorts[peer].hosts.size() - (peer == i ? 1 : 0));
        cohorts[i].excess = std::max(1.0, sent);
    }
}

class ClassBuilder {
public:
    ClassBuilder(const SwitchGraph& graph, DemandClasses& demand)
        : graph_(graph), fabric_(graph.fabric()), demand_(demand), hosts_(fabric_.hosts()) {}

    void set_aside(unsigned level) {
        for (const Bottleneck& corner : demand_.bottlenecks) {
            if (corner.level != level) continue;
            std::erase_if(hosts_, [&](EndpointId host) {
                return std::ranges::binary_search(corner.behind, fabric_.endpoints()[host].at);
            });
        }
        Weights weights(graph_.size());
        for (const EndpointId host : hosts_) ++weights[fabric_.endpoints()[host].at];
        demand_.rest = add_senders(std::move(weights));
        level_ = level + 1;
    }

    void add_pairs(Kind kind) {
        DemandClass& added = add_class(kind);
        for (const EndpointId host : hosts_) added.senders_of[host] = demand_.rest;
    }

    // `rail_of` is empty for the tenants' class.
    void add_all_to_all(Kind kind, const ListBy<EndpointId, unsigned>& rail_of) {
        const Memberships everybody{{kDefaultPKey, Membership::Full}};
        std::vector<Cohort> cohorts;
        std::map<std::pair<unsigned, unsigned>, std::size_t> numbers;
        double fastest_host = 1;
        for (const EndpointId host : hosts_) {
            const unsigned rail = rail_of.empty() ? 0 : rail_of[host];
            const unsigned own = demand_.tenancy ? demand_.tenancy->kind_of[host] : 0;
            if (rail == kNone || own == kNone) continue;
            const auto [place, is_new] = numbers.try_emplace({own, rail}, cohorts.size());
            if (is_new)
                cohorts.push_back({demand_.tenancy ? &demand_.tenancy->kinds[own] : &everybody, rail});
            cohorts[place->second].hosts.push_back(host);
            fastest_host = std::max(fastest_host, line_gbps(fabric_, host));
        }
        find_peers(cohorts);
        DemandClass& added = add_class(kind);
        added.full_link = kLineRate * graph_.fastest_gbps() / fastest_host;
        for (const Cohort& to : cohorts) {
            Weights weights(graph_.size());
            for (const auto& [peer, share] : to.peers) {
                const double each = std::floor(kLineRate * share / std::max(to.excess, cohorts[peer].excess));
                for (const EndpointId host : cohorts[peer].hosts)
                    weights[fabric_.endpoints()[host].at] += static_cast<std::uint32_t>(each);
            }
            const SendersId id = to.peers.empty() ? kNobody : add_senders(std::move(weights));
            for (const EndpointId host : to.hosts) added.senders_of[host] = id;
        }
    }

private:
    SendersId add_senders(Weights weights) {
        demand_.senders.emplace_back(std::move(weights));
        return demand_.senders.size() - 1;
    }

    DemandClass& add_class(Kind kind) {
        return demand_.classes.emplace_back(
            DemandClass{kind, level_, ListBy<EndpointId, SendersId>(fabric_.endpoints().size(), kNobody)});
    }

    const SwitchGraph& graph_;
    const Fabric& fabric_;
    DemandClasses& demand_;
    std::vector<EndpointId> hosts_;
    unsigned level_ = 0;
};

}  // namespace

DemandClasses::DemandClasses(const SwitchGraph& graph) {
    Weights hosts;
    for (SwitchId at{0}; at < graph.size(); ++at) hosts.push_back(graph.hosts(at));
    senders = {Senders(std::move(hosts)), Senders(Weights(graph.size()))};
}

DemandClasses DemandClasses::inferred(const SwitchGraph& graph, const PortPartitions& partitions) {
    const Fabric& fabric = graph.fabric();
    DemandClasses demand(graph);
    demand.tenancy = Tenancy::of(fabric, partitions);
    if (graph.link_count() == 0) return demand;
    demand.bottlenecks = find_bottlenecks(graph);
    const ListBy<EndpointId, unsigned> rail_of = compute_rails(fabric);
    for (const unsigned rail : rail_of)
        demand.rail_count = std::max(demand.rail_count, rail == kNone ? 0 : rail + 1);
    const bool has_lmc = std::ranges::any_of(
        fabric.hosts(), [&](EndpointId host) { return fabric.endpoints()[host].lid_count > 1; });
    if (demand.bottlenecks.empty() && !demand.tenancy && rail_of.empty() && !has_lmc) return demand;

    ClassBuilder builder(graph, demand);
    const auto add_all_that_may_talk = [&] {
        demand.tenancy ? builder.add_all_to_all(Kind::Tenants, {}) : builder.add_pairs(Kind::Hosts);
    };
    for (unsigned level = 0; level < demand.last_level(); ++level) {
        add_all_that_may_talk();
        builder.set_aside(level);
    }
    if (has_lmc && !demand.tenancy) builder.add_pairs(Kind::FirstLids);
    if (!rail_of.empty()) builder.add_all_to_all(Kind::Rails, rail_of);
    add_all_that_may_talk();
    return demand;
}

std::string DemandClasses::summary() const {
    const std::string all = !tenancy ? "all hosts send to all"
                            : tenancy->tenants.empty()
                                ? "hosts send within their partitions"
                                : fmt::format("hosts send within their partitions ({})",
                                              counted(tenancy->tenants.size(), "tenant"));
    std::vector<std::string> apart;
    if (!bottlenecks.empty())
        apart.push_back(fmt::format("the {} outside {}", counted(senders[rest].total, "host"),
                                    counted(bottlenecks.size(), "bottleneck")));
    if (rail_count > 0) apart.push_back(counted(rail_count, "rail"));
    if (std::ranges::count(classes, Kind::FirstLids, &DemandClass::kind) > 0)
        apart.emplace_back("first LIDs");
    return apart.empty() ? all
                         : fmt::format("{}; balanced by themselves too: {}", all, fmt::join(apart, ", "));
}

}  // namespace ibweave

#include "routing/lanes/path_sl_plan.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "graph/disjoint_sets.h"

namespace ibweave {
namespace {

// By switch: the largest part of the fabric round it whose traffic to another such part shares channels.
std::vector<unsigned> coarse_groups(const SwitchGraph& graph, const Shape& shape) {
    std::vector<unsigned> group(graph.size());
    if (shape.kind == ShapeKind::Dragonfly) {
        for (SwitchId at{0}; at < graph.size(); ++at) group[at] = shape.coordinates[at][0];
    } else if (shape.kind == ShapeKind::FatTree) {
        const unsigned top = *std::max_element(shape.level.begin(), shape.level.end());
        SwitchSets pods(graph.size());
        for (const Link& link : graph.all_links()) {
            if (shape.level[link.to] < top && shape.level[graph.origin(link)] < top)
                pods.join(link.to, graph.origin(link));
        }
        for (SwitchId at{0}; at < graph.size(); ++at) group[at] = pods.find(at);
    }
    return group;
}

// Numbers things in the order in which they are first met.
unsigned number_of(std::map<unsigned, unsigned>& numbers, unsigned thing) {
    return numbers.emplace(thing, numbers.size()).first->second;
}

// A tenant keeps its SL while it has hosts, and a new one gets that with the fewest tenants. The first SL is
// left to hosts of no tenant, if there are enough.
void assign_tenant_keys(const Fabric& fabric, const Tenancy& tenancy, PathSlKeys& keys) {
    std::map<std::uint16_t, std::uint16_t> place_of;
    for (const auto& [port, key] : std::exchange(keys.by_port, {})) {
        if (std::ranges::binary_search(tenancy.tenants, static_cast<PKey>(key.group)))
            place_of[key.group] = key.member % keys.sls.size();
    }
    std::vector<unsigned> tenants_on(keys.sls.size());
    for (const auto& [tenant, place] : place_of) ++tenants_on[place];
    for (const PKey tenant : tenancy.tenants) {
        const auto place = std::min_element(tenants_on.rbegin(), tenants_on.rend());
        if (place_of.try_emplace(raw(tenant), tenants_on.rend() - place - 1).second) ++*place;
    }
    for (const EndpointId host : fabric.hosts()) {
        if (tenancy.tenants.empty() || tenancy.tenant_of[host] == kNone) continue;
        const std::uint16_t tenant = raw(tenancy.tenants[tenancy.tenant_of[host]]);
        keys.by_port[fabric.endpoints()[host].guid] = {tenant, place_of[tenant]};
    }
}

}  // namespace

void assign_keys(const Problem& problem, const Shape& shape, const std::vector<EndpointId>& host_order,
                 PathSlKeys& keys) {
    const Fabric& fabric = problem.fabric();
    if (keys.scheme == PathSlScheme::Tenant)
        return assign_tenant_keys(fabric, problem.demand.possible().tenancy.value_or(Tenancy{}), keys);
    const std::vector<unsigned> group = coarse_groups(problem.graph, shape);
    std::map<unsigned, unsigned> groups;
    std::map<unsigned, unsigned> switches;
    int bands = 1;
    for (const EndpointId host : fabric.hosts()) {
        if (keys.scheme == PathSlScheme::Bbq)
            bands = std::max(bands, shape.coordinates[fabric.endpoints()[host].at].back() + 1);
    }
    for (const EndpointId host : host_order) {
        if (host != kNone) number_of(groups, group[fabric.endpoints()[host].at]);
    }
    for (std::size_t number = 0; number < host_order.size(); ++number) {
        if (host_order[number] == kNone) continue;
        const Endpoint& host = fabric.endpoints()[host_order[number]];
        PathSlKeys::Key key;
        if (keys.scheme == PathSlScheme::Dbbm) {
            key.member = number % keys.sls.size();
        } else if (keys.scheme == PathSlScheme::Bbq) {
            key.member = std::max(0, shape.coordinates[host.at].back()) * keys.sls.size() / bands;
        } else if (shape.kind == ShapeKind::Kns || shape.kind == ShapeKind::HyperX) {
            key.member =
                std::accumulate(shape.coordinates[host.at].begin(), shape.coordinates[host.at].end(), 0);
        } else {
            // Too few groups could not fill the VLs.
            key.group = groups.size() >= keys.sls.size() ? number_of(groups, group[host.at]) : 0;
            key.member = number_of(switches, host.at);
            // A global cable joins just two groups, so one key for each would leave all its lanes but one
            // idle.
            if (shape.kind == ShapeKind::Dragonfly && groups.size() >= keys.sls.size())
                key.group += key.member % 2;
        }
        keys.by_port.emplace(host.guid, key);
    }
}

PathSlPlan::PathSlPlan(const Fabric& fabric, const PathSlKeys& keys)
    : scheme_(keys.scheme),
      sls_(keys.sls),
      key_by_lid_(raw(fabric.top_lid()) + 1),
      is_host_(key_by_lid_.size()) {
    for (const EndpointId id : fabric.hosts()) {
        const Endpoint& host = fabric.endpoints()[id];
        std::fill_n(is_host_.begin() + raw(host.lid), host.lid_count, true);
        const auto key = keys.by_port.find(host.guid);
        if (key != keys.by_port.end())
            std::fill_n(key_by_lid_.begin() + raw(host.lid), host.lid_count, key->second);
    }
}

Sl PathSlPlan::operator()(Lid source, Lid destination) const {
    if (std::max(raw(source), raw(destination)) >= key_by_lid_.size()) return Sl{0};
    const std::optional<PathSlKeys::Key>&from = key_by_lid_[raw(source)], &to = key_by_lid_[raw(destination)];
    // A tenant's traffic with shared storage is on the tenant's SL too, both ways.
    if (scheme_ == PathSlScheme::Tenant && (from || to) && is_host_[raw(source)] &&
        is_host_[raw(destination)])
        return sls_[std::max(from.value_or(PathSlKeys::Key{}).member, to.value_or(PathSlKeys::Key{}).member) %
                    sls_.size()];
    if (!from || !to) return Sl{0};
    // A sum is symmetric, and for the sources behind one channel it varies only with the destination.
    const unsigned sum = from->group != to->group ? from->group + to->group : from->member + to->member;
    return sls_[(scheme_ == PathSlScheme::Path2Sl ? sum : to->member) % sls_.size()];
}

}  // namespace ibweave

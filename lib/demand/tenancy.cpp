#include "demand/tenancy.h"

#include <algorithm>

namespace ibweave {
namespace {

struct Census {
    std::size_t full = 0, limited = 0;

    bool is_tenant() const { return full > 1 && limited < full; }
    // OpenSM makes its own port a full member of the default partition, for management alone.
    bool carries_traffic(PKey key) const {
        return full > (key == kDefaultPKey ? 1 : 0) && full + limited > 1;
    }
};

unsigned tenant_among(const std::vector<PKey>& tenants, const Memberships& memberships) {
    unsigned found = kNone;
    for (const auto& [key, membership] : memberships) {
        const auto tenant = std::ranges::lower_bound(tenants, key);
        if (membership != Membership::Full || tenant == tenants.end() || *tenant != key) continue;
        if (found != kNone) return kNone;
        found = tenant - tenants.begin();
    }
    return found;
}

}  // namespace

std::optional<Tenancy> Tenancy::of(const Fabric& fabric, const PortPartitions& ports) {
    std::vector<std::pair<EndpointId, const Memberships*>> hosts;
    std::map<PKey, Census> census;
    for (const EndpointId host : fabric.hosts()) {
        const auto found = ports.find(fabric.endpoints()[host].guid);
        if (found == ports.end()) continue;
        hosts.emplace_back(host, &found->second);
        for (const auto& [key, membership] : found->second)
            ++(membership == Membership::Full ? census[key].full : census[key].limited);
    }
    if (std::ranges::any_of(census, [&](const auto& each) { return each.second.full == hosts.size(); }))
        return std::nullopt;

    Tenancy tenancy{.kind_of = ListBy<EndpointId, unsigned>(fabric.endpoints().size(), kNone)};
    tenancy.tenant_of = tenancy.kind_of;
    for (const auto& [key, members] : census) {
        if (members.is_tenant()) tenancy.tenants.push_back(key);
    }
    std::map<Memberships, unsigned> numbers;
    for (const auto& [host, all] : hosts) {
        Memberships own = *all;
        std::erase_if(own, [&](const auto& each) { return !census[each.first].carries_traffic(each.first); });
        if (own.empty()) continue;
        const auto [place, is_new] = numbers.try_emplace(own, numbers.size());
        if (is_new) tenancy.kinds.push_back(own);
        tenancy.kind_of[host] = place->second;
        tenancy.tenant_of[host] = tenant_among(tenancy.tenants, own);
    }
    if (numbers.empty() || numbers.size() > kMostKinds) return std::nullopt;
    return tenancy;
}

}  // namespace ibweave

#include "routing/balance/tenant_parting.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "routing/balance/search_bound.h"
#include "routing/balance/tree_trading.h"

namespace ibweave {
namespace {

// Who uses each channel, and how much.
class Occupancy {
public:
    Occupancy(const Routes& routes, const Tenancy& tenancy)
        : routes_(routes),
          tenancy_(tenancy),
          weigher_(routes),
          loads_(routes.graph().channel_count()),
          user_(loads_.size()) {}

    void add(const Destination& to) {
        const unsigned tenant = tenancy_.tenant_of[to.endpoint];
        weigher_.weigh(to, [&](ChannelId channel, std::uint32_t weight) {
            loads_[channel] += weight;
            user_[channel].add(tenant);
        });
    }

    // If the traffic for `to` took the tree of `other`, by a sample of its senders: the channels that would
    // pass `highest`, those of other tenants, and those that it would be the first to use.
    std::tuple<unsigned, unsigned, unsigned> cost(const Destination& to, const Destination& other,
                                                  double highest) const {
        const Problem& problem = *routes_.problem;
        const Senders& senders = problem.demand.toward(to);
        const ConstTree tree = routes_.tree(other);
        const std::size_t stride = 1 + senders.switches.size() / problem.budget.sampled_senders;
        unsigned full = 0, foreign = 0, unused = 0;
        for (std::size_t i = 0; i < senders.switches.size(); i += stride) {
            const SwitchId from = senders.switches[i];
            for (SwitchId at = from; at != to.at && tree[at] != kNoPort;) {
                const ChannelId channel = problem.graph.channel(at, tree[at]);
                full += problem.model.scaled(channel, loads_[channel] + senders.weight[from]) > highest;
                unused += !user_[channel].is_used();
                foreign += user_[channel].is_foreign_to(tenancy_.tenant_of[to.endpoint]);
                at = problem.graph.target(channel);
            }
        }
        return {full, foreign, unused};
    }

    double peak() const { return routes_.problem->model.peak(loads_); }
    std::size_t shared() const { return std::ranges::count_if(user_, &Occupant::is_shared); }

private:
    const Routes& routes_;
    const Tenancy& tenancy_;
    TreeWeigher weigher_;
    Loads loads_;
    std::vector<Occupant> user_;  // by channel
};

// A tenant needs as many trees of its own as it has hosts on its fullest switch. Most switches with several
// tenants must have about that many for all of theirs.
bool has_room(const Problem& problem, const Tenancy& tenancy, const HostClass& hosts) {
    std::vector<std::map<unsigned, unsigned>> present(problem.graph.size());
    std::vector<unsigned> needed(tenancy.tenants.size());
    for (const Destination& to : hosts) {
        if (const unsigned tenant = tenancy.tenant_of[to.endpoint]; tenant != kNone)
            needed[tenant] = std::max(needed[tenant], ++present[to.at][tenant]);
    }
    std::size_t roomy = 0, crowded = 0;
    for (SwitchId at{0}; at < present.size(); ++at) {
        unsigned trees = 0;
        for (const auto& [tenant, count] : present[at]) trees += needed[tenant];
        if (present[at].size() > 1)
            ++(trees <= problem.tuning.trees_for_parting * problem.graph.hosts(at) ? roomy : crowded);
    }
    return roomy > 0 && roomy >= crowded;
}

}  // namespace

bool part_tenants(Routes& routes) {
    const Problem& problem = *routes.problem;
    const DemandClasses& demand = problem.demand.possible();
    if (!demand.tenancy || demand.tenancy->tenants.size() < 2) return false;
    const Tenancy& tenancy = *demand.tenancy;
    HostClass hosts = problem.destinations_of(demand.classes.back());
    if (!has_room(problem, tenancy, hosts)) return false;
    Occupancy before(routes, tenancy), after(routes, tenancy);
    for (const Destination& to : hosts) before.add(to);
    if (before.shared() == 0) return true;

    const double highest = std::max(demand.classes.back().full_link, before.peak());
    const double aim = std::max(demand.classes.back().full_link,
                                search_bound(problem, hosts, Loads(problem.graph.channel_count())));
    std::ranges::stable_sort(hosts, {},
                             [&](const Destination& to) { return tenancy.tenant_of[to.endpoint]; });
    std::vector<std::vector<const Destination*>> open(problem.graph.size());
    for (const Destination& to : hosts) open[to.at].push_back(&to);
    std::vector<std::pair<const Destination*, const Destination*>> trades;
    for (const Destination& to : hosts) {
        std::vector<const Destination*>& trees = open[to.at];
        const Destination* best = trees.front();
        auto least = after.cost(to, *best, aim);
        for (const Destination* other : std::span(trees).subspan(1)) {
            if (const auto cost = after.cost(to, *other, aim); cost < least)
                std::tie(best, least) = std::pair(other, cost);
        }
        if (best != &to) trade_trees(routes, to, *trades.emplace_back(&to, best).second);
        trees.erase(trees.begin());
        after.add(to);
    }
    if (after.shared() < before.shared() && after.peak() <= highest) return true;
    for (; !trades.empty(); trades.pop_back())
        trade_trees(routes, *trades.back().first, *trades.back().second);
    return false;
}

}  // namespace ibweave

// Routes as textbooks have them, to compare others with. They are safe, and nothing balances them.
#include <algorithm>

#include "engines/engines.h"
#include "fabric/stable_hash.h"
#include "routing/trees/next_hops.h"
#include "topology/mismatch.h"

namespace ibweave {
namespace {

// Each entry has a lot of its own, so no route depends on the LIDs or on the other hosts.
void draw_shortest_routes(Routes& routes, const HostClass& hosts) {
    const Fabric& fabric = routes.problem->fabric();
    NextHops next(routes);
    for (const Destination& to : hosts) {
        next.aim_at(to.at);
        const Tree tree = routes.tree(to);
        tree[to.at] = to.exit;
        for (const SwitchId at : next.switches()) {
            const std::array words{routes.problem->tuning.seed, raw(fabric.endpoints()[to.endpoint].guid),
                                   std::uint64_t{to.offset}, raw(fabric.switches()[at].guid)};
            StableHash lot;
            for (const std::uint64_t word : words) lot.add(word);
            tree[at] = next.of(at)[(lot.value() * 0x9E3779B97F4A7C15 >> 32) % next.of(at).size()].port;
        }
    }
}

}  // namespace

Proposal propose_plain_dmodk(const Survey& survey) {
    Proposal proposal = propose_dmodk(survey);
    std::erase_if(proposal.strategies, [](const Strategy& strategy) { return !strategy.formula; });
    if (proposal.strategies.empty())
        throw Mismatch("some switch has two parents that lead to the same top switches");
    proposal.strategies.front().name = "the plain D-mod-K formula";
    proposal.strategies.front().is_left_unbalanced = true;
    return proposal;
}

Proposal propose_random_minimal(const Survey& survey) {
    Proposal proposal = propose_weave(survey);
    for (Strategy& strategy : proposal.strategies) {
        strategy.name = "random shortest routes under the rule of " + strategy.name;
        strategy.paths = Paths::Minimal;
        strategy.formula = draw_shortest_routes;
        strategy.is_left_unbalanced = true;
    }
    return proposal;
}

}  // namespace ibweave

// Changes in which the turn rule is lost or must give way.
#include "routing/repair/implied_rule.h"
#include "routing/rules/switch_orders.h"
#include "tests/engines/helpers.h"
#include "tests/update/mixes.h"

namespace ibweave {
namespace {

Update update_between(const Fabric& before, const Routing& old, const Fabric& after, const Routing& now) {
    return plan_between({before, old.tables, &old.state}, {after, now.tables, &now.state});
}

TEST(LostCrossbar, DarkensNoPairAndMovesFew) {
    for (const bool scramble : {false, true}) {
        const Fabric whole(generate("kns:4,3,1", {.scramble = scramble}));
        const Routing old = route(whole, "weave");
        for (const Switch& crossbar : whole.switches()) {
            if (crossbar.host_count > 0) continue;
            const Fabric left(without(whole.plan(), {crossbar.node}, {}));
            const Update update = update_between(whole, old, left, route_from(whole, old, left));
            EXPECT_EQ(update.verdict.dark_pairs, 0) << whole.plan().nodes[crossbar.node].description;
            EXPECT_LT(update.verdict.moved_share(), 0.2) << whole.plan().nodes[crossbar.node].description;
        }
    }
}

TEST(Takeover, InfersARuleWithRoomForMulticast) {
    for (std::uint64_t seed = 1; seed <= 20; ++seed) {
        const Fabric fabric(generate("random:16,4,2", {.seed = seed}));
        const Routing routing = route(fabric, "weave");
        const Problem problem(fabric, {}, 1, 1);
        const PreviousRoutes previous{fabric, routing.tables.unicast};
        const OldRoutes old(problem, previous);
        const SwitchId far_from_the_root = routing.state.rule.growth_order.back();
        const TurnRule near = up_down_rule(problem.graph, adjacency_order(problem.graph, far_from_the_root));
        const std::optional<TurnRule> rule = implied_rule(problem, old, near, Management::Bound);
        ASSERT_TRUE(rule) << seed;
        EXPECT_EQ(old.illegal_entries(*rule), 0) << seed;
        EXPECT_NO_THROW(MulticastBackbone(problem.graph, *rule)) << seed;
    }
}

TEST(Takeover, KeepsTheLayersThatItFindsEvenWhereAFreshStartWouldTakeMore) {
    for (const auto& [spec, layers] : {std::pair("kns:4,2,2", 2U), std::pair("hyperx:4,4:2", 1U)}) {
        const Fabric whole(generate(spec)), damaged(generate(spec, {.cut = 1}));
        const Request request{.options = {.rebalance_threshold = 10}, .qos = true};
        const Routing old = route(whole, "weave", request);
        const Routing repaired = route_from(whole, old, damaged, "weave", request);
        const Previous found{damaged, repaired.tables};
        const Routing taken_over = route(damaged, "weave", request, &found);
        ASSERT_EQ(route(damaged, "weave", request).state.rule.layer_count(), 2) << spec;
        ASSERT_EQ(repaired.state.rule.layer_count(), layers) << spec;
        EXPECT_EQ(taken_over.state.rule.layer_count(), layers) << spec;
        EXPECT_TRUE(update_between(damaged, repaired, damaged, taken_over).plan.stages.empty()) << spec;
    }
}

}  // namespace
}  // namespace ibweave

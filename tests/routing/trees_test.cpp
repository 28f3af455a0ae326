#include "routing/trees/cheapest_tree.h"
#include "routing/trees/multicast_backbone.h"
#include "tests/routing/oracle.h"
#include "topology/mismatch.h"

namespace ibweave::oracle {
namespace {

using Trees = OnAnyFabric;
INSTANTIATE_TEST_SUITE_P(Seed, Trees, seeds());

// Whole numbers, so that sums are exact.
std::vector<float> any_prices(const SwitchGraph& graph, unsigned seed, unsigned lowest, unsigned spread) {
    Shuffler random(seed);
    std::vector<float> prices(graph.channel_count());
    for (float& price : prices) price = lowest + random.below(spread);
    return prices;
}

float price_of(const Walk& route, const std::vector<float>& prices) {
    float sum = 0;
    for (const ChannelId channel : route) sum += prices[channel];
    return sum;
}

float cheapest_legal(const Routes& routes, SwitchId from, SwitchId to, const std::vector<float>& prices) {
    float least = std::numeric_limits<float>::infinity();
    for (const Walk& route : all_walks(routes.graph(), from, to)) {
        if (climbs(routes.rule, route)) least = std::min(least, price_of(route, prices));
    }
    return least;
}

// One tree cannot give every switch its own shortest legal route, but a neighbour always has it.
TEST_P(Trees, OfShortRoutesAreLegalAndKnowTheirLengths) {
    EXPECT_TRUE(all_arrive_legally(routes, problem.management));
    const std::vector<float> one_each(graph.channel_count(), 1);
    for (SwitchId to{0}; to < graph.size(); ++to) {
        for (SwitchId from{0}; from < graph.size(); ++from) {
            const std::size_t hops = walk(graph, routes.shortest.toward(to), from, to).value().size();
            const float fewest = cheapest_legal(routes, from, to, one_each);
            EXPECT_EQ(routes.shortest.hops(to)[from], hops);
            EXPECT_TRUE(fewest > 1 ? hops >= fewest : hops == fewest) << from << " to " << to;
        }
    }
}

TEST_P(Trees, MayTakeAnyMixOfTheirMinimalNextHops) {
    NextHops next(routes);
    Shuffler random(GetParam());
    for (int mix = 0; mix < 10; ++mix) {
        for (const Destination& to : hosts) {
            next.aim_at(to.at);
            routes.use_shortest_tree(to);
            for (const SwitchId at : next.switches())
                routes.tree(to)[at] = next.of(at)[random.below(next.of(at).size())].port;
            for (const SwitchId at : next.switches())
                ASSERT_EQ(walk(graph, routes.tree(to), at, to.at).value().size(),
                          routes.shortest.hops(to.at)[at]);
        }
        ASSERT_TRUE(all_arrive_legally(routes, hosts));
    }
}

TEST_P(Trees, AreLegalAtAnyPrices) {
    MinimalTreeBuilder minimal(routes);
    DetourTreeBuilder detours(routes);
    for (unsigned round = 0; round < 10; ++round) {
        const std::vector<float> prices = any_prices(graph, round, 1, 1000);
        for (const Destination& to : hosts) minimal.build(to, prices);
        ASSERT_TRUE(all_arrive_legally(routes, hosts));
        for (const Destination& to : hosts) detours.build(to, prices);
        ASSERT_TRUE(all_arrive_legally(routes, hosts));
    }
}

// With the destination as the root, every step towards it is up, and no route stands in another's way.
TEST_P(Trees, AreTheCheapestThatTheRuleAllows) {
    const Fabric single_lids = any_fabric(2 * GetParam());
    const Problem own(single_lids, {}, 1, 1);
    const Destination& to = own.classes.front().front();
    Routes rooted(own, up_down_rule(own.graph, adjacency_order(own.graph, to.at)));
    const auto expect_cheapest = [&](auto builder, const std::vector<float>& prices) {
        builder.build(to, prices);
        for (SwitchId from{0}; from < own.graph.size(); ++from) {
            EXPECT_EQ(price_of(walk(own.graph, rooted.tree(to), from, to.at).value(), prices),
                      cheapest_legal(rooted, from, to.at, prices));
        }
    };
    expect_cheapest(DetourTreeBuilder(rooted), any_prices(own.graph, GetParam(), 1, 100));
    // At these prices a longer route never pays.
    expect_cheapest(MinimalTreeBuilder(rooted), any_prices(own.graph, GetParam(), 1000, 100));
}

TEST_P(Trees, ForMulticastJoinEachTwoMembersByOneLegalRoute) {
    const std::vector<ChannelId> ports =
        MulticastBackbone(graph, routes.rule).ports_for(fabric, fabric.hosts());
    const auto is_on_the_tree = [&](ChannelId id) { return std::ranges::binary_search(ports, id); };
    for (const EndpointId a : fabric.hosts()) {
        for (const EndpointId b : fabric.hosts()) {
            std::vector<Walk> found = all_walks(graph, fabric.endpoints()[a].at, fabric.endpoints()[b].at);
            std::erase_if(found,
                          [&](const Walk& route) { return !std::ranges::all_of(route, is_on_the_tree); });
            ASSERT_EQ(found.size(), 1U);
            EXPECT_TRUE(climbs(routes.rule, found.front()));
        }
    }
}

TEST(ShortestTrees, RefuseARuleThatLeavesAPairWithoutARoute) {
    // Both ends come before the middle, so a route between them would go down and then up.
    const Fabric fabric = Sketch().cable("A", "B").cable("B", "C").build();
    const Problem problem(fabric, {}, 1, 1);
    const TurnRule rule = up_down_rule(
        problem.graph, {switch_named(fabric, "A"), switch_named(fabric, "C"), switch_named(fabric, "B")});
    EXPECT_THROW(ShortestTrees(problem, rule), Mismatch);
}

}  // namespace
}  // namespace ibweave::oracle

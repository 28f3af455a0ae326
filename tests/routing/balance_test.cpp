#include "routing/balance/bandwidth_sample.h"
#include "routing/balance/lower_peak.h"
#include "routing/balance/rounds.h"
#include "routing/balance/search_bound.h"
#include "tests/routing/oracle.h"

namespace ibweave::oracle {
namespace {

class Balancing : public OnAnyFabric {
protected:
    Loads unbalanced() {
        for (const Destination& to : hosts) routes.use_shortest_tree(to);
        return count_loads(routes, hosts);
    }
};
INSTANTIATE_TEST_SUITE_P(Seed, Balancing, seeds());

TEST_P(Balancing, CountsTheLoadsThatWalkingEachPairGives) {
    const Loads walked = unbalanced();
    EXPECT_EQ(loads_of(routes, hosts), walked);
    double peak = 0;
    for (const Link& link : graph.all_links())
        peak = std::max(peak, walked[link.channel] * 4 / fabric.cable_of(link.channel).rate.width);
    EXPECT_EQ(problem.model.peak(walked), peak);
}

TEST_P(Balancing, KeepsItsLoadsTrueFromRoundToRound) {
    Loads loads = balance_minimal(routes, hosts);
    EXPECT_EQ(loads, count_loads(routes, hosts));
    loads = balance_with_detours(routes, hosts);
    EXPECT_EQ(loads, count_loads(routes, hosts));
    const HostClass last(hosts.end() - 2, hosts.end());
    loads = count_loads(routes, {hosts.begin(), hosts.end() - 2});
    add_destinations(routes, last, GetParam() > 6, loads);
    EXPECT_EQ(loads, count_loads(routes, hosts));
    EXPECT_TRUE(all_arrive_legally(routes, hosts));
}

TEST_P(Balancing, KeepsItsLoadsTrueWhenTwoSidesShareTheRounds) {
    const Problem paired(fabric, {}, 2, 2, {}, {.sources_for_pairing = 1, .switches_between_swaps = 1});
    Routes shared(paired, routes.rule);
    const Loads loads = balance_minimal(shared, paired.classes.front());
    EXPECT_EQ(loads, count_loads(shared, hosts));
    EXPECT_TRUE(all_arrive_legally(shared, hosts));
}

TEST_P(Balancing, LowersThePeakByLegalMovesAndReportsItTruly) {
    for (const bool detours : {false, true}) {
        Loads loads = unbalanced();
        const double before = problem.model.peak(loads), bound = search_bound(problem, hosts, loads);
        const Quality after = lower_peak(routes, hosts, loads, {.bound = bound, .detours = detours});
        EXPECT_EQ(loads, count_loads(routes, hosts));
        EXPECT_EQ(after.peak, problem.model.peak(loads));
        EXPECT_THAT(after.peak, testing::AllOf(testing::Le(before), testing::Ge(bound)));
        EXPECT_TRUE(all_arrive_legally(routes, hosts));
    }
}

TEST_P(Balancing, MovesNoEntryThatItIsToKeep) {
    Loads loads = unbalanced();
    const ForwardingTables all = routes.tables;
    lower_peak(routes, hosts, loads, {.detours = true, .keep = &all});
    EXPECT_TRUE(routes.tables == all);
}

TEST_P(Balancing, HasABoundThatNoTablesBeat) {
    Shuffler random(GetParam());
    Sketch sketch =
        Sketch::ring(3, 0).hosts("R0", 2).hosts("R1", 1 + random.below(2)).hosts("R2", random.below(2));
    const Fabric tiny =
        sketch.cable("R0", "R1", {.width = static_cast<std::uint8_t>(1 << random.below(3))}).build();
    const Problem own(tiny, {}, 1, 1);
    Routes any(own, any_rule(own.graph, 1));
    const Loads hint = balance_minimal(any, own.classes.front());
    EXPECT_THAT(search_bound(own, own.classes.front(), hint),
                testing::AllOf(testing::Gt(0), testing::Le(lowest_peak(any, own.classes.front()))));
}

TEST(LoweringThePeak, ReachesTheBestTablesOfASmallTrunk) {
    const Fabric fabric = Sketch()
                              .hosts("A", 3)
                              .hosts("B", 5)
                              .cable("A", "B")
                              .cable("A", "B")
                              .cable("A", "B", {.width = 2})
                              .build();
    const Problem problem(fabric, {}, 1, 1);
    const HostClass& hosts = problem.classes.front();
    Routes routes(problem, any_rule(problem.graph, 1));
    for (const Destination& to : hosts) routes.use_shortest_tree(to);
    Loads loads = loads_of(routes, hosts);
    ASSERT_EQ(problem.model.peak(loads), 15);
    EXPECT_EQ(lower_peak(routes, hosts, loads, {.bound = search_bound(problem, hosts, loads)}).peak,
              lowest_peak(routes, hosts));
}

TEST(BandwidthSamples, GiveEachFlowItsShareOfTheBusiestChannel) {
    // A shift by d puts min(d, 8 - d) flows on each direction of the cable. Those get 1 in all, and the rest
    // 1 each.
    const Fabric fabric = Sketch().hosts("A", 4).hosts("B", 4).cable("A", "B").build();
    const Problem problem(fabric, {}, 1, 1);
    const HostClass& hosts = problem.classes.front();
    Routes routes(problem, any_rule(problem.graph, 1));
    for (const Destination& to : hosts) routes.use_shortest_tree(to);
    EXPECT_NEAR(BandwidthSample::of_shifts(problem, hosts, fabric.hosts()).bandwidth(routes),
                (8 + 8 + 6 + 4 + 2 + 4 + 6 + 8) / 64.0, 1e-6);
    // Of the 70 ways to fill one switch, 1, 16, 36, 16 and 1 have 0 to 4 flows on the cable.
    EXPECT_NEAR(BandwidthSample::of_bisections(problem, hosts).bandwidth(routes),
                (8 + 16 * 8 + 36 * 6 + 16 * 4 + 2) / 560.0, 0.06);
}

}  // namespace
}  // namespace ibweave::oracle

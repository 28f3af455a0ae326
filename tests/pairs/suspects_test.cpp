#include "sim/run/simulate.h"
#include "tests/pairs/site.h"

namespace ibweave::pairs {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(Suspects, AreNoneAmidNoise) {
    const Site site("xgft:8,12:1,8");
    const TestableRoutes routes = site.routes();
    for (const double noise : {0.0, 0.03, 0.15}) {
        const Diagnosis found = find_suspects(routes, site.measure(plan_tests(routes), {}, noise));
        EXPECT_FALSE(found.finds_anything()) << noise;
        EXPECT_THAT(found.retests, IsEmpty());
        EXPECT_NEAR(found.grading.usual_share, 0.96, 0.02);
    }
}

TEST(Suspects, AreJustTheOneSlowCableOrAdapterWhicheverItIs) {
    for (const char* spec : {"xgft:4,4:1,2", "xgft:3,3,3:1,3,2", "kns:4,2,2", "dragonfly:4,2,2"}) {
        const Site site(spec);
        const TestableRoutes routes = site.routes();
        const TestPlan plan = plan_tests(routes);
        for (CableId cable{0}; cable < site.fabric.plan().cables.size(); ++cable) {
            if (routes.testable_legs(cable).empty()) continue;
            const Diagnosis found = find_suspects(routes, site.measure(plan, {{cable, 0.7}}, 0.03, cable));
            ASSERT_THAT(suspected_cables(found), ElementsAre(cable)) << spec;
        }
    }
}

TEST(Suspects, ThatSeveralFaultsAndLostResultsLeaveOpenAreSettledByTheRetests) {
    const Site site("xgft:6,6,4:1,4,4");
    const TestableRoutes routes = site.routes();
    const TestPlan plan = plan_tests(routes);
    unsigned open_at_first = 0;
    for (unsigned seed = 1; seed <= 20; ++seed) {
        Shuffler random(seed);
        std::map<CableId, double> slowed;
        std::set<CableId> planted;
        while (slowed.size() < 5)
            slowed[*planted.emplace(random.below(site.fabric.plan().cables.size())).first] =
                0.25 * (1 + slowed.size() % 3);
        std::vector<PairResult> results = site.measure(plan, slowed, 0.03, seed);
        std::erase_if(results, [&](const PairResult&) { return random.below(2) == 0; });
        Diagnosis found = find_suspects(routes, results);
        open_at_first += suspected_cables(found) != planted;
        for (int turn = 0; turn < 3; ++turn) {
            const std::vector<PairResult> more = site.measure(found.retests, slowed, 0.03, seed);
            results.insert(results.end(), more.begin(), more.end());
            found = find_suspects(routes, results);
        }
        EXPECT_EQ(suspected_cables(found), planted) << seed;
    }
    EXPECT_GT(open_at_first, 0);
}

TEST(Suspects, TellOneSlowDirectionFromOneDisturbedTest) {
    const Site site("xgft:6,8:1,6");
    const TestableRoutes routes = site.routes();
    std::vector<PairResult> results = site.measure(plan_tests(routes), {});
    results[3].gbps /= 2;
    Diagnosis found = find_suspects(routes, results);
    EXPECT_FALSE(found.finds_anything());
    EXPECT_THAT(found.retests, ElementsAre(ElementsAre(results[3].test)));

    const EndpointId sender = results[3].test.source;
    for (PairResult& result : results) result.gbps = result.test.source == sender ? 48 : 96;
    found = find_suspects(routes, results);
    ASSERT_THAT(suspected_cables(found), ElementsAre(site.cable_at(sender)));
    EXPECT_THAT(found.faults.front().suspects.front().legs, ElementsAre(routes.leg_from(sender)));
}

TEST(Suspects, AreNotMadeOfDisturbedTestsThatHappenToMeet) {
    const Site site("xgft:12,24:1,12");
    const TestableRoutes routes = site.routes();
    const CableId planted = site.cable_at(site.fabric.hosts()[100]);
    for (unsigned seed = 1; seed <= 10; ++seed) {
        std::vector<PairResult> results = site.measure(plan_tests(routes), {{planted, 0.5}}, 0.03, seed);
        Shuffler random(seed);
        for (PairResult& result : results) result.gbps *= random.below(20) == 0 ? 0.6 : 1;
        EXPECT_THAT(suspected_cables(find_suspects(routes, results)), ElementsAre(planted)) << seed;
    }
}

TEST(Suspects, AllowForEachRoutesOwnRateAndNeverCallAFabricAtHalfSpeedFine) {
    FabricPlan plan = generate("xgft:6,8:1,4");
    plan.cables.front().rate.width = 1;
    const Site narrow(plan);
    const TestableRoutes routes = narrow.routes();
    std::vector<PairResult> results = narrow.measure(plan_tests(routes), {}, 0.02);
    EXPECT_FALSE(find_suspects(routes, results).finds_anything());
    for (PairResult& result : results) result.gbps /= 2;
    EXPECT_TRUE(find_suspects(routes, results).grading.is_slow_throughout());
}

TEST(Suspects, InSeriesAreAllNamedAndNotTestedAgain) {
    const Site site("xgft:1,8:1,1");
    const TestableRoutes routes = site.routes();
    const Diagnosis found = find_suspects(
        routes, site.measure(plan_tests(routes), {{site.cable_at(site.fabric.hosts()[2]), 0.5}}));
    ASSERT_EQ(found.faults.size(), 1);
    EXPECT_EQ(found.faults.front().suspects.size(), 2);
    EXPECT_TRUE(found.faults.front().is_inseparable);
    for (const PairResult& result :
         site.measure(found.retests, {{site.cable_at(site.fabric.hosts()[2]), 0.5}}))
        EXPECT_EQ(result.gbps, 96);
}

TEST(Suspects, UnderAdaptiveRoutingAreOnlyAdapters) {
    Site site("xgft:6,8:1,6");
    const CableId adapter = site.cable_at(site.fabric.hosts()[7]);
    site.tables.unseen.adaptive_switches = 14;
    const TestableRoutes routes = site.routes();
    const TestPlan plan = plan_tests(routes);
    EXPECT_THAT(suspected_cables(find_suspects(routes, site.measure(plan, {{adapter, 0.5}}))),
                ElementsAre(adapter));
    const TestPlan across{{{site.fabric.hosts()[0], site.fabric.hosts()[6]}}};
    std::vector<PairResult> results = site.measure(plan, {});
    std::erase_if(results, [&](const PairResult& result) { return result.test == across[0][0]; });
    results.push_back({across[0][0], 40});
    const Diagnosis found = find_suspects(routes, results);
    EXPECT_THAT(found.faults, IsEmpty());
    EXPECT_EQ(found.unexplained.size(), 1);
}

// The plan is for the fabric as it claims to be, and the packets meet it as it is.
TEST(Suspects, AreFoundFromWholeRoundsInThePacketSimulator) {
    for (const char* spec : {"xgft:6,6:1,3", "kns:4,2,2"}) {
        const Site site(spec);
        const CableId link = std::ranges::find_if(site.fabric.channels(), &Channel::joins_switches)->cable;
        const CableId adapter = site.cable_at(site.fabric.hosts()[17]);
        FabricPlan plan = site.fabric.plan();
        plan.cables[link].rate.width = 1;
        plan.cables[adapter].rate.width = 2;
        const Fabric faulty(plan);
        const TestableRoutes routes = site.routes();
        std::vector<PairResult> results;
        for (const TestRound& round : plan_tests(routes)) {
            sim::Traffic traffic;
            for (const PairTest test : round) traffic.add_flow(test.source, test.destination);
            const sim::SimResult run =
                sim::simulate(faulty, site.tables, traffic, {.warmup = 500, .duration = 500});
            for (std::size_t i = 0; i < round.size(); ++i) results.push_back({round[i], run.stream_gbps[i]});
        }
        const Diagnosis found = find_suspects(routes, results);
        EXPECT_EQ(suspected_cables(found), (std::set{link, adapter})) << spec;
        EXPECT_THAT(found.outliers, IsEmpty());
    }
}

}  // namespace
}  // namespace ibweave::pairs

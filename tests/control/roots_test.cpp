// Roots of congestion, their trees, victims and jobs, from counters alone.
#include "tests/control/small_tree.h"

namespace ibweave::counters {
namespace {

using testing::UnorderedElementsAre;

class RootsOf : public SmallTree {
protected:
    Diagnosis diagnosis(const PortLoads& loads, std::vector<Job> jobs = {}) const {
        return {sides, activity(loads), &tables, std::move(jobs)};
    }
    Job job(const std::string& a, const std::string& b) const {
        Job made;
        for (const std::string& name : {a, b}) made.servers.emplace_back().adapters = {host(name)};
        return made;
    }
};

TEST_F(RootsOf, StreamsAtLineRateThatMeetNowhereAreNone) {
    EXPECT_THAT(diagnosis({{{"L0-h0", "L1-h0"}, {"L0-h1", "L1-h1"}, {"L1-h0", "L0-h0"}}}).roots, IsEmpty());
}

TEST_F(RootsOf, CollidingFlowsAreAHotCable) {
    PortLoads loads = kTwoFlowsOnOneCable;
    loads.flows.push_back({"L0-h2", "L3-h2"});
    const Diagnosis found = diagnosis(loads);
    ASSERT_EQ(found.roots.size(), 1);
    EXPECT_EQ(found.roots[0].port, side("L0", "S0"));
    EXPECT_EQ(found.roots[0].kind, Root::Kind::HotCable);
    EXPECT_THAT(found.roots[0].senders, UnorderedElementsAre(host("L0-h0"), host("L0-h1")));
    EXPECT_FALSE(found.roots[0].has_victims(sides));
}

TEST_F(RootsOf, ManyFlowsToOneHostAreAHotHostEvenWhereTheyMergeOnASpine) {
    const Diagnosis found =
        diagnosis(kHotHostWithVictim, {job("L0-h1", "L2-h0"), job("L3-h2", "L3-h3"), job("L0-h0", "L1-h0")});
    ASSERT_EQ(found.roots.size(), 1);
    const Root& root = found.roots[0];
    EXPECT_EQ(root.port, side("S0", "L1"));
    EXPECT_EQ(root.kind, Root::Kind::HotHost);
    EXPECT_EQ(root.host, host("L1-h0"));
    EXPECT_EQ(root.tree.size(), 7);
    EXPECT_THAT(root.victims, ElementsAre(host("L2-h0")));
    EXPECT_NEAR(root.victim_gbps, 0.3 * sides.gbps(root.port), 1e-3);
    EXPECT_THAT(found.jobs_by_root[0].causing, ElementsAre(2));
    EXPECT_THAT(found.jobs_by_root[0].held_up, ElementsAre(0));
}

TEST_F(RootsOf, AHostThatTakesLessThanItsLinkBringsAreASlowHost) {
    Activity rates = activity({{{"L0-h0", "L0-h1", 0.4}}});
    rates.ports[side("L0-h0", "L0")].waiting = rates.ports[side("L0", "L0-h1")].waiting = 0.6;
    const Diagnosis found(sides, rates, &tables);
    ASSERT_EQ(found.roots.size(), 1);
    EXPECT_EQ(found.roots[0].kind, Root::Kind::SlowHost);
    EXPECT_EQ(found.roots[0].host, host("L0-h1"));
}

TEST_F(RootsOf, BothKindsAreToldApartWithoutTables) {
    for (const auto& [loads, kind] : {std::pair(kTwoFlowsOnOneCable, Root::Kind::HotCable),
                                      std::pair(kHotHostWithVictim, Root::Kind::HotHost)}) {
        const Diagnosis found(sides, activity(loads), nullptr);
        ASSERT_EQ(found.roots.size(), 1);
        EXPECT_EQ(found.roots[0].kind, kind);
        EXPECT_THAT(found.caveats(), ElementsAre(HasSubstr("Without tables")));
    }
}

}  // namespace
}  // namespace ibweave::counters

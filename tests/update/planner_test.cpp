#include "routing/update/planner.h"

#include "tests/analysis/routed.h"
#include "tests/engines/helpers.h"
#include "tests/update/mixes.h"

namespace ibweave {
namespace {

using Kind = Stage::Kind;

Update safely_planned(const Transition& transition) {
    std::mt19937 random;
    Update update = plan_update(transition);

    EXPECT_TRUE(mixes_are_safe(transition, update.plan, 8, random));
    return update;
}

std::vector<Kind> kinds_in(const Update& update) {
    std::vector<Kind> kinds;
    kinds.reserve(update.plan.stages.size());
    for (const Stage& stage : update.plan.stages) kinds.push_back(stage.kind);
    return kinds;
}

Routing rooted_at(const Fabric& fabric, unsigned root) {
    return route(fabric, "updown", {.roles = {.roots = {SwitchId(root)}}});
}

UpdatePlan all_at_once(const Transition& transition) {
    Stage stage{Kind::Move};
    const ForwardingTables& to = transition.to.unicast;
    for (unsigned lid = 1; lid < to.lid_count(); ++lid) {
        for (SwitchId at{0}; at < to.switch_count(); ++at)
            stage.writes.push_back({static_cast<Lid>(lid), to.port(at, static_cast<Lid>(lid)), at});
    }
    return {{stage}};
}

// Routes to "C-h0" in a triangle: first A, B, C and then B, A, C.
struct Triangle : testing::Test {
    Triangle() {
        before.send("A", "C-h0", "B");
        after.send("B", "C-h0", "A");
    }
    EntryWrite write(const char* at, const char* via) const {
        return {lid_named(before.fabric, "C-h0"), before.fabric.channels()[before.channel(at, via)].port,
                switch_named(before.fabric, at)};
    }
    Transition transition() const { return {before.fabric, before.tables, after.tables}; }

    Routed before{
        Sketch().hosts("A", 2).hosts("B", 3).hosts("C", 1).cable("A", "B").cable("B", "C").cable("C", "A")};
    Routed after = before;
};

TEST_F(Triangle, AnEntryWaitsForThoseFurtherAlongItsNewRoute) {
    const Update update = safely_planned(transition());
    ASSERT_EQ(kinds_in(update), std::vector({Kind::Move, Kind::Move}));
    EXPECT_EQ(update.plan.stages[0].writes.at(0).at, switch_named(before.fabric, "A"));
    EXPECT_EQ(update.summary(), "2 stages, 2 entries; 16.67% of host pairs moved, 0 repaired, 0 dark");
}

TEST_F(Triangle, BrokenRoutesAreRepairedBeforeAnyOtherMoves) {
    before.set_entry("C", "A-h1", kNoPort);
    const Update update = safely_planned(transition());
    EXPECT_EQ(kinds_in(update), std::vector({Kind::Repair, Kind::Move, Kind::Move}));
    EXPECT_EQ(update.verdict.repaired_pairs, 1);
}

TEST_F(Triangle, NoWorkingRouteMovesOntoAnInactiveCable) {
    Transition waiting = transition();
    waiting.hindrances.inactive = {before.fabric.channels()[before.channel("A", "C")].cable};
    const Update update = plan_update(waiting);
    EXPECT_EQ(kinds_in(update), std::vector({Kind::Await, Kind::Move, Kind::Move}));
    EXPECT_THAT(check_plan(waiting, plan_stages(transition())).fault, HasSubstr("be lost"));
}

TEST_F(Triangle, TheCheckRefusesAForwardingLoopADeadEndAndAShortPlan) {
    EXPECT_THAT(check_plan(transition(), all_at_once(transition())).fault, HasSubstr("can loop"));
    const Stage first{Kind::Move, {write("A", "C")}}, second{Kind::Move, {write("B", "A")}};
    EXPECT_EQ(check_plan(transition(), {{first, second}}).fault, "");
    EXPECT_THAT(check_plan(transition(), {{second, first}}).fault, HasSubstr("stage 1: "));
    EXPECT_THAT(check_plan(transition(), {{first}}).fault, HasSubstr("does not end"));
    Stage blank = second;
    blank.writes[0].port = kNoPort;
    EXPECT_THAT(check_plan(transition(), {{blank, first, second}}).fault, HasSubstr("be lost"));
    blank.kind = Kind::Blank;
    const PlanVerdict lossy = check_plan(transition(), {{blank, first, second}});
    EXPECT_EQ(lossy.fault, "");
    EXPECT_EQ(lossy.dark_pairs, 5);
}

TEST_F(Triangle, TheCheckCountsDarkPairsBehindEitherPortOfAnEntryInDoubt) {
    const EntryWrite other = write("A", "C");
    const Hindrances hindrances{{before.fabric.channels()[before.channel("A", "C")].cable},
                                {other.at},
                                {{other.lid, other.at, other.port}}};
    const Stage repair{Kind::Repair, {write("B", "C")}};
    Stage blank{Kind::Blank, repair.writes};
    blank.writes[0].port = kNoPort;
    const PlanVerdict verdict = check_plan({before.fabric, before.tables, before.tables, hindrances},
                                           {{{Kind::Await}, blank, repair}});
    EXPECT_EQ(verdict.fault, "");
    EXPECT_EQ(verdict.dark_pairs, 5);  // the three hosts of B, and the two of A
}

TEST_F(Triangle, AForwardingLoopInForceIsEndedFirst) {
    before.send("B", "C-h0", "A");
    const Update update = safely_planned(transition());
    EXPECT_TRUE(update.plan.begins_with_loop);
    EXPECT_EQ(kinds_in(update), std::vector({Kind::Blank, Kind::Repair}));
    EXPECT_EQ(update.verdict.dark_pairs, 0);
}

TEST(Planner, LeavesACreditLoopByBlankingLessThanADestination) {
    const Routed ring(Sketch::ring(5, 1));
    ASSERT_FALSE(ring.verdict().hosts.credit_loop.empty());
    const Routing safe = route(ring.fabric, "updown");
    const Update update = safely_planned({ring.fabric, ring.tables, safe.tables});
    EXPECT_TRUE(update.plan.begins_with_loop);
    EXPECT_THAT(update.warnings(), Contains(HasSubstr("have a loop")));
    EXPECT_EQ(update.verdict.dark_pairs, 2);  // one turn in each direction
}

TEST(Planner, ChangesBetweenAnyTwoRulesWithoutALoss) {
    unsigned by_waypoints = 0;
    for (const char* spec : {"torus:5,5:1", "random:20,4,2", "ring:7,1", "dragonfly:3,1,1", "kns:4,2,1"}) {
        const Fabric fabric(generate(spec));
        const Routing from = rooted_at(fabric, 0);
        for (unsigned root = 1; root < 7; ++root) {
            const Routing to = rooted_at(fabric, root);
            const Transition transition{fabric, from.tables, to.tables};
            const Update update = safely_planned(transition);
            EXPECT_EQ(update.verdict.dark_pairs, 0) << spec;
            EXPECT_EQ(plan_directly(transition).has_value(), update.plan.waypoints == 0) << spec;
            by_waypoints += update.plan.waypoints > 0;
            // The last resort is safe too.
            const PlanVerdict blanking = check_plan(transition, plan_stages(transition));
            EXPECT_EQ(blanking.fault, "") << spec;
            EXPECT_LT(blanking.dark_pairs, blanking.pairs / 2) << spec;
        }
    }
    EXPECT_GT(by_waypoints, 0);
}

TEST(Planner, LosesNothingUnderOneRule) {
    for (std::uint64_t seed = 1; seed <= 10; ++seed) {
        const Fabric fabric(generate("random:24,4,2", {.seed = seed}));
        const Routing from = rooted_at(fabric, 0);
        Routing to = from;
        const Problem problem(fabric, {}, 1, 1);
        Routes shortest(problem, from.state.rule);
        for (const Destination& host : problem.classes.front()) shortest.use_shortest_tree(host);
        to.tables.unicast = shortest.tables;
        const Update update = safely_planned({fabric, from.tables, to.tables});
        EXPECT_GT(update.verdict.moved_pairs, 0);
        EXPECT_EQ(update.verdict.dark_pairs, 0) << seed;
    }
}

struct Layers : testing::Test {
    const Fabric fabric{generate("torus:5,5:1")};
    const Routing flat = route(fabric, "updown", {.options = {.lane_vls = {Vl{0}}}, .qos = true});
    const Routing layered = route(fabric, "weave", with_qos());
};

TEST_F(Layers, MapsGoBeforeRoutesThatNeedThem) {
    ASSERT_EQ(layered.state.rule.layer_count(), 2);
    const Transition transition{fabric, flat.tables, layered.tables};
    Update update = safely_planned(transition);
    ASSERT_THAT(kinds_in(update), Contains(Kind::Sl2Vl));
    std::stable_partition(update.plan.stages.begin(), update.plan.stages.end(),
                          [](const Stage& stage) { return stage.kind != Kind::Sl2Vl; });
    EXPECT_THAT(check_plan(transition, update.plan).fault, HasSubstr("credit loop"));
}

TEST_F(Layers, MapsStayUntilNoRouteNeedsThem) {
    const Transition transition{fabric, layered.tables, flat.tables};
    Update update = safely_planned(transition);
    EXPECT_NE(kinds_in(update).front(), Kind::Sl2Vl);
    ASSERT_THAT(kinds_in(update), Contains(Kind::Sl2Vl));
    std::stable_partition(update.plan.stages.begin(), update.plan.stages.end(),
                          [](const Stage& stage) { return stage.kind == Kind::Sl2Vl; });
    EXPECT_THAT(check_plan(transition, update.plan).fault, HasSubstr("stage 1: a credit loop"));
}

TEST(Planner, CountsTheMulticastTreesInForce) {
    const Fabric ring = Sketch::ring(6, 1).build();
    const Routing from = rooted_at(ring, 0), to = rooted_at(ring, 1);
    Tables with_tree = from.tables;
    with_tree.multicast[static_cast<Lid>(kFirstMulticastLid)] = from.backbone.ports_for(ring, ring.hosts());
    const UpdatePlan plan = safely_planned({ring, from.tables, to.tables}).plan;
    EXPECT_THAT(check_plan({ring, with_tree, to.tables}, plan).fault, HasSubstr("credit loop"));
    EXPECT_TRUE(plan_update({ring, with_tree, to.tables}).plan.cuts_multicast);

    std::erase_if(with_tree.multicast.begin()->second, [&](ChannelId id) {
        return ring.channels()[id].joins_switches() && !to.backbone.has(ring, id);
    });
    EXPECT_FALSE(safely_planned({ring, with_tree, to.tables}).plan.cuts_multicast);
}

}  // namespace
}  // namespace ibweave

#include "inputs/stored_state.h"
#include "pipeline/update.h"
#include "tests/engines/helpers.h"
#include "tests/support/shortest_paths.h"

namespace ibweave {
namespace {

class Reroute : public testing::TestWithParam<const char*> {
protected:
    const Fabric whole{generate(GetParam())};
    const Routing first = route(whole, "weave");
};

INSTANTIATE_TEST_SUITE_P(On, Reroute,
                         testing::Values("xgft:6,6,4:1,6,4", "xgft:9,12:1,4", "kns:6,2,3", "hyperx:5,4:3",
                                         "random:30,5,4"));

TEST_P(Reroute, AnUnchangedFabricChangesNoEntry) {
    const Fabric damaged(generate(GetParam(), {.cut = 1}));
    const Routing repaired = route_from(whole, first, damaged);
    EXPECT_TRUE(route_from(whole, first, whole).tables.unicast == first.tables.unicast);
    EXPECT_TRUE(route_from(damaged, repaired, damaged).tables.unicast == repaired.tables.unicast);
}

TEST_P(Reroute, AHostThatRebootsMovesNoOtherEntry) {
    const Fabric less = less_hosts(whole, {whole.hosts()[7]});
    const Routing down = route_from(whole, first, less);
    EXPECT_EQ(changed_entries(whole, first, less, down), 0U);
    EXPECT_EQ(changed_entries(less, down, whole, route_from(less, down, whole)), 0U);
}

TEST_P(Reroute, ALostCableMovesFewEntriesAndItsRepairFewToo) {
    const Fabric damaged(generate(GetParam(), {.cut = 1}));
    const Routing repaired = route_from(whole, first, damaged);
    const Routing fresh = route(damaged, "weave");
    EXPECT_LE(repaired.verdict.peak_load, 1.1 * fresh.verdict.peak_load + 9);
    EXPECT_LE(changed_entries(whole, first, damaged, repaired),
              changed_entries(whole, first, damaged, fresh));
    EXPECT_LT(changed_entries(whole, first, damaged, repaired),
              whole.hosts().size() * whole.switches().size() / 4);
    const Routing restored = route_from(damaged, repaired, whole);
    EXPECT_LT(changed_entries(damaged, repaired, whole, restored),
              whole.hosts().size() * whole.switches().size() / 4);
    EXPECT_EQ(restored.tables.unicast == first.tables.unicast,
              !std::string(GetParam()).starts_with("random"));
}

TEST(Repair, OfOneCableAmongOthersMovesOnlyRoutesOntoIt) {
    const Fabric both = Sketch::tree(6, 8, 6).cut("L1", "S0").cut("L5", "S3").build();
    const Fabric one = Sketch::tree(6, 8, 6).cut("L5", "S3").build();
    const Routing before = route(both, "weave");
    const Routing after = route_from(both, before, one);
    const double taken = load_between(one, after, "L1", "S0") + load_between(one, after, "S0", "L1");
    EXPECT_GE(taken, 0.8 * 2 * 42);
    const PlanVerdict& change = after.update.verdict;
    EXPECT_EQ(change.moved_pairs, taken);
    EXPECT_EQ(change.dark_pairs, 0);
}

TEST_P(Reroute, FromAStoredStateGivesWhatThePluginWould) {
    std::shared_ptr<const RoutedFabric> last = route_again(whole, "path2sl", with_qos(), nullptr);
    for (const unsigned cut : {1, 2, 3}) {
        Warnings warnings;
        const StateFile file{"state", state_text(last->fabric, last->routing.state)};
        const StoredState stored =
            state_for(last->routing.tables.unicast, file, last->fabric, warnings).value();
        const Fabric damaged(generate(GetParam(), {.cut = cut, .absent = 2 * cut}));
        const Previous previous{stored.fabric, last->routing.tables, &stored.state};
        const Routing offline = route_again(damaged, "path2sl", with_qos(), nullptr, &previous)->routing;
        last = route_again(damaged, "path2sl", with_qos(), last);
        EXPECT_TRUE(offline.tables.unicast == last->routing.tables.unicast) << cut;
        EXPECT_EQ(state_text(damaged, offline.state), state_text(damaged, last->routing.state)) << cut;
    }
}

TEST(KeptRule, StaysWhileItConnectsEverything) {
    const Fabric whole(generate("random:30,6,2"));
    const Request patient{.options = {.rebalance_threshold = 9}};
    const Routing first = route(whole, "updown");
    for (const std::uint64_t seed : {1, 2, 3}) {
        // The last switch of the order has all its neighbours before it, so the rule can spare any of its
        // cables.
        const SwitchId last = first.state.rule.growth_order.back();
        const Fabric damaged(without(whole.plan(), {}, {whole.ports(last)[2 + seed].cable}));
        const Routing repaired = route_from(whole, first, damaged, "updown", patient);
        const SwitchGraph graph = SwitchGraph::usable(damaged);
        for (const Link& link : graph.all_links())
            ASSERT_EQ(repaired.state.rule.rank(link.channel, 0), first.state.rule.rank(link.channel, 0));
    }
}

TEST(KeptRule, GivesWayToBalanceInASecondChangeThatDarkensNoPair) {
    const Fabric whole(generate("torus:4,5:1"));
    const Routing first = route(whole, "weave");
    unsigned by_waypoints = 0;
    for (std::uint64_t seed = 1; seed <= 12; ++seed) {
        const Fabric damaged(generate("torus:4,5:1", {.cut = 2, .seed = seed}));
        const Settled settled = settle_from(whole, first, damaged);
        const double fresh = route(damaged, "weave").verdict.peak_load;
        EXPECT_LE(settled.routed->routing.verdict.peak_load, std::max(1.1 * fresh, fresh + 1)) << seed;
        for (const Update& update : settled.updates) EXPECT_EQ(update.verdict.dark_pairs, 0) << seed;
        by_waypoints += settled.updates.size() > 1 && settled.updates.back().plan.waypoints > 0;
    }
    EXPECT_GT(by_waypoints, 0);
}

TEST(ForeignTables, WithTheSamePeakButLessBandwidthGiveWayToTheOptimum) {
    const Fabric tree(generate("xgft:8,8:1,8"));
    const Routing best = route(tree, "weave");
    // Hosts of one leaf trade their routes, which leaves each load as it is.
    Tables foreign = best.tables;
    const std::vector<EndpointId>& hosts = tree.hosts();
    for (std::size_t i = 0; i < hosts.size(); ++i) {
        const Endpoint& to = tree.endpoints()[hosts[i]];
        const Endpoint& other = tree.endpoints()[hosts[i / 8 * 8 + (i * 3 + i / 8 * 5) % 8]];
        for (SwitchId at{0}; at < tree.switches().size(); ++at) {
            if (at != to.at) foreign.unicast.set(at, to.lid, best.tables.unicast.port(at, other.lid));
        }
    }
    ASSERT_EQ(verify(tree, foreign).peak_load, best.verdict.peak_load);
    const Previous found{tree, foreign};
    EXPECT_TRUE(route(tree, "weave", {}, &found).tables.unicast == best.tables.unicast);
}

TEST(KeptRule, OfAnotherEngineIsNotTakenOver) {
    const Fabric fabric(generate("kns:4,2,1"));
    const Routing first = route(fabric, "kns");
    ASSERT_FALSE(first.verdict.strictly_safe());
    EXPECT_TRUE(route_from(fabric, first, fabric, "updown").verdict.strictly_safe());
}

TEST(KeptRule, ThatGivesUnsafeTablesIsGivenUpWithAWord) {
    const Fabric ring = Sketch::ring(6, 1).build();
    Routing first = route(ring, "weave");
    // Two arrival classes that share a layer but not a rank let routes go all the way round.
    const SwitchGraph graph = SwitchGraph::usable(ring);
    TurnRule lax(graph, 2);
    for (const Link& link : graph.all_links()) {
        lax.set_arrival(link.channel, 1);
        lax.set(link.channel, 0, 0, 1);
        lax.set(link.channel, 1, 0, first.state.rule.rank(link.channel, 0) + 1);
    }
    lax.growth_order = first.state.rule.growth_order;
    first.state.rule = lax;
    first.tables = shortest_path_tables(ring);
    const Routing routing = route_from(ring, first, ring);
    EXPECT_THAT(routing.warnings, Contains(HasSubstr("passed over, as they failed their check")));
    EXPECT_TRUE(routing.verdict.safe());
}

TEST(Booting, HostByHostEndsBalanced) {
    for (const char* spec : {"xgft:6,6:1,4", "ring:6,3"}) {
        const Fabric whole(generate(spec));
        std::vector<EndpointId> off = whole.hosts();
        std::shared_ptr<const RoutedFabric> now;
        while (!off.empty()) {
            off.erase(off.begin() + static_cast<long>(off.size() * 7 / 11));
            now = route_again(less_hosts(whole, off), "weave", {}, now);
            EXPECT_EQ(now->routing.update.verdict.dark_pairs, 0) << spec;
        }
        const double fresh = route(whole, "weave").verdict.peak_load;
        EXPECT_LE(now->routing.verdict.peak_load, std::max(1.1 * fresh, fresh + 6)) << spec;
    }
}

TEST(Booting, InMassesEndsAsAFullRouting) {
    const Fabric whole(generate("xgft:8,8:1,8"));
    std::shared_ptr<const RoutedFabric> now;
    for (const unsigned absent : {48, 32, 16, 0})
        now = route_again(Fabric(generate("xgft:8,8:1,8", {.absent = absent})), "weave", {}, now);
    EXPECT_TRUE(now->routing.tables.unicast == route(whole, "weave").tables.unicast);
}

TEST(Draining, EmptiesASpineButKeepsItReachable) {
    const Fabric whole = Sketch::tree(3, 4, 3).build();
    FabricPlan plan = whole.plan();
    for (const Channel& channel : whole.ports(switch_named(whole, "S1")).subspan(1))
        plan.cables[channel.cable].healthy = false;
    const Routing first = route(whole, "weave");
    const Fabric drained(plan);
    const Routing routing = route_from(whole, first, drained);
    for (const char* leaf : {"L0", "L1", "L2", "L3"}) EXPECT_EQ(load_between(whole, routing, leaf, "S1"), 0);
    EXPECT_TRUE(routing.verdict.strictly_safe());
    EXPECT_TRUE(route_from(drained, routing, whole).tables.unicast == first.tables.unicast);
}

TEST(ForeignTables, AreRepairedWhateverTheyHold) {
    const Fabric fabric(generate("torus:3,5:1"));
    ForwardingTables junk(fabric);
    for (unsigned lid = 1; lid < junk.lid_count(); ++lid) {
        for (SwitchId at{0}; at < fabric.switches().size(); ++at)
            junk.set(at, static_cast<Lid>(lid), static_cast<Port>((lid * 7 + at * 3) % 11));
    }
    const Tables found{junk};
    const Previous previous{fabric, found};
    EXPECT_TRUE(route(fabric, "weave", {}, &previous).verdict.strictly_safe());
}

}  // namespace
}  // namespace ibweave

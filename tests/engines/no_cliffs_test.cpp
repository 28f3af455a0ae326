// A small fault has a small cost, whatever the family of topologies.
#include "analysis/diff/diff.h"
#include "tests/engines/properties.h"
#include "tests/topology/tampered.h"

namespace ibweave {
namespace {

Metrics metrics_of(const Fabric& fabric, std::string_view engine, bool qos = false) {
    const Routing routing = route(fabric, engine, {.options = {.threads = 1}, .qos = qos});
    return measure(fabric, routing.tables, routing.verdict, 1);
}

Fabric any_odd_fabric() {
    const std::string spec =
        between(0, 3) == 0 ? fmt::format("irregular:{},{}", between(3, 9), between(2, 8)) : any_spec();
    const Faults faults{.cut = between(0, 3), .scramble = true, .seed = between(1, 1000)};
    const unsigned some = between(0, 31), strays = some & between(0, 31);
    RC_LOG() << spec << " cut " << faults.cut << " seed " << faults.seed << " strays " << strays << '\n';
    try {
        Tampered tampered(spec, faults);
        const Fabric plain = tampered.build();
        const bool can_swap =
            plain.switches().size() >= 8 && switch_cables(plain).size() > plain.switches().size();
        if (strays & 1) tampered.add_spare(between(1, 2));
        if (strays & 2) tampered.add_storage();
        if (strays & 4) tampered.add_host();
        if (strays & 8) tampered.add_cable();
        if (strays & 16 && can_swap) tampered.swap_cables();
        return tampered.build();
    } catch (const Error&) {
        RC_DISCARD("more faults than the fabric can have");
    }
}

// By a tenth and one switch's hosts in peak load, with no gain in bandwidth to make up for it.
bool is_clearly_worse(const Fabric& fabric, const Metrics& ours, const Metrics& other) {
    const unsigned step = std::ranges::max(fabric.switches(), {}, &Switch::host_count).host_count;
    RC_LOG() << ours.peak_load_by_speed << " and " << ours.bisection_bandwidth << " against "
             << other.peak_load_by_speed << " and " << other.bisection_bandwidth << '\n';
    return ours.peak_load_by_speed > 1.1 * other.peak_load_by_speed + step &&
           ours.bisection_bandwidth < 1.02 * other.bisection_bandwidth;
}

TEST(Property, WeaveIsNeverClearlyWorseThanAnotherEngine) {
    expect_always(
        [] {
            const Fabric fabric = any_odd_fabric();
            const bool qos = between(0, 1) == 1;
            const Metrics weave = metrics_of(fabric, "weave", qos);
            for (const std::string_view engine : engine_names()) {
                try {
                    RC_LOG() << engine << " qos " << qos << ": ";
                    RC_ASSERT_FALSE(is_clearly_worse(fabric, weave, metrics_of(fabric, engine, qos)));
                } catch (const Refusal&) {
                    RC_ASSERT(engine != "weave" && engine != "updown");
                }
            }
        },
        30);
}

TEST(Property, QosIsNeverWorseThanWithout) {
    expect_always(
        [] {
            const Fabric fabric = any_odd_fabric();
            RC_ASSERT_FALSE(
                is_clearly_worse(fabric, metrics_of(fabric, "weave", true), metrics_of(fabric, "weave")));
        },
        60);
}

struct Family {
    const char* spec;
    const char* engine;
    bool qos;
};

void PrintTo(const Family& family, std::ostream* out) {
    *out << family.spec << (family.qos ? " qos" : "");
}

class Strays : public testing::TestWithParam<Family> {};
INSTANTIATE_TEST_SUITE_P(On, Strays,
                         testing::Values(Family{"xgft:4,4,6:1,4,4", "dmodk", false},
                                         Family{"kns:8,2,2", "kns", false}, Family{"kns:4,3,2", "kns", true},
                                         Family{"hyperx:6,6:3", "hyperx", false},
                                         Family{"dragonfly:6,3,2", "dragonfly", true},
                                         Family{"megafly:3,3,3", "megafly", true}));

TEST_P(Strays, SeveralAtOnceAndBesideAFaultCostLittle) {
    const auto [spec, engine, qos] = GetParam();
    for (unsigned seed = 1; seed <= 4; ++seed) {
        Tampered tampered(spec, {.cut = seed % 2, .scramble = true, .seed = seed});
        const Fabric plain = tampered.build();
        const Metrics before = metrics_of(plain, engine, qos);
        tampered.add_spare(1);
        tampered.add_spare(1);
        tampered.add_storage();
        const Fabric fabric = tampered.build();
        // Each of its two cables must carry that many, on top of what the channels beyond had.
        const std::size_t storage_pairs = plain.hosts().size();
        for (const char* name : {engine, "weave"}) {
            const Routing routing = route(fabric, name, {.qos = qos});
            EXPECT_TRUE(verdict_with_multicast(fabric, routing).safe());
            EXPECT_EQ(routing.fallback, "");
            const Metrics after = measure(fabric, routing.tables, routing.verdict);
            EXPECT_LE(after.peak_load_by_speed, 1.1 * before.peak_load_by_speed + storage_pairs)
                << name << " seed " << seed << " by " << routing.method;
            EXPECT_GE(after.bisection_bandwidth, 0.9 * before.bisection_bandwidth)
                << name << " seed " << seed;
        }
    }
}

TEST(SpareSwitch, MovesNoRouteOfAKns) {
    Tampered tampered("kns:8,2,2", {});
    const Fabric plain = tampered.build();
    tampered.add_spare(1);
    const Fabric fabric = tampered.build();
    EXPECT_EQ(changed_entries(plain, route(plain, "weave"), fabric, route(fabric, "weave")), 0U);
}

// The lenient reading of this one is a HyperX.
TEST(Weave, TakesADamagedDragonflyForWhatItIs) {
    for (unsigned seed = 1; seed <= 8; ++seed) {
        const Fabric fabric(generate("dragonfly:5,1,1", {.cut = 1, .scramble = true, .seed = seed}));
        EXPECT_EQ(route(fabric, "weave", with_qos()).method, route(fabric, "dragonfly", with_qos()).method);
    }
}

// A swap between dimensions has two readings, either of which will do for routing.
TEST(SwappedCables, LeaveAKnsItsDimensionOrder) {
    for (unsigned seed = 1; seed <= 12; ++seed) {
        Tampered tampered("kns:12,2,2", {.scramble = true, .seed = seed});
        tampered.swap_cables();
        EXPECT_THAT(route(tampered.build(), "weave").method, HasSubstr("dimension order")) << seed;
    }
}

TEST(Kns, KeepsDimensionOrderAwayFromItsFaultsInAnyNumberOfDimensions) {
    for (const char* spec : {"kns:6,3,1", "kns:4,4,1"}) {
        const Fabric whole(generate(spec)), damaged(generate(spec, {.cut = 2}));
        const Routing intact = route(whole, "kns"), one = route(damaged, "kns"),
                      two = route(damaged, "kns", with_qos());
        const TablesDiff moved =
            diff_tables({whole, intact.tables, intact.verdict}, {damaged, one.tables, one.verdict});
        EXPECT_LT(moved.host_pairs_rerouted, moved.host_pairs_compared / 10) << spec;
        EXPECT_LT(two.verdict.peak_load, 0.8 * one.verdict.peak_load) << spec;
    }
}

TEST(KnsWithQos, KeepsItsSecondVlWhicheverTwoCablesARouterLoses) {
    const Fabric whole(generate("kns:4,3,1"));
    const SwitchId router = whole.endpoints()[whole.hosts()[21]].at;
    const SwitchGraph graph = SwitchGraph::cabled(whole);
    for (const Link& kept : graph.links(router)) {
        std::vector<CableId> lost;
        for (const Link& link : graph.links(router)) {
            if (link.channel != kept.channel) lost.push_back(whole.channels()[link.channel].cable);
        }
        const Fabric damaged(without(whole.plan(), {}, lost));
        const Routing routing = route(damaged, "kns", with_qos());
        EXPECT_NE(routing.choice.candidates.at(0).outcome, StrategyResult::Outcome::Unfit) << raw(kept.port);
        EXPECT_TRUE(verdict_with_multicast(damaged, routing).safe());
    }
}

TEST(IrregularTrees, ThatAreTinyArePackedToTheBound) {
    for (const unsigned seed : {11, 14, 28, 69}) {
        const Metrics metrics = metrics_of(Fabric(generate("irregular:6,4", {.seed = seed})), "weave");
        EXPECT_EQ(metrics.peak_load_by_speed, metrics.load_bound_by_speed) << seed;
    }
}

TEST(IrregularTrees, WithHostsOnTheirSpinesFindAnOrderThatLetsThoseTalk) {
    for (const unsigned seed : {1, 29, 114, 212, 280}) {
        const Metrics metrics = metrics_of(Fabric(generate("irregular:6,4", {.seed = seed})), "weave");
        EXPECT_LE(metrics.peak_load_by_speed, 1.1 * metrics.load_bound_by_speed) << seed;
    }
}

TEST(IrregularTrees, ComeWithinATenthOfTheBound) {
    for (unsigned seed = 1; seed <= 60; ++seed) {
        const Metrics metrics = metrics_of(Fabric(generate("irregular:20,16", {.seed = seed})), "weave");
        EXPECT_LE(metrics.peak_load_by_speed, 1.1 * metrics.load_bound_by_speed) << seed;
        EXPECT_GE(metrics.peak_load_by_speed, metrics.load_bound_by_speed * (1 - 1e-9)) << seed;
    }
}

// Four hosts over three cables: one cable brings all 12 senders to two of them.
TEST(IrregularTrees, TheBoundKnowsThatOneNeighbourSendsEachHostByOneCable) {
    Sketch sketch;
    for (int cable = 0; cable < 3; ++cable) sketch.cable("leaf", "spine");
    for (int cable = 0; cable < 12; ++cable) sketch.cable("big", "spine");
    const Metrics metrics = metrics_of(sketch.hosts("leaf", 4).hosts("big", 12).build(), "weave");
    EXPECT_EQ(metrics.load_bound, 24);
    EXPECT_EQ(metrics.peak_load_by_speed, 24);
}

// Three switches of four hosts send to one host behind two cables: one cable brings it eight of them.
TEST(IrregularTrees, TheBoundKnowsThatASwitchsHostsArriveTogether) {
    Sketch sketch;
    for (const char* spine : {"spine-a", "spine-b"}) {
        sketch.cable("small", spine);
        for (const char* leaf : {"a", "b", "c"}) {
            for (int cable = 0; cable < 9; ++cable) sketch.cable(leaf, spine);
        }
    }
    sketch.hosts("small", 1).hosts("a", 4).hosts("b", 4).hosts("c", 4);
    const Metrics metrics = metrics_of(sketch.build(), "weave");
    EXPECT_EQ(metrics.load_bound, 8);
    EXPECT_EQ(metrics.peak_load_by_speed, 8);
}

// Here no single move lowers the peak, and sideways moves that always take the same way go round in circles.
TEST(IrregularTrees, SmallOnesTakeTheLastStepToTheBound) {
    for (const unsigned seed : {3, 168}) {
        const Metrics metrics = metrics_of(Fabric(generate("irregular:12,8", {.seed = seed})), "weave");
        EXPECT_LE(metrics.peak_load_by_speed, 1.1 * metrics.load_bound_by_speed) << seed;
    }
}

TEST(AfterAFault, RoutesThatAreRepairedWellNeedNoFullRouting) {
    const Fabric whole(generate("random:64,8,4")), damaged(generate("random:64,8,4", {.cut = 1}));
    const Routing first = route(whole, "weave"), repaired = route_from(whole, first, damaged);
    EXPECT_THAT(repaired.choice.candidates, testing::IsEmpty());
    EXPECT_LE(repaired.verdict.peak_load, 1.1 * first.verdict.peak_load);
    // More cable than at the last full routing may allow a better one.
    EXPECT_FALSE(route_from(damaged, route(damaged, "weave"), whole).choice.candidates.empty());
}

}  // namespace
}  // namespace ibweave

// What each engine promises beyond safety, on fabrics whose optimum is known.
#include "tests/engines/helpers.h"

namespace ibweave {
namespace {

constexpr Faults kScrambled{.scramble = true};

Metrics metrics_of(const Fabric& fabric, const Routing& routing) {
    return measure(fabric, routing.tables, routing.verdict);
}

TEST(Kns, LoadsEveryChannelAlike) {
    // p^2 (k - 1) k^(n - 1) pairs
    EXPECT_EQ(route(Fabric(generate("kns:6,2,3", kScrambled)), "kns").verdict.peak_load, 9 * 5 * 6);
    EXPECT_EQ(route(Fabric(generate("kns:4,3,2", kScrambled)), "kns").verdict.peak_load, 4 * 3 * 16);
    EXPECT_EQ(route(Fabric(generate("kns:3,5:2", kScrambled)), "kns").verdict.peak_load, 4 * 4 * 3);
    EXPECT_EQ(route(Fabric(generate("kns:4,2,2", kScrambled, {.parallel = 2})), "kns").verdict.peak_load,
              4 * 3 * 4 / 2);
    EXPECT_EQ(route(Fabric(generate("kns:9,2,1,2", kScrambled)), "kns").verdict.peak_load, 8 * 9);
}

TEST(Kns, BalancesFaultsBetterOnTwoVls) {
    for (const char* spec : {"kns:8,2,2", "kns:5,3,1"}) {
        const Fabric fabric(generate(spec, {.cut = 3}));
        const Routing one = route(fabric, "kns");
        const Routing two = route(fabric, "kns", with_qos());
        EXPECT_LT(two.verdict.peak_load, one.verdict.peak_load) << spec;
        EXPECT_THAT(one.advice, Contains(HasSubstr("qos TRUE")));
    }
}

TEST(Kns, RoutesThroughRoutersWithoutHostsAndRoundALostCrossbar) {
    const Fabric sparse(generate("kns:5,2,1", {.scramble = true, .absent = 6}));
    EXPECT_LT(metrics_of(sparse, route(sparse, "kns")).stretch, 1.01);
    EXPECT_TRUE(route(Fabric(generate("kns:5,2,1", {.drop = 1})), "kns").verdict.safe());
}

TEST(Dmodk, ShiftsMeetNoContentionOnAFullTree) {
    for (const Fabric& fabric : {Fabric(generate("xgft:4,8:1,4")), Fabric(generate("xgft:3,3,3,3:1,3,3,3")),
                                 Sketch::tree(2, 4, 4, 2).build()}) {
        const Routing routing = route(fabric, "dmodk");
        EXPECT_EQ(metrics_of(fabric, routing).shift_worst, 1U);
        EXPECT_TRUE(routing.verdict.strictly_safe());
    }
}

TEST(Dmodk, ShiftsFollowNamesWhoseNumbersHaveNoLeadingZeros) {
    FabricPlan plan = generate("xgft:4,8:1,4");
    for (Node& node : plan.nodes) {
        if (node.kind == NodeKind::Adapter)
            node.description = "n" + std::to_string(std::stoi(node.description.substr(4)));
    }
    const Fabric fabric(plan);
    EXPECT_EQ(metrics_of(fabric, route(fabric, "dmodk")).shift_worst, 1U);
}

TEST(Dmodk, EvensOutUplinksThatDoNotDivideTheHosts) {
    // The bare formula gives ceil(8 / 5) * 88 = 176, and the bound is 8 * ceil(88 / 5) = 144.
    EXPECT_LE(route(Fabric(generate("xgft:8,12:1,5")), "dmodk").verdict.peak_load, 1.1 * 144);
}

TEST(Dmodk, StaysNearTheBoundOnADamagedTree) {
    const Fabric fabric(generate("xgft:6,6,6:1,6,6", {.cut = 8, .drop = 1, .scramble = true, .absent = 9}));
    const Routing routing = route(fabric, "dmodk");
    EXPECT_LE(routing.verdict.peak_load, 1.1 * metrics_of(fabric, routing).load_bound);
    EXPECT_TRUE(routing.verdict.strictly_safe());
}

TEST(Dmodk, ListsHostsInTheOrderGivenAndThenByLeaf) {
    const Fabric fabric = Sketch::tree(2, 2, 2).build();
    const std::vector<EndpointId>& hosts = fabric.hosts();
    EXPECT_EQ(route(fabric, "dmodk").host_order, hosts);
    EXPECT_THAT(route(fabric, "dmodk", {.roles = {.routed_first = {hosts[3], hosts[0]}}}).host_order,
                testing::ElementsAre(hosts[3], hosts[0], hosts[1], hosts[2]));
}

TEST(DirectNetworks, MeetTheirOptimum) {
    EXPECT_EQ(route(Fabric(generate("hyperx:5,4:3", kScrambled)), "hyperx").verdict.peak_load, 9 * 5);
    // A leaf's uplinks carry 3 * (63 - 3) / 3 pairs, and a global cable 9 * 9.
    EXPECT_EQ(route(Fabric(generate("megafly:3,3,2", kScrambled)), "megafly").verdict.peak_load, 81);
    // A local cable carries p^2 + 2 * h * p * (a * p) pairs.
    EXPECT_LE(
        route(Fabric(generate("dragonfly:4,2,2", kScrambled)), "dragonfly", with_qos()).verdict.peak_load,
        4 + 64);
}

TEST(DirectNetworks, TakeOnlyShortestPathsAtDiameterTwoWithQos) {
    const Fabric fabric(generate("slimfly:5,3", kScrambled));
    const Routing routing = route(fabric, "weave", with_qos());
    EXPECT_EQ(metrics_of(fabric, routing).stretch, 1);
    EXPECT_TRUE(routing.verdict.strictly_safe());
}

TEST(Engines, RefuseAnotherTopologyWithAReason) {
    const Fabric torus(generate("torus:5,6:1"));
    for (const char* engine : {"kns", "dmodk", "hyperx", "dragonfly", "megafly"}) {
        EXPECT_THAT([&] { route(torus, engine); }, ThrowsMessage<Refusal>(HasSubstr("the fabric is not a")))
            << engine;
    }
    EXPECT_THROW(route(Fabric(generate("xgft:4,4,4:1,4,4")), "kns"), Refusal);
    EXPECT_THROW(route(Fabric(generate("kns:4,2,1")), "dmodk"), Refusal);
}

TEST(FreshStarts, GiveTheSameRoutesWhateverTheLids) {
    for (const char* spec : {"xgft:5,6:1,3", "torus:3,5:2"}) {
        FabricPlan plan = generate(spec, {.cut = 1});
        const Fabric first(plan);
        for (Node& node : plan.nodes)
            node.addresses[0].lid = static_cast<Lid>(900 - 3 * raw(node.addresses[0].lid));
        const Fabric second(plan);
        EXPECT_EQ(changed_entries(first, route(first, "weave"), second, route(second, "weave")), 0U) << spec;
    }
}

// A leaf's 12 hosts come down 5 cables, so some cable serves 3 of them.
TEST(Baselines, ShowTheTextbooksImbalanceAndDependOnNothingButTheSeed) {
    const Fabric fabric(generate("xgft:12,8:1,5"));
    EXPECT_EQ(route(fabric, "weave").verdict.peak_load, 12 * 17);
    const Routing plain = route(fabric, "dmodk-plain");
    for (std::size_t number = 12; number < 96; ++number)
        EXPECT_EQ(raw(plain.tables.unicast.port(SwitchId{0}, fabric.endpoints()[fabric.hosts()[number]].lid)),
                  13 + number % 5);
    EXPECT_GT(plain.verdict.peak_load, 12 * 17);
    const Routing first = route(fabric, "random-minimal");
    EXPECT_GT(first.verdict.peak_load, 12 * 17);
    EXPECT_EQ(route(fabric, "random-minimal").tables.unicast, first.tables.unicast);
    EXPECT_NE(route(fabric, "random-minimal", {.tuning = {.seed = 2}}).tables.unicast, first.tables.unicast);
    EXPECT_THROW(route(Fabric(generate("kns:4,2,2")), "dmodk-plain"), Refusal);
}

}  // namespace
}  // namespace ibweave

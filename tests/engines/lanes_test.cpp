#include "frontend/options.h"
#include "tests/engines/helpers.h"

namespace ibweave {
namespace {

Fabric with_vls(const char* spec, unsigned vls, const Faults& faults = {}) {
    FabricPlan plan = generate(spec, faults);
    for (Cable& cable : plan.cables) cable.vls = vls;
    return Fabric(plan);
}

std::vector<Sl> all_sls(const Fabric& fabric, const Routing& routing, bool reversed = false) {
    std::vector<Sl> sls;
    for (const EndpointId a : fabric.hosts()) {
        for (const EndpointId b : fabric.hosts()) {
            sls.push_back(routing.tables.path_sl(fabric.endpoints()[reversed ? b : a].lid,
                                                 fabric.endpoints()[reversed ? a : b].lid));
        }
    }
    return sls;
}

TEST(Path2Sl, UsesAsManyVlsAsTheLinksHaveAndIsSymmetric) {
    for (const char* spec : {"xgft:2,16:1,2", "kns:8,2,1", "torus:5,6:1"}) {
        for (const unsigned vls : {1, 2, 4, 8}) {
            const Fabric fabric = with_vls(spec, vls, {.cut = 1});
            const Routing routing = route(fabric, "path2sl", with_qos());
            EXPECT_EQ(verify_granted(fabric, routing.tables).vl_count, vls) << spec;
            EXPECT_EQ(all_sls(fabric, routing), all_sls(fabric, routing, true)) << spec;
        }
    }
}

TEST(Path2Sl, SpreadsTheDestinationsOfAChannel) {
    const Fabric fabric(generate("xgft:4,17:1,4"));
    EXPECT_EQ(verify_granted(fabric, route(fabric, "weave", with_qos()).tables).most_destinations_per_vl,
              16U);
    EXPECT_LE(verify_granted(fabric, route(fabric, "path2sl", with_qos()).tables).most_destinations_per_vl,
              3U);
}

TEST(Path2Sl, KeepsEachPairsSlAcrossFaultsAndGivesSwitchesSlZero) {
    const Fabric whole(generate("kns:6,2,1"));
    const Fabric damaged(generate("kns:6,2,1", {.cut = 5}));
    const Routing first = route(whole, "path2sl", with_qos());
    EXPECT_EQ(all_sls(damaged, route_from(whole, first, damaged, "path2sl", with_qos())),
              all_sls(whole, first));
    for (const EndpointId host : whole.hosts())
        EXPECT_EQ(first.tables.path_sl(whole.endpoints()[host].lid, whole.endpoints()[0].lid), Sl{0});
}

TEST(Path2Sl, LeavesOtherSlsAndVlsToTheAdministrator) {
    const Fabric fabric(generate("torus:5,6:1"));
    Request request{.options = {.lane_sls = {Sl{0}, Sl{1}}, .lane_vls = {Vl{0}, Vl{2}}}, .qos = true};
    request.configured_sl2vl.set(Sl{5}, Vl{1});
    const Routing routing = route(fabric, "path2sl", request);
    EXPECT_THAT(all_sls(fabric, routing), testing::Each(testing::AnyOf(Sl{0}, Sl{1})));
    for (ChannelId id{0}; id < fabric.channels().size(); ++id) {
        if (!fabric.channels()[id].joins_switches()) continue;
        EXPECT_EQ(routing.tables.sl2vl.turn(Port{2}, id).vl(Sl{1}), Vl{2});
        EXPECT_EQ(routing.tables.sl2vl.turn(Port{2}, id).vl(Sl{5}), Vl{1});
    }
    const PortArbitration tables = routing.vl_plan.arbitration({.high = {{Vl{0}, 4}, {Vl{1}, 9}}}, 8);
    EXPECT_THAT(tables.high, testing::ElementsAre(ArbitrationEntry{Vl{1}, 9}));
    EXPECT_THAT(tables.low, testing::ElementsAre(ArbitrationEntry{Vl{0}, 64}, ArbitrationEntry{Vl{2}, 64}));
}

TEST(PortLanes, SpreadOneSlByTheInputPortExceptOnTheWayDown) {
    const Fabric fabric = Sketch::tree(2, 6, 6).build();
    const Routing routing = route(fabric, "weave", {.options = {.lanes = PathSlScheme::Port}, .qos = true});
    const auto vls = [&](const char* from, const char* to, Sl sl) {
        std::set<Vl> found;
        for (unsigned in = 1; in <= 6; ++in)
            found.insert(
                routing.tables.sl2vl.turn(static_cast<Port>(in), channel_between(fabric, from, to)).vl(sl));
        return found.size();
    };
    EXPECT_EQ(vls("L1", "S0", Sl{0}), 4);
    EXPECT_EQ(vls("L1", "S0", Sl{13}), 4);
    EXPECT_EQ(vls("S0", "L1", Sl{0}), 1);
    EXPECT_FALSE(routing.tables.path_sl);
}

TEST(PortLanes, LeaveAnEngineItsLayersOnAnyNumberOfVls) {
    for (const char* spec : {"dragonfly:4,2,2", "torus:5,6:1"}) {
        for (const unsigned vls : {1, 2, 4, 8}) {
            const Fabric fabric = with_vls(spec, vls);
            const Routing routing =
                route(fabric, "weave", {.options = {.lanes = PathSlScheme::Port}, .qos = true});
            EXPECT_EQ(routing.tables.unicast, route(fabric, "weave", with_qos()).tables.unicast) << spec;
            EXPECT_TRUE(verdict_with_multicast(fabric, routing).safe()) << spec;
            EXPECT_GE(verify_on_sl(fabric, routing.verdict, Sl{0}).vl_count, std::min(vls, 3U)) << spec;
        }
    }
}

TEST(Path2Sl, SaysSoWhenQosIsOff) {
    const Routing routing = route(Sketch::tree(2, 2, 2).build(), "path2sl");
    EXPECT_THAT(routing.warnings, testing::ElementsAre(HasSubstr("qos is off")));
    EXPECT_FALSE(routing.tables.path_sl);
}

TEST(SafetyLanes, AreNotUsedWhereASwitchCannotMapSls) {
    FabricPlan plan = generate("slimfly:5,1");
    EXPECT_TRUE(route(Fabric(plan), "weave", with_qos()).vl_plan.takes_vls());
    std::find_if(plan.nodes.begin(), plan.nodes.end(), [](const Node& node) {
        return node.kind == NodeKind::Switch;
    })->maps_sls = false;
    EXPECT_FALSE(route(Fabric(plan), "weave", with_qos()).vl_plan.takes_vls());
}

TEST(PluginOptions, KeepTheGoodOnesAndWarnOfTheRest) {
    std::vector<std::string> warnings;
    const Options options = parse_plugin_options(
        "--other x --lanes DBBM --threads many --lane-vls=0-2,5 --lane-sls 3-99 --drain-file \"/a b\"",
        warnings);
    EXPECT_EQ(options.routing.lanes, PathSlScheme::Dbbm);
    EXPECT_EQ(options.routing.threads, 0U);
    EXPECT_THAT(options.routing.lane_vls, testing::ElementsAre(Vl{0}, Vl{1}, Vl{2}, Vl{5}));
    EXPECT_EQ(options.drain_file, "/a b");
    EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("--other x"), HasSubstr("--threads many"),
                                               HasSubstr("0 to 15")));
}

}  // namespace
}  // namespace ibweave

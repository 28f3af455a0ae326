// Ways in which routing has failed operators, each reduced to a small fabric. Those that need OpenSM are in
// tests/e2e.
#include <fstream>
#include <random>

#include "analysis/metrics/load_bound.h"
#include "fabric/names.h"
#include "frontend/read_files.h"
#include "pipeline/surviving_routes.h"
#include "tests/engines/helpers.h"

namespace ibweave {
namespace {

Routing strictly_routed(const Fabric& fabric, const char* engine = "weave", const Request& request = {}) {
    Routing routing = route(fabric, engine, request);
    EXPECT_TRUE(verdict_with_multicast(fabric, routing).strictly_safe());
    return routing;
}

TEST(FieldCases, ATreeLessOneCableIsStillATree) {
    const Routing routing = strictly_routed(Sketch::tree(2, 3, 2).cut("L1", "S0").build(), "dmodk");
    EXPECT_THAT(routing.all_warnings(),
                testing::ElementsAre(testing::ContainsRegex("missing between \"L1\".* and \"S0\"")));
}

TEST(FieldCases, ARingGetsALoggedRootAndNoCycle) {
    EXPECT_THAT(strictly_routed(Sketch::ring(5, 1).build(), "updown").summary(), HasSubstr("from root \"R"));
}

TEST(FieldCases, TheRootFileIsHonoured) {
    const Fabric fabric = Sketch::ring(5, 1).build();
    EXPECT_THAT(
        strictly_routed(fabric, "updown", {.roles = {.roots = {switch_named(fabric, "R3")}}}).summary(),
        HasSubstr("root \"R3\""));
}

TEST(FieldCases, RootsThatAreNotTheWholeTopLevelAreIgnoredAloud) {
    const Fabric fabric = Sketch::tree(3, 3, 3).build();
    const Request stale{.roles = {.roots = {switch_named(fabric, "S0"), switch_named(fabric, "S1")}}};
    const Routing routing = strictly_routed(fabric, "dmodk", stale);
    EXPECT_THAT(routing.warnings, Contains(HasSubstr("root_guid_file is ignored")));
    EXPECT_EQ(routing.verdict.peak_load, 6);
}

TEST(FieldCases, AFaultyGuidFileGivesWarningsWithItsLines) {
    const Fabric fabric = Sketch::tree(2, 2, 1).build();
    const std::string path = testing::TempDir() + "ibweave-roots-" + std::to_string(getpid());
    const std::string spine = guid_text(fabric.switches()[switch_named(fabric, "S1")].guid);
    std::ofstream(path) << spine << "\r\n0x1234\r\n" << spine << "\r\n";
    Warnings warnings;
    const Roles roles =
        steer(fabric, {}, read_or_throw(OperatorFiles::named({path, "", "", ""}, "", {})), warnings)
            .request.roles;
    std::remove(path.c_str());
    EXPECT_THAT(roles.roots, testing::ElementsAre(switch_named(fabric, "S1")));
    EXPECT_THAT(warnings, testing::UnorderedElementsAre(HasSubstr(path + ":2"), HasSubstr(path + ":3")));
}

TEST(FieldCases, HostsOnSpinesAndSpinesThemselvesReachEachOther) {
    for (const char* engine : {"dmodk", "updown", "weave"}) {
        for (const unsigned hosts : {2, 4})
            strictly_routed(Sketch::tree(2, 2, hosts).hosts("S0", 1).hosts("S1", 1).build(), engine);
        strictly_routed(Sketch::tree(2, 2, 1).build(), engine);
    }
}

TEST(FieldCases, AggregationNodesAreRoutedButAreNoHosts) {
    const Routing routing =
        strictly_routed(Fabric(generate("xgft:4,4:1,4", {}, {.aggregation_nodes = true})), "dmodk");
    EXPECT_EQ(routing.topology, "2-level fat tree with 4 leaves");
    EXPECT_EQ(routing.verdict.peak_load, 12);
}

TEST(FieldCases, APortsLidsSpreadOverSwitchesAndThenCables) {
    const Fabric fabric = Sketch::tree(2, 2, 2, 2).build(2);
    const SwitchId leaf = switch_named(fabric, "L0");
    const Endpoint& host = fabric.endpoints()[endpoint_named(fabric, "L1-h1")];
    for (const char* engine : {"dmodk", "updown"}) {
        const Routing routing = strictly_routed(fabric, engine);
        const auto port = [&](unsigned offset) {
            return routing.tables.unicast.port(leaf, host.lid_at(offset));
        };
        EXPECT_EQ(std::set({port(0), port(1), port(2), port(3)}).size(), 4U) << engine;
        EXPECT_NE(fabric.channel(leaf, port(0)).to, fabric.channel(leaf, port(1)).to) << engine;
    }
}

TEST(FieldCases, AMulticastGroupGetsATreeOverItsMembersOnly) {
    const Fabric fabric = Sketch::tree(2, 3, 1).build();
    const Routing routing = strictly_routed(fabric);
    EXPECT_EQ(routing.backbone.ports_for(fabric, fabric.hosts()).size(), 3U + 2 * 3);
    EXPECT_EQ(routing.backbone.ports_for(fabric, std::span(fabric.hosts()).last(2)).size(), 2U + 2 * 2);
}

TEST(FieldCases, AnUnhealthyUplinkIsAvoidedUnlessItIsTheLast) {
    FabricPlan plan = Sketch::tree(2, 3, 2).plan();
    const Fabric whole(plan);
    plan.cables[whole.channels()[channel_between(whole, "L0", "S0")].cable].healthy = false;
    EXPECT_EQ(load_between(whole, strictly_routed(Fabric(plan)), "L0", "S0"), 0);
    plan.cables[whole.channels()[channel_between(whole, "L0", "S1")].cable].healthy = false;
    EXPECT_THAT(strictly_routed(Fabric(plan)).warnings, Contains(HasSubstr("do not pull it")));
}

TEST(FieldCases, APortWithoutALidIsListed) {
    FabricPlan plan = Sketch::tree(2, 2, 2).plan();
    plan.nodes[1].addresses[0].lid = kNoLid;
    EXPECT_THAT(strictly_routed(Fabric(plan)).warnings,
                Contains(testing::ContainsRegex("L0-h0.* has no LID")));
}

TEST(FieldCases, LoadFollowsLinkSpeed) {
    const Fabric fabric = Sketch::tree(2, 6, 10).cut("L0", "S0").cable("L0", "S0", {.width = 1}).build();
    const Routing routing = strictly_routed(fabric);
    EXPECT_NEAR(load_between(fabric, routing, "L0", "S0"), 500.0 / 5, 10);
    EXPECT_NEAR(load_between(fabric, routing, "S0", "L0"), 500.0 / 5, 10);
}

TEST(FieldCases, StrayCablesGetAWarningAndDoNoHarm) {
    const Routing routing =
        strictly_routed(Sketch::tree(2, 4, 2).cable("L0", "L0").cable("L1", "L2").build(), "dmodk");
    EXPECT_THAT(routing.warnings, testing::UnorderedElementsAre(HasSubstr("cabled to itself"),
                                                                HasSubstr("more than the topology")));
    EXPECT_LE(routing.verdict.peak_load, 6);
}

TEST(FieldCases, AClusterThatIsPoweringOnIsRouted) {
    for (const char* engine : {"weave", "dmodk", "updown"}) {
        EXPECT_TRUE(route(Fabric(), engine).verdict.strictly_safe());
        for (const unsigned hosts : {0, 1, 2}) strictly_routed(Sketch().hosts("only", hosts).build(), engine);
        strictly_routed(Sketch::tree(2, 1, 2).build(), engine);
        strictly_routed(Sketch::tree(2, 3, 0).build(), engine);
    }
}

TEST(FieldCases, EachPortOfAnAdapterIsAnEndpoint) {
    const Fabric fabric = Sketch::tree(2, 2, 1)
                              .adapter("one", "L0")
                              .adapter("one", "L0")
                              .adapter("two", "L0")
                              .adapter("two", "L1")
                              .build();
    const Routing routing = strictly_routed(fabric);
    EXPECT_EQ(load_between(fabric, routing, "L0", "S0") + load_between(fabric, routing, "L0", "S1"), 4 * 2);
}

TEST(FieldCases, StorageInTheLastPortOfEachLeafIsSpreadByItself) {
    const Fabric fabric = Sketch::tree(4, 5, 4).build();
    Request request;
    for (const char* name : {"L1-h3", "L2-h3", "L3-h3", "L4-h3"})
        request.roles.io.push_back(endpoint_named(fabric, name));
    const Routing routing = strictly_routed(fabric, "dmodk", request);
    std::set<Port> uplinks;
    for (const EndpointId io : request.roles.io)
        uplinks.insert(routing.tables.unicast.port(switch_named(fabric, "L0"), fabric.endpoints()[io].lid));
    EXPECT_EQ(uplinks.size(), 4U);
}

TEST(FieldCases, IoNodesAnywhereOnATreeLeaveEachClassAndTheWholeBalanced) {
    std::mt19937 random;
    for (const char* spec : {"xgft:8,8:1,8", "xgft:18,10:1,9", "xgft:6,6,4:1,6,3"}) {
        const Fabric fabric(generate(spec));
        const std::vector<EndpointId>& hosts = fabric.hosts();
        for (const unsigned count : {1, 3, 5, 16}) {
            Request request;
            std::sample(hosts.begin(), count == 5 ? hosts.begin() + 6 : hosts.end(),
                        std::back_inserter(request.roles.io), count, random);
            const Routing routing = route(fabric, "weave", request);
            EXPECT_LE(routing.verdict.peak_load, 1.1 * peak_load_bound(fabric)) << spec << ' ' << count;

            // No leaf has more I/O nodes than uplinks, so no channel need carry more than one node's traffic.
            std::map<ChannelId, std::size_t> pairs;
            for (const EndpointId io : request.roles.io) {
                const Endpoint& to = fabric.endpoints()[io];
                for (const EndpointId host : hosts) {
                    for (SwitchId at = fabric.endpoints()[host].at; at != to.at;) {
                        const ChannelId out = fabric.channel_id(at, routing.tables.unicast.port(at, to.lid));
                        ASSERT_LT(++pairs[out], hosts.size()) << spec << ' ' << count;
                        at = fabric.channels()[out].to;
                    }
                }
            }
        }
    }
}

TEST(FieldCases, AnAbsentHostMovesNoOtherRouteOfAFreshStart) {
    const Fabric whole = Sketch::tree(4, 6, 4).build();
    const Fabric less = less_hosts(whole, {endpoint_named(whole, "L1-h1")});
    EXPECT_EQ(changed_entries(whole, route(whole, "dmodk"), less, route(less, "dmodk")), 0U);
}

TEST(FieldCases, LidsMayReachTheTopOfTheirRange) {
    FabricPlan plan = Sketch::tree(2, 2, 2).plan();
    plan.nodes[1].addresses[0].lid = static_cast<Lid>(kMaxUnicastLid);
    strictly_routed(Fabric(plan));
}

TEST(FieldCases, OverTwoThousandSwitchesAreRouted) {
    EXPECT_EQ(route(Fabric(generate("kns:45,2,1")), "weave").verdict.peak_load, 44 * 45);
}

TEST(FieldCases, AChainPastTheHopLimitIsRefusedByName) {
    strictly_routed(Sketch::ring(63, 1).cut("R0", "R62").build());
    EXPECT_THAT([] { route(Sketch::ring(65, 1).cut("R0", "R64").build(), "weave"); },
                ThrowsMessage<Refusal>(HasSubstr("limit of 64 hops")));
}

TEST(FieldCases, TheLastGoodTablesKeepOnlyWhatIsUnchanged) {
    const Fabric whole = Sketch::tree(2, 3, 2).build();
    const Fabric damaged = Sketch::tree(2, 3, 2).cut("L1", "S0").build();
    const auto last = route_again(whole, "weave", {}, nullptr);
    const Verdict verdict =
        surviving_routes(*last, damaged, InForce::carried(whole, last->routing.tables, damaged))
            .routing.verdict;
    EXPECT_EQ(verdict.hosts.lost_pairs, 2 * load_between(whole, last->routing, "L1", "S0"));
    EXPECT_EQ(verdict.hosts.looping_pairs, 0U);
}

Fabric with_vls(const Fabric& fabric, std::size_t every_nth, std::uint8_t vls) {
    FabricPlan plan = fabric.plan();
    std::size_t seen = 0;
    for (const Channel& channel : fabric.channels()) {
        if (channel.joins_switches() && channel.from < channel.to && seen++ % every_nth == 0)
            plan.cables[channel.cable].vls = vls;
    }
    return Fabric(plan);
}

TEST(FieldCases, TheLastGoodTablesCannotDeadlockOnceLinksHaveLostVls) {
    const Fabric whole(generate("torus:5,5:1"));
    const auto last = route_again(whole, "weave", with_qos(), nullptr);
    const Fabric narrow = with_vls(whole, 1, 1);
    ASSERT_FALSE(verify(narrow, {last->routing.tables.unicast}).hosts.credit_loop.empty());
    const RoutedFabric left =
        surviving_routes(*last, narrow, InForce::carried(whole, last->routing.tables, narrow));
    const Verdict verdict = verify(narrow, {left.routing.tables.unicast});
    EXPECT_TRUE(verdict.hosts.credit_loop.empty());
    EXPECT_EQ(left.routing.verdict.hosts.lost_pairs, verdict.hosts.lost_pairs);
    EXPECT_GT(verdict.hosts.lost_pairs, 0);
}

TEST(FieldCases, OneLinkWithOneVlIsRoutedRoundAndNamed) {
    const Fabric whole(generate("torus:5,5:1"));
    const Fabric fabric = with_vls(whole, 1000, 1);
    const Routing routing = route(fabric, "weave", with_qos());
    EXPECT_EQ(routing.state.rule.layer_count(), 2);
    EXPECT_THAT(routing.warnings, Contains(HasSubstr("routed round, since it has only one VL")));
    EXPECT_TRUE(verify(fabric, routing.tables).safe());
    EXPECT_TRUE(route_from(fabric, routing, whole, "weave", with_qos()).tables.unicast ==
                route(whole, "weave", with_qos()).tables.unicast);

    const Fabric tree = with_vls(Sketch::tree(4, 6, 4).build(), 1000, 1);
    EXPECT_TRUE(route(tree, "weave", with_qos()).tables.unicast == route(tree, "weave").tables.unicast);
}

TEST(FieldCases, AShortArbitrationTableKeepsAnEntryForEachVl) {
    const std::vector<ArbitrationEntry> table{{Vl{4}, 64}, {Vl{0}, 200}, {Vl{0}, 200},
                                              {Vl{1}, 8},  {Vl{1}, 8},   {Vl{2}, 4}};
    EXPECT_EQ(shortened(table, 6), table);
    EXPECT_EQ(shortened(table, 4),
              (std::vector<ArbitrationEntry>{{Vl{4}, 64}, {Vl{0}, 255}, {Vl{1}, 16}, {Vl{2}, 4}}));
}

TEST(FieldCases, NoEngineLosesAPairOnAKnsOrLoopsOnARandomGraph) {
    strictly_routed(Fabric(generate("kns:8,2,1")), "updown");
    strictly_routed(Fabric(generate("random:128,6,1")), "updown");
}

TEST(FieldCases, PartsWithNoCableBetweenThemAreEachRouted) {
    const Fabric fabric = Sketch::ring(4, 1).cable("A", "B").hosts("A", 1).hosts("B", 1).build();
    EXPECT_THAT(strictly_routed(fabric).warnings, Contains(HasSubstr("2 parts")));
}

}  // namespace
}  // namespace ibweave

// Bottlenecks, rails, tenants and first LIDs.
#include "analysis/diff/diff.h"
#include "analysis/metrics/demand_figures.h"
#include "base/shuffler.h"
#include "demand/compute_rails.h"
#include "fabric/names.h"
#include "tests/engines/properties.h"
#include "tests/support/tenants.h"
#include "tests/topology/tampered.h"

namespace ibweave {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;

DemandFigures figures_of(const Fabric& fabric, const Routing& routing, const Request& request = {}) {
    return measure_demand(fabric, routing.tables.unicast, request.partitions);
}

DemandFigures routed_figures(const Fabric& fabric, const Request& request = {}) {
    return figures_of(fabric, route(fabric, "weave", request), request);
}

std::vector<Bottleneck> bottlenecks_of(const Sketch& sketch) {
    const Fabric fabric = sketch.build();
    return find_bottlenecks(SwitchGraph::usable(fabric));
}

TEST(Bottlenecks, AreNotFoundInRegularOrSlightlyDamagedFabrics) {
    for (const char* spec :
         {"xgft:8,8,8:1,4,2", "xgft:12,8:1,4", "kns:6,2,2", "torus:6,6:2", "mesh:6,6:2", "dragonfly:4,2,2",
          "megafly:4,4,4", "hyperx:4,4:4", "ring:12,2", "random:40,5,3"}) {
        const Fabric fabric(generate(spec));
        EXPECT_THAT(find_bottlenecks(SwitchGraph::usable(fabric)), IsEmpty()) << spec;
    }
    EXPECT_THAT(bottlenecks_of(Sketch::tree(4, 12, 4).cut("L3", "S0")), IsEmpty());
}

TEST(Bottlenecks, AreFoundLevelByLevel) {
    Sketch sketch = Sketch::tree(8, 24, 8);
    sketch.hosts("login", 12).cable("login", "L0");
    sketch.hosts("io-1", 6).cable("io-1", "S0").cable("io-1", "S1");
    sketch.hosts("io-2", 6).cable("io-2", "S2").cable("io-2", "S3");
    const auto is = [](unsigned hosts, unsigned level) {
        return testing::AllOf(Field(&Bottleneck::hosts, hosts), Field(&Bottleneck::level, level));
    };
    EXPECT_THAT(bottlenecks_of(sketch), ElementsAre(is(12, 0), is(6, 1), is(6, 1)));
}

TEST(Bottlenecks, MayBeAnIslandOfSeveralSwitchesOrALeafOnSlowCables) {
    Sketch island = Sketch::tree(8, 16, 8), slow = Sketch::tree(8, 16, 8);
    for (const char* leaf : {"a", "b", "c"}) {
        island.hosts(leaf, 4);
        for (const char* top : {"x", "x", "y", "y"}) island.cable(leaf, top);
    }
    const std::vector<Bottleneck> found = bottlenecks_of(island.cable("x", "S0").cable("y", "S1"));
    ASSERT_EQ(found.size(), 1);
    EXPECT_EQ(std::tuple(found[0].hosts, found[0].behind.size(), found[0].exits.size()),
              std::tuple(12, 5, 2));
    slow.hosts("old", 8);
    for (unsigned spine = 0; spine < 8; ++spine) slow.cable("old", fmt::format("S{}", spine), {.width = 1});
    EXPECT_THAT(bottlenecks_of(slow), ElementsAre(Field(&Bottleneck::hosts, 8)));
}

TEST(Bottlenecks, HideNothingOfTheRestAndStayAtTheirBound) {
    for (const char* spec : {"xgft:6,6,6:1,6,6", "dragonfly:4,2,2", "torus:6,6:1"}) {
        for (const unsigned seed : {1, 2}) {
            Tampered tampered(spec, {.cut = 3, .seed = seed});
            const double alone = route(tampered.build(), "weave").verdict.peak_load;
            tampered.add_storage(6);
            const Fabric fabric = tampered.build();
            const Routing routing = route(fabric, "weave"),
                          uniform = route(fabric, "weave", {.options = {.is_uniform = true}});
            const DemandFigures figures = figures_of(fabric, routing);
            ASSERT_EQ(figures.bottlenecks.size(), 1) << spec;
            EXPECT_LE(figures.rest_peak_load, 1.15 * alone) << spec;
            EXPECT_LE(routing.verdict.peak_load, 1.03 * uniform.verdict.peak_load) << spec;
            EXPECT_EQ(uniform.demand, "all hosts send to all");
        }
    }
}

TEST(Bottlenecks, DoNotKeepTheRestFromBeingBalancedAfterAFault) {
    Sketch sketch = Sketch::tree(8, 16, 8);
    const Fabric whole = sketch.hosts("login", 12).cable("login", "L0").build();
    const Fabric damaged = sketch.cut("L3", "S0").cut("L5", "S1").cut("L7", "S0").build();
    const DemandFigures figures = figures_of(damaged, route_from(whole, route(whole, "weave"), damaged));
    EXPECT_LE(figures.rest_peak_load, 1.1 * figures.rest_load_bound);
}

TEST(Rails, GetLineRateOnADamagedTreeForLittleOfTheUniformPeak) {
    const Fabric whole(generate("rails:16,4,6,8")), fabric(generate("rails:16,4,6,8", {.cut = 3}));
    const Routing routing = route(fabric, "weave"),
                  uniform = route(fabric, "weave", {.options = {.is_uniform = true}});
    EXPECT_LT(figures_of(fabric, uniform).rail_bandwidth, 0.9);
    EXPECT_GE(figures_of(fabric, routing).rail_bandwidth, 0.97);
    EXPECT_LE(routing.verdict.peak_load, 1.06 * uniform.verdict.peak_load);
    EXPECT_GE(figures_of(fabric, route_from(whole, route(whole, "weave"), fabric)).rail_bandwidth, 0.9);
}

// Each server has four rails, with an adapter for storage before them and one for management amid them.
TEST(Rails, LeaveOutAdaptersForStorageAndManagement) {
    Sketch sketch;
    for (unsigned server = 0; server < 16; ++server) {
        const std::array<const char*, 6> leaves{"io", "r0", "r1", "admin", "r2", "r3"};
        for (unsigned device = 0; device < leaves.size(); ++device)
            sketch.adapter(fmt::format("gpu{:02} mlx5_{}", server, device),
                           fmt::format("{}-{}", leaves[device], server / 8));
    }
    for (const std::string leaf : {"io", "r0", "r1", "admin", "r2", "r3"}) {
        for (unsigned cable = 0; cable < 2 * (leaf == "io" ? 2 : 8); ++cable)
            sketch.cable(fmt::format("{}-{}", leaf, cable % 2), fmt::format("S{}", cable / 2));
    }
    FabricPlan plan = sketch.plan();
    for (Cable& cable : plan.cables) {
        if (plan.nodes[cable.a.node].description.ends_with("_3") ||
            plan.nodes[cable.b.node].description.ends_with("_3"))
            cable.rate.width = 1;
    }
    const Fabric fabric(plan);
    const auto rail_of = compute_rails(fabric);
    ASSERT_THAT(rail_of, testing::Not(IsEmpty()));
    std::vector<unsigned> rails(6);
    for (unsigned device = 0; device < 6; ++device)
        rails[device] = rail_of[endpoint_named(fabric, fmt::format("gpu09 mlx5_{}", device))];
    EXPECT_THAT(rails, ElementsAre(unsigned{kNone}, 0, 1, unsigned{kNone}, 2, 3));
    EXPECT_THAT(compute_rails(Fabric(generate("xgft:4,4:1,4"))), IsEmpty());
}

TEST(FirstLids, AreBalancedAsIfThereWereNoOthers) {
    for (const char* spec : {"dragonfly:4,2,2", "torus:5,5:2", "xgft:12,12:1,5"}) {
        const Fabric fabric(generate(spec, {}, {.lmc = 2}));
        const Routing routing = route(fabric, "weave"),
                      uniform = route(fabric, "weave", {.options = {.is_uniform = true}});
        EXPECT_LE(figures_of(fabric, routing).first_lid_peak_load,
                  route(Fabric(generate(spec)), "weave").verdict.peak_load)
            << spec;
        EXPECT_LE(routing.verdict.peak_load, 1.05 * uniform.verdict.peak_load) << spec;
    }
}

TEST(Tenants, ThatAreScatteredGetLineRateWithOrWithoutSharedStorage) {
    const Fabric fabric(generate("xgft:12,16:1,12"));
    Request request{.partitions = scattered_tenants(fabric, 4)};
    EXPECT_LT(figures_of(fabric, route(fabric, "weave"), request).tenant_bandwidth, 0.9);
    EXPECT_GE(routed_figures(fabric, request).tenant_bandwidth, 0.99);
    unsigned number = 0;
    for (auto& [port, memberships] : request.partitions)
        memberships[PKey{0x20}] = number++ % 48 == 5 ? Membership::Full : Membership::Limited;
    const DemandFigures figures = routed_figures(fabric, request);
    EXPECT_GE(figures.tenant_bandwidth, 0.99);
    EXPECT_EQ(figures.tenant_count, 4);
}

TEST(Tenants, TradeTreesSoThatThePeakOfAllPairsHardlyRises) {
    const Fabric fabric(generate("xgft:18,36:1,18"));
    Request request{.partitions = scattered_tenants(fabric, 8)};
    request.budget.class_effort = 0;
    const Routing traded = route(fabric, "weave", request);
    EXPECT_EQ(traded.verdict.peak_load, route(fabric, "weave").verdict.peak_load);
    EXPECT_GE(figures_of(fabric, traded, request).tenant_bandwidth, 0.93);
    request.budget.spreading_rounds = 0;
    EXPECT_LT(routed_figures(fabric, request).tenant_bandwidth, 0.85);
}

TEST(Tenants, HaveTrafficOnlyWithAFullMember) {
    const Fabric fabric = Sketch::tree(2, 4, 2).build();
    const auto host = [&](const char* name) { return endpoint_named(fabric, name); };
    PortPartitions ports;
    for (const EndpointId id : fabric.hosts())
        ports[fabric.endpoints()[id].guid] = {
            {PKey{5}, id == host("L3-h0") ? Membership::Full : Membership::Limited}};
    const DemandClasses demand = DemandClasses::inferred(SwitchGraph::usable(fabric), ports);
    const auto senders = [&](const char* name) {
        return demand.senders[demand.classes.at(0).senders_of[host(name)]].switches;
    };
    EXPECT_THAT(senders("L0-h0"), ElementsAre(switch_named(fabric, "L3")));
    EXPECT_EQ(senders("L3-h0").size(), 4);
    for (auto& [port, memberships] : ports) memberships[kDefaultPKey] = Membership::Full;
    EXPECT_THAT(DemandClasses::inferred(SwitchGraph::usable(fabric), ports).classes, IsEmpty());
}

TEST(Tenants, KeepOffEachOthersCablesWhereThereIsRoom) {
    const Fabric fabric = Sketch::tree(6, 8, 6).build();
    // Two hosts of each on every leaf, at other ports from leaf to leaf.
    const Request request{.partitions =
                              tenants_of(fabric, [](unsigned host) { return (host + host / 6) % 3; })};
    EXPECT_EQ(figures_of(fabric, route(fabric, "weave"), request).shared_cable_count, 48);
    const DemandFigures figures = routed_figures(fabric, request);
    EXPECT_EQ(figures.shared_cable_count, 0);
    EXPECT_EQ(figures.tenant_bandwidth, 1);
}

TEST(Tenants, ThatChangeMoveOnlyWhatTheyNeed) {
    const Fabric fabric(generate("xgft:12,16:1,12"));
    const Routing plain = route(fabric, "weave");
    Request request{.partitions = scattered_tenants(fabric, 4)};
    const Routing first = route_from(fabric, plain, fabric, "weave", request);
    EXPECT_GE(figures_of(fabric, first, request).tenant_bandwidth, 0.99);
    EXPECT_LT(first.update.verdict.moved_share(), 0.2);
    EXPECT_EQ(route_from(fabric, first, fabric, "weave", request).tables.unicast, first.tables.unicast);
    std::swap(request.partitions.begin()->second, request.partitions.rbegin()->second);
    EXPECT_LT(route_from(fabric, first, fabric, "weave", request).update.verdict.moved_share(), 0.02);
}

TEST(Tenants, GetVlsOfTheirOwnWithQosAndKeepThemWhenAnotherComes) {
    const Fabric fabric = Sketch::tree(2, 3, 4).build();
    const auto sl = [&](const Routing& routing, unsigned from, unsigned to) {
        return routing.tables.path_sl(fabric.endpoints()[fabric.hosts()[from]].lid,
                                      fabric.endpoints()[fabric.hosts()[to]].lid);
    };
    Request request{.qos = true,
                    .partitions = tenants_of(fabric, [](unsigned host) { return 1 + host % 2; })};
    const Routing two = route(fabric, "weave", request);
    const Sl2VlMap map = two.tables.sl2vl.turn(Port{1}, channel_between(fabric, "L0", "S0"));
    EXPECT_NE(map.vl(sl(two, 0, 4)), map.vl(sl(two, 1, 5)));
    EXPECT_EQ(sl(two, 0, 4), sl(two, 10, 2));
    request.partitions = tenants_of(fabric, [](unsigned host) { return host >= 10 ? 0 : 1 + host % 2; });
    const Routing three = route_from(fabric, two, fabric, "weave", request);
    EXPECT_EQ(std::pair(sl(three, 0, 4), sl(three, 1, 5)), std::pair(sl(two, 0, 4), sl(two, 1, 5)));
    EXPECT_THAT(sl(three, 10, 11), testing::Not(testing::AnyOf(sl(two, 0, 4), sl(two, 1, 5))));
    request.configured_sl2vl.set(Sl{1}, Vl{0});
    EXPECT_FALSE(route(fabric, "weave", request).tables.path_sl);
}

TEST(AnyDemand, GetsSafeTablesAndSafeChanges) {
    expect_always(
        [] {
            const std::string spec = any_spec();
            const unsigned seed = between(1, 1000), tenants = between(1, 4), lmc = between(0, 1);
            RC_LOG() << spec << " seed " << seed << '\n';
            const auto build = [&](unsigned cut) {
                try {
                    return Fabric(generate(spec, {.cut = cut, .scramble = true, .seed = seed}, {.lmc = lmc}));
                } catch (const Error&) {
                    RC_DISCARD("too many cuts");
                }
            };
            const Fabric before = build(2), after = build(3);
            Request request{.options = {.threads = 1}, .qos = between(0, 1) == 1};
            if (request.qos && between(0, 1) == 1) request.options.lanes = PathSlScheme::Port;
            request.partitions = scattered_tenants(before, tenants);
            const Routing first = route(before, "weave", request);
            assert_sound(before, first);
            request.partitions = scattered_tenants(after, between(1, 4));
            const Routing second = route_from(before, first, after, "weave", request);
            assert_sound(after, second);
            RC_ASSERT(!second.update.verdict.has_loop);
            RC_ASSERT(second.update.verdict.dark_pairs == 0);
        },
        40);
}

}  // namespace
}  // namespace ibweave

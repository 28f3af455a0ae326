#include "generators/generate.h"

#include <gmock/gmock.h>

#include <map>
#include <set>

#include "analysis/diff/fabric_diff.h"
#include "analysis/metrics/metrics.h"
#include "base/error.h"
#include "tests/support/shortest_paths.h"
#include "tests/support/sketch.h"

namespace ibweave {
namespace {

struct Size {
    std::string spec;
    std::size_t hosts, switches, cables, diameter;  // cables and hops between switches
};

TEST(Generate, MakesEachTopologyAtItsSize) {
    const std::vector<Size> sizes{{"kns:6,2,1", 36, 48, 72, 4},
                                  {"KNS:2,3,4:2", 48, 24 + 12 + 8 + 6, 72, 6},
                                  {"kns:4,2,1,2", 16, 16 + 8 * 4, 8 * 8, 8},
                                  {"kns:5:1:2", 5, 5 + 2 + 3, 5 + 6, 4},
                                  {"kns:8,1,1,3", 8, 8 + 12, 24, 6},
                                  {"xgft:4:1", 4, 1, 0, 0},
                                  {"xgft:4,3,2:1,2,3", 24, 6 + 4 + 6, 24, 4},
                                  {"xgft:4,3:1,2:1,3", 12, 5, 18, 2},
                                  {"torus:4,2:1", 8, 8, 12, 3},
                                  {"mesh:3,4:2", 24, 12, 17, 5},
                                  {"hyperx:3,4:1", 12, 12, 30, 2},
                                  {"ring:5,2", 10, 5, 5, 2},
                                  {"hypercube:4,1", 16, 16, 32, 4},
                                  {"rails:4,2,3,2", 24, 8, 24, 2},
                                  {"dragonfly:4,2,2", 72, 36, 54 + 36, 3},
                                  {"dragonfly:4,1,1,3", 12, 12, 18 + 6, 3},
                                  {"megafly:2,2,2", 20, 20, 20 + 10, 3},
                                  {"slimfly:5,1", 50, 50, 175, 2}};
    for (const Size& size : sizes) {
        SCOPED_TRACE(size.spec);
        const Fabric fabric(generate(size.spec, {.scramble = true}));
        const Tables tables = shortest_path_tables(fabric);
        EXPECT_EQ(fabric.hosts().size(), size.hosts);
        EXPECT_EQ(fabric.switches().size(), size.switches);
        EXPECT_EQ(fabric.plan().cables.size() - size.hosts, size.cables);
        EXPECT_EQ(fabric.component_count(), 1);
        EXPECT_EQ(measure(fabric, tables, verify(fabric, tables, 1), 1).pairs_by_hops.size() - 1,
                  size.diameter);
    }
}

TEST(Generate, SpreadsAMegaflysGlobalCablesEvenly) {
    const Fabric fabric(generate("megafly:6,50,14,8,4,3"));
    EXPECT_EQ(fabric.hosts().size(), 2400);
    std::map<std::string, unsigned> cables;
    for (const Channel& channel : fabric.ports(switch_named(fabric, "group3-spine-2"))) {
        if (channel.joins_switches()) ++cables[fabric.switch_node(channel.to).description.substr(0, 6)];
    }
    EXPECT_EQ(cables.size(), 8);
    for (const auto& [group, count] : cables) EXPECT_EQ(count, group == "group3" ? 18 : 2) << group;
}

TEST(Generate, MakesRandomGraphsRegularAndConnected) {
    for (unsigned degree = 2; degree < 10; ++degree) {
        const Fabric fabric(generate(fmt::format("random:10,{},1", degree), {.seed = degree}));
        EXPECT_EQ(fabric.component_count(), 1);
        EXPECT_EQ(fabric.plan().cables.size(), 10 + 5 * degree);
        for (SwitchId at{0}; at < 10; ++at) {
            std::set<SwitchId> peers{at, kNone};
            for (const Channel& channel : fabric.ports(at)) peers.insert(channel.to);
            EXPECT_EQ(peers.size(), degree + 2);
        }
    }
}

TEST(Generate, NamesHostsInTheTopologysOrderEvenWhenScrambled) {
    const Fabric fabric(generate("xgft:2,3:1,2", {.scramble = true}));
    EXPECT_EQ(switch_named(fabric, "node00002 HCA-1"), switch_named(fabric, "node00003 HCA-1"));
    EXPECT_NE(switch_named(fabric, "node00001 HCA-1"), switch_named(fabric, "node00002 HCA-1"));
    for (SwitchId at{0}; at < 5; ++at)
        EXPECT_THAT(fabric.switch_node(at).description, testing::StartsWith("switch-"));
}

TEST(Generate, AddsFittings) {
    const Fabric fabric(generate("ring:3,2", {}, {.lmc = 2, .parallel = 2, .aggregation_nodes = true}));
    EXPECT_EQ(fabric.hosts().size(), 6);
    EXPECT_EQ(fabric.endpoints().size(), 6 + 3 + 3);
    EXPECT_EQ(fabric.plan().cables.size(), 6 + 3 + 6);
    EXPECT_EQ(fabric.endpoints()[fabric.hosts()[0]].lid_count, 4);
}

TEST(Generate, FaultsOnlyTakeAwayAndKeepTheRestConnected) {
    for (unsigned seed = 0; seed < 20; ++seed) {
        const Fabric whole(generate("kns:4,2,2", {.scramble = true, .seed = seed}));
        const Fabric cut(generate("kns:4,2,2", {.cut = 9, .scramble = true, .seed = seed}));
        const Fabric less(generate("kns:4,2,2", {.drop = 3, .scramble = true, .seed = seed, .absent = 5}));
        EXPECT_EQ(cut.component_count() + less.component_count(), 2);
        EXPECT_EQ(diff_fabrics(whole, cut).cables_lost.size(), 9);
        const FabricDiff diff = diff_fabrics(whole, less);
        EXPECT_EQ(diff.nodes_lost.size(), 8);
        EXPECT_EQ(diff.cables_gained.size() + diff.lids_reassigned, 0);
        EXPECT_EQ(less.hosts().size(), 27);
    }
}

TEST(Generate, TheSeedAloneDecides) {
    const auto made = [](unsigned seed) {
        return Fabric(generate("random:12,4,1", {.cut = 2, .seed = seed}));
    };
    EXPECT_TRUE(diff_fabrics(made(7), made(7)).empty());
    EXPECT_FALSE(diff_fabrics(made(7), made(8)).empty());
}

TEST(Generate, RefusesWithTheReason) {
    struct Refusal {
        std::string spec, reason;
        Faults faults{};
        Fittings fittings{};
    };
    const std::vector<Refusal> refusals{{"", "no such topology"},
                                        {"clos:4", "slimfly:Q,P"},
                                        {"kns", "write kns:K,N,P[,S] or kns:K1"},
                                        {"ring:5,", "not a whole number"},
                                        {"ring:-5,1", "not a whole number"},
                                        {"ring:99999999999999999999,1", "not a whole number"},
                                        {"kns:40000,60,1", "8192 switches"},
                                        {"hypercube:40000,1", "64 dimensions"},
                                        {"dragonfly:49151,1,49151", "8192 switches"},
                                        {"xgft:200,250:1,2", "49151 unicast LIDs"},
                                        {"xgft:4,300:1,2", "254 ports"},
                                        {"xgft:4,4:2,2", "start the W and C lists with 1"},
                                        {"xgft:4,4:1", "equally long"},
                                        {"kns:3,2,1,2", "at least 2^2"},
                                        {"dragonfly:2,1,1,9", "too few"},
                                        {"slimfly:9,1", "prime"},
                                        {"random:5,3,1", "even if"},
                                        {"ring:5,1", "only 1 cables", {.cut = 2}},
                                        {"ring:5,1", "only 0 switches", {.drop = 1}},
                                        {"xgft:2,2:1,2", "only 1 switches", {.drop = 2}},
                                        {"ring:5,1", "only 5 hosts", {.absent = 6}},
                                        {"ring:5,1", "parallel", {}, {.parallel = 0}},
                                        {"xgft:254:1", "no port left", {}, {.aggregation_nodes = true}},
                                        {"xgft:20,20:1,2", "unicast LIDs", {}, {.lmc = 7}}};
    for (const Refusal& refusal : refusals) {
        EXPECT_THAT([&] { generate(refusal.spec, refusal.faults, refusal.fittings); },
                    testing::ThrowsMessage<Error>(testing::HasSubstr(refusal.reason)))
            << refusal.spec;
    }
}

}  // namespace
}  // namespace ibweave

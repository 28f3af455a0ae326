#include "topology/shape.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "generators/generate.h"
#include "graph/distances.h"
#include "tests/support/sketch.h"
#include "tests/topology/tampered.h"
#include "topology/faults/recognise.h"

namespace ibweave {
namespace {

struct Named {
    const char* spec;
    const char* summary;
};

constexpr Named kNamed[]{
    {"xgft:6,8:1,4", "2-level fat tree with 8 leaves"},
    {"xgft:4,4,6:1,4,3", "3-level fat tree with 24 leaves"},
    {"xgft:3,3,3,3:1,3,3,3", "4-level fat tree with 27 leaves"},
    {"kns:6,2,2", "6x6 KNS with crossbar subnets"},
    {"kns:6,4,5:1", "4x5x6 KNS with crossbar subnets"},
    {"kns:3,4,1", "3x3x3x3 KNS with crossbar subnets"},
    {"kns:9,2,1,2", "9x9 KNS with 2-level fat-tree subnets"},
    {"hyperx:6,5:2", "5x6 HyperX"},
    {"hyperx:2,2,2,2,2:1", "5-dimensional hypercube"},
    {"dragonfly:6,2,2", "Dragonfly of 13 groups"},
    {"megafly:4,3,2", "Megafly of 9 groups"},
    {"torus:5,6:1", "torus"},
    {"slimfly:5,2", "general graph"},
    {"random:40,4,1", "general graph"},
};

TEST(Shape, IsFoundWhateverThePortsAndWithCablesMissing) {
    for (const Named& named : kNamed) {
        for (std::uint64_t seed = 1; seed <= 6; ++seed) {
            const Faults faults{.cut = static_cast<unsigned>(seed % 3), .scramble = true, .seed = seed};
            EXPECT_EQ(recognise_shape(Fabric(generate(named.spec, faults))).summary, named.summary)
                << named.spec << " seed " << seed;
        }
    }
}

TEST(Shape, NamesExactlyTheMissingCables) {
    for (const char* spec : {"xgft:6,8:1,4", "xgft:4,4,6:1,4,3", "kns:6,2,2", "kns:4,3,1", "hyperx:6,5:2"}) {
        const Fabric damaged(generate(spec, {.cut = 2, .scramble = true, .seed = 3}));
        GuidPairs repaired = switch_cables(damaged);
        for (const MissingCable& gap : recognise_shape(damaged).miscabling.missing) {
            repaired.insert(std::minmax(damaged.switches()[gap.a].guid, damaged.switches()[gap.b].guid));
        }
        EXPECT_EQ(repaired, switch_cables(Fabric(generate(spec, {.scramble = true, .seed = 3})))) << spec;
    }
}

TEST(Shape, SeatsKnsRoutersThatLostACableEach) {
    for (std::uint64_t seed = 1; seed <= 20; ++seed) {
        EXPECT_EQ(recognise_shape(Fabric(generate("kns:10,2,1", {.cut = 10, .seed = seed}))).kind,
                  ShapeKind::Kns)
            << seed;
    }
}

TEST(Shape, TellsAnEmptyLeafFromATopSwitch) {
    const Fabric fabric =
        Sketch::tree(2, 3, 2).cable("empty", "S0").cable("empty", "S1").hosts("S0", 1).build();
    const Shape shape = recognise_shape(fabric);
    EXPECT_EQ(shape.level[switch_named(fabric, "empty")], 0U);
    EXPECT_EQ(shape.level[switch_named(fabric, "S0")], 1U);
}

// Two islands of two spines and two leaves. Each has a line card that is cabled just as one of its leaves
// is, and also to a top switch.
TEST(Shape, TellsADirectorsLineCardFromAnEmptyLeaf) {
    Sketch sketch;
    for (const std::string island : {"0", "1"}) {
        for (const char* spine : {"A", "B"}) {
            for (const char* leaf : {"X", "Y"})
                sketch.hosts(leaf + island, 1).cable(leaf + island, spine + island);
            sketch.cable(spine + island, "card" + island);
        }
        sketch.cable("card" + island, "top");
    }
    EXPECT_THAT(recognise_shape(sketch.build()).summary,
                testing::HasSubstr("4-level fat tree with 4 leaves"));
}

TEST(Shape, TakesNoRingForATree) {
    for (unsigned size = 3; size <= 9; ++size)
        EXPECT_NE(recognise_shape(Sketch::ring(size, 1).build()).kind, ShapeKind::FatTree) << size;
}

TEST(Distances, GoRoundARing) {
    const Fabric fabric = Sketch::ring(70, 0).build();
    const Distances hops = Distances::hops(SwitchGraph::cabled(fabric), Workers(2));
    for (unsigned to = 0; to < 70; ++to) EXPECT_EQ(hops.from(SwitchId{0})[to], std::min(to, 70 - to));
}

}  // namespace
}  // namespace ibweave

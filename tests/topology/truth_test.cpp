// What is told of a fabric's shape and cabling must be true.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "fabric/names.h"
#include "tests/support/environment.h"
#include "tests/support/sketch.h"
#include "tests/topology/tampered.h"
#include "topology/faults/recognise.h"
#include "topology/faults/swaps.h"
#include "topology/miscabling.h"

namespace ibweave {
namespace {

std::vector<std::string> describe(const Fabric& fabric, const Miscabling& miscabling) {
    std::vector<std::string> lines = describe_misplaced(fabric, miscabling);
    std::ranges::move(describe_gaps(fabric, miscabling), std::back_inserter(lines));
    return lines;
}

using testing::AllOf;
using testing::AnyOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Design {
    std::string spec;
    std::string name;
    unsigned droppable = 0;
    std::string other_name = name;  // that some faults make true
    unsigned parallel = 1;
};

void PrintTo(const Design& design, std::ostream* out) {
    *out << design.spec;
}

const Design kDesigns[]{
    {"xgft:4,8:1,4", "2-level fat tree with 8 leaves", 1},
    {"xgft:4,6:1,3:1,2", "2-level fat tree with 6 leaves", 1},
    {"xgft:3,4,4:1,3,3", "3-level fat tree with 16 leaves", 2},
    {"xgft:2,3,3,3:1,3,2,2", "4-level fat tree with 27 leaves", 2},
    {"kns:6,2,2", "6x6 KNS with crossbar subnets", 1},
    {"kns:4,3,1", "4x4x4 KNS with crossbar subnets", 2},
    {"kns:5,7:1", "5x7 KNS with crossbar subnets", 1, "", 2},
    {"kns:9,2,1,2", "9x9 KNS with 2-level fat-tree subnets", 2},
    {"hyperx:5,6:1", "5x6 HyperX"},
    {"hyperx:3,4,4:1", "3x4x4 HyperX"},
    {"hyperx:9:1", "full mesh of 9 switches"},
    {"hypercube:5,1", "5-dimensional hypercube"},
    {"dragonfly:5,1,2", "Dragonfly of 11 groups"},
    {"dragonfly:6,1,2,5", "Dragonfly of 5 groups"},
    {"dragonfly:6,1,2,9", "Dragonfly of 9 groups"},
    {"megafly:4,2,2", "Megafly of 9 groups", 2},
    {"megafly:4,2,2,4", "Megafly of 4 groups", 1},
    {"torus:6,7:1", "torus"},
    {"torus:5,5,3:1", "torus"},
    {"mesh:6,7:1", "mesh"},
    {"ring:12,1", "ring of 12 switches", 0, "chain of 12 switches"},
    {"slimfly:5,1", "general graph"},
    {"random:30,4,1", "general graph"},
    {"random:16,3,1", "general graph"},
};

GuidPairs beyond(const GuidPairs& these, const GuidPairs& those) {
    GuidPairs more;
    std::ranges::set_difference(these, those, std::inserter(more, more.end()));
    return more;
}

GuidPairs told_missing(const Fabric& fabric, const Miscabling& faults) {
    GuidPairs pairs;
    for (const MissingCable& gap : faults.missing) {
        for (unsigned i = 0; i < gap.count; ++i) pairs.insert(guid_pair(fabric, gap.a, gap.b));
    }
    return pairs;
}

GuidPairs told_surplus(const Fabric& fabric, const Miscabling& faults) {
    GuidPairs pairs;
    for (const ChannelId id : faults.surplus)
        pairs.insert(guid_pair(fabric, fabric.channels()[id].from, fabric.channels()[id].to));
    return pairs;
}

struct Mischief {
    const char* name;
    unsigned cuts = 0;
    bool drops = false;
    unsigned spares = 0;
    unsigned extras = 0;
    unsigned swaps = 0;
};

constexpr Mischief kMischiefs[]{{"intact"},
                                {.name = "cut", .cuts = 1},
                                {.name = "cuts", .cuts = 4},
                                {.name = "drop", .drops = true},
                                {.name = "spare", .spares = 1},
                                {.name = "spares", .spares = 2},
                                {.name = "extra", .extras = 1},
                                {.name = "swap", .swaps = 1},
                                {"all", 1, true, 1, 1}};

class Truth : public testing::TestWithParam<Design> {};

TEST_P(Truth, IsAllThatIsTold) {
    const Design& design = GetParam();
    for (std::uint64_t seed = 1; seed <= from_environment("IBWEAVE_SHAPE_SEEDS", 4); ++seed) {
        const Faults none{.scramble = seed % 2 == 0, .seed = seed};
        const GuidPairs planned = switch_cables(Tampered(design.spec, none, design.parallel).build());
        for (const Mischief& mischief : kMischiefs) {
            SCOPED_TRACE(fmt::format("{} {} seed {}", design.spec, mischief.name, seed));
            Faults faults = none;
            faults.cut = design.spec.starts_with("ring") ? std::min(mischief.cuts, 1U) : mischief.cuts;
            faults.drop = mischief.drops ? design.droppable : 0;
            Tampered tampered(design.spec, faults, design.parallel);
            for (unsigned i = 0; i < mischief.swaps; ++i) tampered.swap_cables();
            for (unsigned i = 0; i < mischief.spares; ++i) tampered.add_spare(i + 1);
            for (unsigned i = 0; i < mischief.extras; ++i) tampered.add_cable();
            const Fabric fabric = tampered.build();
            const GuidPairs present = switch_cables(fabric);
            const Shape shape = recognise_shape(fabric);

            EXPECT_THAT(beyond(told_missing(fabric, shape.miscabling), beyond(planned, present)), IsEmpty());
            EXPECT_THAT(beyond(told_surplus(fabric, shape.miscabling), beyond(present, planned)), IsEmpty());
            if (mischief.cuts + mischief.extras + mischief.swaps == 0 && mischief.spares < 2) {
                EXPECT_EQ(shape.summary, design.name);
            }
            EXPECT_THAT(shape.summary,
                        AnyOf(design.name, design.other_name, "irregular " + design.name, "general graph"));
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Designs, Truth, testing::ValuesIn(kDesigns), [](const auto& each) {
    std::string name = each.param.spec;
    std::ranges::replace_if(
        name, [](char letter) { return letter == ':' || letter == ','; }, '_');
    return name;
});

TEST(Name, IsTheSimplestThatFits) {
    const std::pair<const char*, const char*> cases[]{{"ring:3,1", "ring of 3 switches"},
                                                      {"ring:4,1", "ring of 4 switches"},
                                                      {"ring:6,1", "ring of 6 switches"},
                                                      {"ring:8,1", "ring of 8 switches"},
                                                      {"mesh:5:1", "chain of 5 switches"},
                                                      {"mesh:3,3:1", "mesh"},
                                                      {"mesh:2,4:1", "mesh"},
                                                      {"torus:3,3:1", "3x3 HyperX"},
                                                      {"megafly:4,2,2,2", "Megafly of 2 groups"},
                                                      {"xgft:2,2:1,2", "2-level fat tree with 2 leaves"},
                                                      {"xgft:2,4:1,1", "2-level fat tree with 4 leaves"}};
    for (const auto& [spec, name] : cases) {
        const Fabric fabric(generate(spec));
        const Shape shape = recognise_shape(fabric);
        EXPECT_EQ(shape.summary, name) << spec;
        EXPECT_THAT(describe(fabric, shape.miscabling), IsEmpty()) << spec;
    }
}

TEST(Name, OfPartOfAMegaflyComesWithoutWarnings) {
    for (const unsigned kept : {2, 3, 4, 5}) {
        const FabricPlan whole = generate("megafly:4,2,2");
        std::vector<NodeId> gone;
        for (NodeId id{0}; id < whole.nodes.size(); ++id) {
            const std::string& name = whole.nodes[id].description;
            if (name.starts_with("group") && std::stoul(name.substr(5)) >= kept) gone.push_back(id);
        }
        const Fabric fabric(without(whole, gone, {}));
        const Shape shape = recognise_shape(fabric);
        EXPECT_EQ(shape.summary, fmt::format("Megafly of {} groups", kept));
        EXPECT_THAT(describe(fabric, shape.miscabling), IsEmpty());
    }
    for (std::uint64_t seed = 1; seed <= 8; ++seed) {
        const Fabric fabric(generate("megafly:4,2,2", {.drop = 18, .seed = seed}));
        const Shape shape = recognise_shape(fabric);
        EXPECT_THAT(shape.summary, AnyOf("Megafly of 9 groups", "general graph"));
        EXPECT_THAT(describe(fabric, shape.miscabling), IsEmpty());
    }
}

TEST(Strays, AreSetAsideWithoutAWarning) {
    Sketch sketch = Sketch::tree(4, 6, 2);
    const Fabric fabric = sketch.cable("spare", "L0").cable("behind", "spare").cable("other", "S1").build();
    const Shape shape = recognise_shape(fabric);
    EXPECT_EQ(shape.summary, "2-level fat tree with 6 leaves");
    EXPECT_THAT(shape.miscabling.stray_switches,
                testing::UnorderedElementsAre(switch_named(fabric, "spare"), switch_named(fabric, "behind"),
                                              switch_named(fabric, "other")));
    EXPECT_THAT(describe(fabric, shape.miscabling), IsEmpty());
}

TEST(ExtraCable, IsNamedAloneAndAsInferred) {
    for (const char* spec :
         {"hyperx:5,6:1", "hyperx:4,4:1", "kns:6,2,1", "xgft:3,4,4:1,3,3", "megafly:4,2,2"}) {
        for (std::uint64_t seed = 1; seed <= from_environment("IBWEAVE_SHAPE_SEEDS", 4); ++seed) {
            Tampered tampered(spec, {.scramble = true, .seed = seed});
            const Fabric intact = tampered.build();
            tampered.add_cable();
            const Fabric fabric = tampered.build();
            const Shape shape = recognise_shape(fabric);
            SCOPED_TRACE(fmt::format("{} seed {}", spec, seed));
            EXPECT_EQ(shape.summary, recognise_shape(intact).summary);
            EXPECT_EQ(told_surplus(fabric, shape.miscabling),
                      beyond(switch_cables(fabric), switch_cables(intact)));
            EXPECT_THAT(describe(fabric, shape.miscabling), ElementsAre(HasSubstr("inferred")));
        }
    }
}

// Some swaps only relabel a KNS, and some twist a hypercube or torus beyond telling.
TEST(Swap, IsMostlyNamedAndItsRemedyRestoresThePlan) {
    unsigned tried = 0, named = 0;
    for (const char* spec : {"kns:8,2,2", "kns:5,3,1", "xgft:4,8:1,4", "xgft:3,4,4:1,3,3", "hyperx:5,6:1",
                             "hypercube:5,1", "torus:6,7:1"}) {
        for (std::uint64_t seed = 1; seed <= from_environment("IBWEAVE_SHAPE_SEEDS", 4); ++seed) {
            SCOPED_TRACE(fmt::format("{} seed {}", spec, seed));
            Tampered tampered(spec, {.seed = seed});
            const GuidPairs planned = switch_cables(tampered.build());
            tampered.swap_cables();
            const Fabric fabric = tampered.build();
            const Miscabling faults = recognise_shape(fabric).miscabling;
            ++tried;
            if (faults.swapped.empty()) continue;
            ++named;
            ASSERT_EQ(faults.swapped.size(), 1);
            EXPECT_FALSE(faults.swapped[0].one_of_several);
            EXPECT_EQ(switch_cables(exchanged(fabric, faults.swapped[0])), planned);
        }
    }
    EXPECT_GE(named, 0.85 * tried);
}

// Two routers end up on the same two lines, and nothing in the graph tells which of them has moved.
TEST(Swap, AmongNamelessTwinsIsOneOfSeveralThatRepairIt) {
    std::size_t doubtful = 0;
    for (std::uint64_t seed = 1; seed <= 8; ++seed) {
        Tampered tampered("kns:6,2,1", {.scramble = true, .seed = seed});
        tampered.swap_cables();
        FabricPlan nameless = tampered.build().plan();
        for (Node& node : nameless.nodes) node.description.clear();
        const Fabric fabric(nameless);
        for (const SwappedCables& swap : recognise_shape(fabric).miscabling.swapped) {
            doubtful += swap.one_of_several;
            const Fabric repaired = exchanged(fabric, swap);
            const Shape shape = recognise_shape(repaired);
            EXPECT_EQ(shape.summary, "6x6 KNS with crossbar subnets");
            EXPECT_THAT(describe(repaired, shape.miscabling), IsEmpty());
        }
    }
    EXPECT_GT(doubtful, 0);
}

TEST(Swap, IsOneLineWithAllFourPorts) {
    FabricPlan plan = Sketch::tree(4, 6, 2).plan();
    const Fabric intact(plan);
    const ChannelId one = channel_between(intact, "L1", "S0");
    const ChannelId two = channel_between(intact, "L4", "S2");
    const Fabric fabric = exchanged(intact, {one, two});
    const auto far = [&](ChannelId id) { return port_name(intact, intact.channels()[id].reverse); };
    const auto move = [&](const std::string& from, const std::string& to, const std::string& home) {
        return HasSubstr(
            fmt::format("from {} to {}, or another between the two, belongs in {}", from, to, home));
    };
    EXPECT_THAT(describe(fabric, recognise_shape(fabric).miscabling),
                ElementsAre(AllOf(HasSubstr("inferred"), move(port_name(intact, one), far(two), far(one)),
                                  move(port_name(intact, two), far(one), far(two)))));
}

}  // namespace
}  // namespace ibweave

#include "report/layout/layout.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "generators/generate.h"
#include "report/survey.h"
#include "tests/support/sketch.h"
#include "topology/faults/recognise.h"

namespace ibweave::report {
namespace {

double distance(Point a, Point b) {
    return std::hypot(a.x - b.x, a.y - b.y);
}

void expect_no_overlap(const Fabric& fabric) {
    const Layout layout = lay_out(fabric, survey_fabric("", fabric, nullptr).inspection.shape);
    ASSERT_EQ(layout.places.size(), fabric.switches().size());
    for (const Place& a : layout.places) {
        for (const Place* b = layout.places.data(); b != &a; ++b) {
            ASSERT_GE(distance(a.at, b->at), (a.size + b->size) / 2);
        }
    }
}

TEST(Layouts, KeepTheSwitchesOfEveryTopologyApart) {
    for (const char* spec : {"xgft:4,4,3:1,2,2", "kns:4,2,1", "kns:3,3,1", "kns:4,2,1,2", "hyperx:3,4:1",
                             "hypercube:5,1", "dragonfly:4,2,2", "megafly:3,2,2", "torus:5,3,6:1",
                             "mesh:5,4:1", "ring:40,1", "slimfly:5,1", "random:64,5,1"}) {
        SCOPED_TRACE(spec);
        expect_no_overlap(Fabric(generate(spec)));
        expect_no_overlap(Fabric(
            generate(spec, {.cut = std::string_view(spec).starts_with("ring") ? 1U : 3U, .scramble = true})));
    }
}

TEST(Layouts, CopeWithTinyAndSplitFabrics) {
    expect_no_overlap(Fabric());
    expect_no_overlap(Sketch().hosts("A", 2).build());
    expect_no_overlap(Sketch().hosts("A", 1).hosts("B", 1).hosts("C", 1).build());
    expect_no_overlap(Sketch::ring(7, 1).cable("X", "Y").cable("Z", "Z").build());
}

TEST(Layouts, PutSpinesAboveLeavesInOrderOfName) {
    const Fabric fabric = Sketch::tree(2, 12, 2).build();
    const Layout layout = lay_out(fabric, recognise_shape(fabric));
    const auto at = [&](const char* name) { return layout.places[switch_named(fabric, name)].at; };
    EXPECT_LT(at("S0").y, at("L0").y);
    EXPECT_EQ(at("L2").y, at("L10").y);
    EXPECT_LT(at("L2").x, at("L10").x);
}

TEST(Layouts, MakeARingRound) {
    const Fabric fabric = Sketch::ring(12, 1).build();
    const Layout layout = lay_out_by_distance(fabric);
    const auto at = [&](int index) {
        return layout.places[switch_named(fabric, fmt::format("R{}", index % 12))].at;
    };
    for (int index = 0; index < 12; ++index) {
        EXPECT_NEAR(distance(at(index), at(index + 1)) / distance(at(index), at(index + 6)),
                    std::sin(M_PI / 12), 0.01);
    }
}

TEST(Lattices, AreFoundWithTheirMissingCables) {
    for (const auto& [spec, summary] :
         {std::pair{"torus:8,6:1", "torus"}, {"torus:5,3,6:1", "torus"}, {"mesh:7,6,3:1", "mesh"}}) {
        const Fabric fabric(generate(spec, {.cut = 3, .scramble = true}));
        const Survey survey = survey_fabric("", fabric, nullptr);
        EXPECT_EQ(survey.inspection.shape.summary, summary) << spec;
        EXPECT_EQ(survey.inspection.gaps.size(), 3) << spec;
    }
    EXPECT_FALSE(
        has_structure(survey_fabric("", Fabric(generate("random:64,4,1")), nullptr).inspection.shape));
}

TEST(SlowCables, AreThoseBelowTheUsualRateAtBothEnds) {
    const LinkRate edr{4, SignallingRate::Edr};
    const LinkRate hdr{4, SignallingRate::Hdr};
    Sketch sketch;
    for (const char* spine : {"S0", "S1"}) {
        sketch.cable("new1", spine, hdr).cable("new2", spine, hdr).cable("old", spine, edr);
    }
    const Fabric fabric = sketch.cable("new3", "S0", hdr)
                              .cable("new3", "S1", {2, SignallingRate::Hdr})
                              .hosts("new1", 2)
                              .build();
    const std::vector<SlowCable> slow = find_slow_cables(fabric);
    ASSERT_EQ(slow.size(), 1);
    EXPECT_EQ(fabric.cable_of(slow[0].channel).rate.name(), "2xHDR");
    EXPECT_EQ(slow[0].usual, hdr);
}

TEST(SlowCables, IncludeALoneLinkThatFellBackToOneLane) {
    EXPECT_EQ(
        find_slow_cables(Sketch().hosts("A", 1).hosts("B", 1).cable("A", "B", {.width = 1}).build()).size(),
        1);
}

}  // namespace
}  // namespace ibweave::report

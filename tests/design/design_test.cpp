#include <gmock/gmock.h>

#include <set>

#include "design/appraisal.h"
#include "engines/registry.h"
#include "generators/generate.h"

namespace ibweave::design {
namespace {

TEST(Outlines, AreWhatTheGeneratorBuildsFromSuchSwitches) {
    for (const Brief brief :
         {Brief{2, 8}, {9, 8}, {50, 4}, {100, 8, 2}, {129, 16, 4}, {400, 40}, {777, 36}, {1500, 64}}) {
        const std::vector<Outline> outlines = outlines_for(brief);
        EXPECT_FALSE(outlines.empty()) << brief.hosts;
        for (const Outline& outline : outlines) {
            const Fabric fabric(generate(outline.spec, {}, {.radix = brief.radix}));
            EXPECT_GE(fabric.hosts().size(), brief.hosts) << outline.spec;
            EXPECT_EQ(fabric.switches().size(), outline.switches) << outline.spec;
            EXPECT_EQ(fabric.plan().cables.size() - fabric.hosts().size(), outline.cables) << outline.spec;
            EXPECT_EQ(fabric.component_count(), 1) << outline.spec;
        }
    }
}

TEST(Outlines, HaveEveryFamilyAndTheTextbooksTrees) {
    std::set<std::string> families, specs;
    for (const Brief brief : {Brief{400, 40}, {648, 36}, {11664, 36}}) {
        for (const Outline& outline : outlines_for(brief)) {
            families.insert(outline.family);
            specs.insert(outline.spec);
        }
    }
    EXPECT_THAT(families, testing::ElementsAre("HyperX", "KNS", "Megafly", "dragonfly", "full tree", "rails",
                                               "slimmed tree"));
    EXPECT_THAT(specs,
                testing::IsSupersetOf({"xgft:20,20:1,10:1,2", "xgft:18,36:1,18", "xgft:18,18,36:1,18,18"}));
}

TEST(Designs, HaveTheFiguresOfTheirRoutesAndAreUnbeatenOnlyIfNothingBeatsThem) {
    const Shortlist list = appraise({72, 12, 2}, Prices{1000, 50, 10}, engine_named("weave"), {});
    EXPECT_THAT(list.left_out, testing::IsEmpty());
    EXPECT_TRUE(std::ranges::is_sorted(list.designs, {}, &Design::cost));
    for (const Design& design : list.designs) {
        const auto beats = [&](const Design& other) {
            return other.cost <= design.cost && other.all_to_all >= design.all_to_all &&
                   (other.cost < design.cost || other.all_to_all > design.all_to_all);
        };
        EXPECT_EQ(design.is_unbeaten, std::ranges::none_of(list.designs, beats)) << design.spec;
        // Half of all traffic crosses the bisection.
        EXPECT_LE(design.all_to_all, 2.1 * design.bisection) << design.spec;
    }
    // Twelve leaves of six hosts, under six spines. With five uplinks, one carries 14 of the 66 far hosts.
    const Design& full = *std::ranges::find(list.designs, "full tree", &Design::family);
    EXPECT_EQ(full.spec, "xgft:6,12:1,6");
    EXPECT_EQ(full.cost, 18 * 1000 + 72 * 50 + 72 * 10);
    EXPECT_EQ(full.all_to_all, 1);
    EXPECT_EQ(full.hosts_cut_off, 6);
    EXPECT_NEAR(full.all_to_all_after_loss.value(), 71.0 / (14 * 6), 0.06);
}

}  // namespace
}  // namespace ibweave::design

#include <gmock/gmock.h>

#include "generators/generate.h"
#include "report/survey.h"

namespace ibweave::report {
namespace {

// The likely ports are those that the uncut fabric uses.
TEST(Gaps, HaveThePortsOfTheCablesThatWereCut) {
    for (const char* spec : {"xgft:4,8:1,4", "xgft:4,4,4:1,4,4", "kns:6,2,2", "kns:4,3,1", "hyperx:5,5:2"}) {
        const Fabric whole(generate(spec));
        for (unsigned seed = 1; seed <= 5; ++seed) {
            SCOPED_TRACE(testing::Message() << spec << ", seed " << seed);
            const Fabric cut(generate(spec, {.cut = 3, .seed = seed}));
            const Survey survey = survey_fabric("", cut, nullptr);
            EXPECT_EQ(survey.inspection.gaps.size(), 3);
            for (const Gap& gap : survey.inspection.gaps) {
                for (const auto& [end, far] : {std::pair(gap.a, gap.b), std::pair(gap.b, gap.a)}) {
                    const auto leads_there = [&, at = end.at, to = far.at](Port port) {
                        return whole.channel(at, port).to == to;
                    };
                    EXPECT_TRUE(std::ranges::any_of(end.ports, leads_there));
                    // The switches of a generated HyperX differ in the order of their ports.
                    EXPECT_LE(end.ports.size(), survey.inspection.shape.kind == ShapeKind::HyperX ? 2 : 1);
                }
            }
        }
    }
}

TEST(Gaps, NeverNameAPortInUse) {
    const Fabric fabric(generate("xgft:2,12:1,4", {.cut = 2, .scramble = true}));
    const Survey survey = survey_fabric("", fabric, nullptr);
    ASSERT_EQ(survey.inspection.gaps.size(), 2);
    for (const Gap& gap : survey.inspection.gaps) {
        for (const GapEnd& end : {gap.a, gap.b}) {
            for (const Port port : end.ports) EXPECT_EQ(fabric.channel(end.at, port).cable, kNone);
        }
    }
    EXPECT_EQ(cabling::likely_port_words(fabric, {SwitchId{0}, {}}, 1), "port unknown");
    EXPECT_EQ(cabling::likely_port_words(fabric, {SwitchId{0}, {Port{3}, Port{4}}}, 1), "port 3 or port 4");
}

}  // namespace
}  // namespace ibweave::report

#include "report/layout/labels.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <set>

#include "tests/support/sketch.h"

namespace ibweave::report {
namespace {

std::vector<std::string> labels_of(const std::vector<std::string>& names) {
    Sketch sketch;
    for (const std::string& name : names) sketch.add_switch(name);
    return switch_labels(sketch.build());
}

TEST(Labels, KeepEachPartThatDiffers) {
    std::vector<std::string> names;
    for (const char* rack : {"0412", "0413", "0512"}) {
        for (const char* chip : {"L01/U1", "L01/U2", "L11/U1", "S01/U1"})
            names.push_back(fmt::format("MF0;north-hall-07-{}-director-east:MCS8500/{}", rack, chip));
    }
    const std::vector<std::string> labels = labels_of(names);
    EXPECT_EQ(std::set(labels.begin(), labels.end()).size(), names.size());
    EXPECT_THAT(labels, testing::Each(testing::SizeIs(testing::Le(kLongestLabel))));
    EXPECT_THAT(labels[5], testing::MatchesRegex(".*0413.*L01/U2"));
    EXPECT_THAT(labels[11], testing::MatchesRegex(".*0512.*S01"));
}

TEST(Labels, LoseNoMoreThanTheyMust) {
    EXPECT_THAT(
        labels_of({"Some Vendor 9000 # 9000-12AB", "Some Vendor 9000 # 9000-34CD",
                   "a-long-name-that-no-other-shares"}),
        testing::ElementsAre("Some..9000 # 9000-12AB", "Some..9000 # 9000-34CD", "a-long-name-that-no-.."));
}

TEST(Labels, ShowTheGuidWhereANameSaysNothing) {
    EXPECT_THAT(
        labels_of({"Quantum Mellanox Technologies", "MF0;twin:MQM8700/U1", "MF0;twin:MQM9700/U1", "own"}),
        testing::ElementsAre("..100000", "..100100", "..100200", "own"));
}

}  // namespace
}  // namespace ibweave::report

// The policy alone, on candidates that are nothing but their figures.
#include "pipeline/choice.h"

#include <gmock/gmock.h>

#include <map>

namespace ibweave {
namespace {

using testing::HasSubstr;

struct Figures {
    double imbalance = 1;
    double dark_pairs = 0;
    std::uint64_t lost_pairs = 0;
    unsigned waypoints = 0;
};

class Choice : public testing::Test, Candidates {
protected:
    Option chosen() {
        routing = choose(*this, request).value();
        return static_cast<Option>(std::stoi(routing.method));
    }

    Situation now;
    bool is_whole = false;
    std::map<Option, Figures> offered;
    Request request;
    std::map<Option, Routing> made;
    Routing routing;

private:
    Situation situation() override { return now; }
    bool can_keep_all() override { return is_whole; }
    std::optional<double> imbalance(Option option, double) override {
        return offered.contains(option) ? std::optional(offered[option].imbalance) : std::nullopt;
    }
    Routing* verified(Option option) override {
        Routing& one = made[option];
        one.method = std::to_string(raw(option));
        one.verdict.peak_load = 100 * offered[option].imbalance;
        one.verdict.hosts.lost_pairs = offered[option].lost_pairs;
        one.update.verdict.dark_pairs = offered[option].dark_pairs;
        return &one;
    }
    Routing* within_direct_reach(Option option) override {
        return offered[option].dark_pairs + offered[option].waypoints == 0 ? verified(option) : nullptr;
    }
    Candidates* from_entries_alone() override { return nullptr; }
};

TEST_F(Choice, TakesTheFirstThatIsBalancedAndMakesNoOther) {
    offered = {{Option::Repair, {1.2}}, {Option::Improve, {1.08}}, {Option::Fresh, {}}};
    EXPECT_EQ(chosen(), Option::Improve);
    EXPECT_EQ(made.size(), 1);
    EXPECT_FALSE(routing.is_intermediate);
}

TEST_F(Choice, StaysWhereBalanceWouldDarkenPairsAndSaysHowToAllowThat) {
    is_whole = true;
    offered = {{Option::Keep, {1.3}}, {Option::Improve, {1.29}}, {Option::Fresh, {1, 40}}};
    EXPECT_EQ(chosen(), Option::Keep);
    EXPECT_THAT(routing.forgone,
                testing::ContainsRegex("peak load of 130.*100.*40 host pairs.*--lossy-threshold 1.29"));
    request.options.lossy_threshold = 1.29;
    EXPECT_EQ(chosen(), Option::Fresh);
}

TEST_F(Choice, DarkensNoPairForAFileABootOrAnIntactFabric) {
    is_whole = true;
    offered = {{Option::Keep, {1.05}}, {Option::Fresh, {1, 40}}};
    for (const Situation& situation : {Situation{.has_new_roles = true}, Situation{.is_whole_again = true},
                                       Situation{.is_mass_boot = true}}) {
        now = situation;
        request.options = {};
        EXPECT_EQ(chosen(), Option::Keep);
        EXPECT_THAT(routing.forgone, HasSubstr("--lossy-threshold"));
        request.options.lossy_threshold = 1;
        EXPECT_EQ(chosen(), Option::Fresh);
    }
}

TEST_F(Choice, KeepsTrafficOnADrainedPartRatherThanDropIt) {
    offered = {{Option::Keep, {}}, {Option::Repair, {1, 2}}, {Option::Fresh, {1, 40}}};
    EXPECT_EQ(chosen(), Option::Keep);
    EXPECT_THAT(routing.forgone, HasSubstr("out of use"));
}

TEST_F(Choice, DarkensTheFewestWhereRoutesAreLostOtherwise) {
    offered = {{Option::Keep, {1, 0, 6}}, {Option::Repair, {1.4, 2}}, {Option::Fresh, {1, 40}}};
    EXPECT_EQ(chosen(), Option::Repair);
}

TEST_F(Choice, RepairsDirectlyAndLeavesWaypointsToTheNextChoice) {
    offered = {{Option::Repair, {1.4}}, {Option::Fresh, {1, 0, 0, 3}}};
    EXPECT_EQ(chosen(), Option::Repair);
    EXPECT_TRUE(routing.is_intermediate);
    is_whole = true;
    offered[Option::Keep] = {1.4};
    EXPECT_EQ(chosen(), Option::Fresh);
}

}  // namespace
}  // namespace ibweave

#include "manager/flap_damper.h"

#include <gtest/gtest.h>

#include "tests/support/sketch.h"

namespace ibweave {
namespace {

struct Flaps : testing::Test {
    static Time at(int second) { return Time(std::chrono::seconds(second)); }
    // Returns whether the cable is held once it is back.
    bool flap(int second) {
        damper.observe(whole, {}, at(second - 1));
        damper.observe(cut, {}, at(second));
        damper.observe(cut, {}, at(second));
        damper.observe(whole, {cable}, at(second + 1));
        damper.release(at(second + 1));
        return damper.suppressed(whole) == std::vector{cable};
    }

    const Fabric whole = Sketch::tree(2, 2, 1).build();
    const CableId cable = whole.channels()[channel_between(whole, "L0", "S1")].cable;
    const Fabric cut{without(whole.plan(), {}, {cable})};
    FlapDamper damper{{}};
};

TEST_F(Flaps, TheThirdInTenMinutesHoldsTheCableForAQuietSpell) {
    EXPECT_FALSE(flap(100));
    EXPECT_FALSE(flap(200));
    EXPECT_TRUE(flap(700));
    EXPECT_EQ(damper.next_release(), at(1300));
    EXPECT_TRUE(flap(1200));
    damper.release(at(1799));
    EXPECT_EQ(damper.suppressed(whole).size(), 1);
    damper.release(at(1800));
    EXPECT_TRUE(damper.suppressed(whole).empty());
    EXPECT_EQ(damper.next_release(), std::nullopt);
}

TEST_F(Flaps, SlowerOnesHoldNothing) {
    for (int second = 10; second < 5000; second += 301) EXPECT_FALSE(flap(second));
}

TEST_F(Flaps, OneBetweenTwoSweepsCountsToo) {
    for (int second = 0; second < 3; ++second) {
        damper.observe(whole, {}, at(second));
        damper.observe(whole, {cable}, at(second));
    }
    EXPECT_EQ(damper.suppressed(whole), std::vector{cable});
}

TEST_F(Flaps, ACableThatStaysInactiveForAWholeSweepIsStuckUntilItIsActive) {
    EXPECT_TRUE(damper.stuck(whole, {cable}).empty());
    EXPECT_TRUE(damper.end_sweep(whole, {cable}, at(1)));
    EXPECT_EQ(damper.stuck(whole, {cable}), std::vector{cable});
    EXPECT_FALSE(damper.end_sweep(whole, {cable}, at(2)));
    EXPECT_TRUE(damper.end_sweep(whole, {}, at(3)));
    EXPECT_TRUE(damper.stuck(whole, {cable}).empty());
}

TEST(ManyFlaps, SuppressAtMostHalfTheCablesOfASwitchAndAnEighthOfAll) {
    const Fabric whole = Sketch::tree(4, 8, 1).build();
    for (const auto& [leaves, expected] : {std::pair(1, 2), std::pair(8, 4)}) {
        std::vector<CableId> cables;
        for (int leaf = 0; leaf < leaves; ++leaf) {
            for (int spine = leaf; spine < leaf + 3; ++spine) {
                const ChannelId up =
                    channel_between(whole, "L" + std::to_string(leaf), "S" + std::to_string(spine % 4));
                cables.push_back(whole.channels()[up].cable);
            }
        }
        const Fabric cut(without(whole.plan(), {}, cables));
        FlapDamper damper({});
        for (int second = 0; second < 6; ++second)
            damper.observe(second % 2 == 0 ? whole : cut, {}, Time(std::chrono::seconds(second)));
        EXPECT_EQ(damper.suppressed(whole).size(), expected);
    }
}

TEST_F(Flaps, ACountOfZeroHoldsNothing) {
    damper = FlapDamper({.count = 0});
    for (int second = 10; second < 100; second += 10) EXPECT_FALSE(flap(second));
}

}  // namespace
}  // namespace ibweave

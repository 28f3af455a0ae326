#include <gmock/gmock.h>

#include <algorithm>

#include "analysis/verify/multicast_check.h"
#include "tests/analysis/routed.h"

namespace ibweave {
namespace {

constexpr Lid kGroup{0xC001}, kOtherGroup{0xC002};

// The ports at both ends of each cable along `way`, and the ports of the members.
std::vector<ChannelId> group_along(const Routed& routed, const std::vector<std::string>& way,
                                   const std::vector<std::string>& members) {
    std::vector<ChannelId> ports;
    for (std::size_t i = 1; i < way.size(); ++i) {
        ports.insert(ports.end(), {routed.channel(way[i - 1], way[i]), routed.channel(way[i], way[i - 1])});
    }
    for (const std::string& member : members) ports.push_back(routed.port_of(member));
    std::sort(ports.begin(), ports.end());
    return ports;
}

TEST(Multicast, PassesATree) {
    Routed tree(Sketch::tree(2, 2, 2));
    tree.tables.multicast[kGroup] = group_along(tree, {"L0", "S0", "L1"}, {"L0-h0", "L0-h1", "L1-h0"});
    EXPECT_TRUE(tree.verdict().hosts.sound());
}

TEST(Multicast, FindsACycle) {
    Routed tree(Sketch::tree(2, 2, 1));
    tree.tables.multicast[kGroup] = group_along(tree, {"L0", "S0", "L1", "S1", "L0"}, {"L0-h0", "L1-h0"});
    const Verdict verdict = tree.verdict();
    EXPECT_EQ(verdict.hosts.broken_groups, 1);
    EXPECT_THAT(verdict.hosts.problems.at(0), testing::ContainsRegex("0xc001.*has it already"));
}

TEST(Multicast, FindsAMemberThatOnlyOneDirectionMisses) {
    Routed tree(Sketch::tree(1, 2, 1));
    std::vector<ChannelId>& ports = tree.tables.multicast[kGroup];
    ports = group_along(tree, {"L0", "S0", "L1"}, {"L0-h0", "L1-h0"});
    std::erase(ports, tree.channel("S0", "L0"));
    EXPECT_THAT(tree.verdict().hosts.problems,
                testing::ElementsAre(testing::ContainsRegex("packets of \"L1-h0\".*do not reach.*\"L0\"")));
}

TEST(Multicast, TwoGoodTreesCanCloseALoopWithUnicast) {
    Routed tree(Sketch::tree(2, 4, 2));
    const std::vector<std::string> members{"L2-h0", "L3-h0"};
    const std::vector<ChannelId> first = group_along(tree, {"L2", "S0", "L0", "S1", "L3"}, members);
    const std::vector<ChannelId> second = group_along(tree, {"L2", "S0", "L1", "S1", "L3"}, members);
    analysis::UsedTurns turns = *tree.verdict().turns;
    EXPECT_TRUE(admit_multicast(tree.fabric, turns, kGroup, first).sound());
    EXPECT_EQ(admit_multicast(tree.fabric, turns, kOtherGroup, second).credit_loop.size(), 4);
    EXPECT_TRUE(turns.credit_loop(tree.fabric, analysis::kHostTraffic).empty());

    tree.tables.multicast = {{kGroup, first}};
    EXPECT_TRUE(tree.verdict().hosts.sound());
    tree.tables.multicast[kOtherGroup] = second;
    EXPECT_EQ(tree.verdict().hosts.credit_loop.size(), 4);
    EXPECT_EQ(tree.verdict().hosts.broken_groups, 0);
}

TEST(Multicast, AdmitsNoBrokenTree) {
    const Routed tree(Sketch::tree(1, 2, 1));
    analysis::UsedTurns turns = *tree.verdict().turns;
    EXPECT_FALSE(
        admit_multicast(tree.fabric, turns, kGroup, group_along(tree, {}, {"L0-h0", "L1-h0"})).sound());
}

}  // namespace
}  // namespace ibweave

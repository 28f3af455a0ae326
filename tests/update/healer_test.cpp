// Healing without a manager: the cure of each single loss, and the check that it must pass.
#include "pipeline/healer.h"

#include <gmock/gmock.h>

#include <set>

#include "analysis/diff/healing_check.h"
#include "engines/registry.h"
#include "generators/generate.h"
#include "tests/support/by_name.h"
#include "tests/support/sketch.h"

namespace ibweave {
namespace {

using testing::HasSubstr;

std::shared_ptr<const RoutedFabric> settled_on(const Fabric& fabric, bool qos = false) {
    return settle(fabric, std::array{engine_named("weave")}, {.options = {.threads = 1}, .qos = qos}).routed;
}

// Each cable between switches, and then the cables of each switch.
std::vector<std::vector<CableId>> single_losses(const Fabric& fabric) {
    std::vector<std::vector<CableId>> losses, of_switches(fabric.switches().size());
    for (const Channel& port : fabric.channels()) {
        if (port.joins_switches()) of_switches[port.from].push_back(port.cable);
        if (port.joins_switches() && port.from < port.to) losses.push_back({port.cable});
    }
    losses.insert(losses.end(), of_switches.begin(), of_switches.end());
    return losses;
}

std::size_t host_blocks(const Cure& cure) {
    std::size_t blocks = 0;
    for (const Stage& stage : std::span(cure.stages).first(cure.host_stages)) {
        std::set<std::pair<SwitchId, unsigned>> own;
        for (const EntryWrite& write : stage.writes) own.emplace(write.at, raw(write.lid) / kLidsPerBlock);
        blocks += own.size();
    }
    return blocks;
}

class EachSingleLoss : public testing::TestWithParam<std::tuple<const char*, bool>> {};

// The planner's check follows all routes, and knows nothing of healing.
TEST_P(EachSingleLoss, IsHealedBesideMulticastInStagesThatTheFullCheckAccepts) {
    const auto [spec, qos] = GetParam();
    const auto routed = settled_on(Fabric(generate(spec, {.scramble = true}, {.lmc = qos})), qos);
    const Healer healer(routed);
    const std::vector<ChannelId> tree =
        routed->routing.backbone.ports_for(routed->fabric, routed->fabric.hosts());
    for (const std::vector<CableId>& dead : single_losses(routed->fabric)) {
        SCOPED_TRACE(testing::PrintToString(std::vector<unsigned>(dead.begin(), dead.end())));
        const Cure cure = healer.cure(dead, tree);
        const RoutedFabric healed = healer.after(cure);
        const Fabric& left = healed.fabric;
        EXPECT_TRUE(healed.routing.verdict.hosts.sound());
        EXPECT_LE(healed.routing.backbone.split(left, left.hosts()).size(), left.component_count());

        Tables from = routed->routing.tables;
        if (!cure.cuts_multicast) {
            std::ranges::copy_if(tree, std::back_inserter(from.multicast[Lid{kFirstMulticastLid}]),
                                 [&](ChannelId id) { return left.channels()[id].cable != kNone; });
        }
        const PlanVerdict full = check_plan({left, from, healed.routing.tables}, {cure.stages});
        EXPECT_EQ(full.fault, "");
        EXPECT_EQ(full.dark_pairs, 0);
        EXPECT_DOUBLE_EQ(cure.verdict.repaired_pairs, full.repaired_pairs);
    }
}

INSTANTIATE_TEST_SUITE_P(On, EachSingleLoss,
                         testing::Combine(testing::Values("xgft:3,3,3:1,3,3", "kns:5,2,1", "kns:3,6:2",
                                                          "hyperx:4,4:1", "dragonfly:4,2,2"),
                                          testing::Bool()));

// The first cure may leave a switch without hosts with no route.
TEST(Cure, CanFollowAnotherBeforeAnyRouting) {
    const Healer first(settled_on(Fabric(generate("xgft:2,2,3:1,2,2"))));
    std::size_t cured = 0;
    for (const std::vector<CableId>& dead : single_losses(first.routed()->fabric)) {
        const Healer second(std::make_shared<const RoutedFabric>(first.after(first.cure(dead))));
        for (const std::vector<CableId>& more : single_losses(second.routed()->fabric)) {
            try {
                EXPECT_TRUE(second.after(second.cure(more)).routing.verdict.hosts.sound());
                ++cured;
            } catch (const Refusal& refusal) {
                EXPECT_THAT(refusal.what(), HasSubstr("in the way"));
            }
        }
    }
    EXPECT_GT(cured, 1'400);
}

TEST(Cure, OfATreeTakesFewerBlocksThanThereAreLeaves) {
    const Fabric fabric = Sketch::tree(4, 12, 4).build();
    const Cure cure =
        Healer(settled_on(fabric)).cure({fabric.channels()[channel_between(fabric, "L5", "S2")].cable});
    EXPECT_EQ(cure.verdict.repaired_pairs, 44 + 44);
    EXPECT_LT(host_blocks(cure), 12);
    EXPECT_FALSE(cure.rule);
}

TEST(Cure, SpreadsWhatALostSwitchHasCarried) {
    const auto routed = settled_on(Fabric(generate("xgft:6,6,6:1,6,6")));
    const Healer healer(routed);
    for (const std::vector<CableId>& dead : single_losses(routed->fabric)) {
        if (dead.size() == 1) continue;
        EXPECT_LE(healer.after(healer.cure(dead)).routing.verdict.peak_load,
                  2 * routed->routing.verdict.peak_load);
    }
}

TEST(Cure, IsRefusedWhereOnlyADrainedCableIsLeft) {
    const Fabric whole = Sketch::tree(2, 3, 2).build();
    const auto uplink = [&](const char* spine) {
        return whole.channels()[channel_between(whole, "L1", spine)].cable;
    };
    EXPECT_THROW(Healer(settled_on(with_unhealthy(whole, {uplink("S0")}))).cure({uplink("S1")}), Refusal);
}

TEST(Cure, LeavesTheNextRoutingTheSameTablesAsNoHealingWould) {
    const Fabric whole(generate("xgft:4,4,4:1,4,4"));
    const auto routed = settled_on(whole);
    const Healer healer(routed);
    const std::vector<CableId> dead = single_losses(whole).at(21);
    const RoutedFabric healed = healer.after(healer.cure(dead));
    const auto next_from = [&](const Previous& previous) {
        return settle(healed.fabric, {&routed->engine, 1}, routed->request, &previous)
            .routed->routing.tables.unicast;
    };
    EXPECT_FALSE(next_from(healed.as_previous()) == healed.routing.tables.unicast);
    EXPECT_TRUE(next_from(healed.as_previous()) == next_from(routed->as_previous()));
}

// A ring whose routes never cross the cable from R4 to R0.
class HealingCheck : public testing::Test {
protected:
    HealingCheck() : tables_{ForwardingTables(ring_)} {
        for (const Endpoint& to : ring_.endpoints()) {
            for (unsigned at = 0; at < kSize; ++at) {
                const unsigned home = std::stoul(ring_.switch_node(to.at).description.substr(1));
                tables_.unicast.set(named(at), to.lid,
                                    at == home ? to.switch_port : port(at, at < home ? at + 1 : at - 1));
            }
        }
    }

    SwitchId named(unsigned at) const { return switch_named(ring_, fmt::format("R{}", at)); }
    ChannelId channel(unsigned from, unsigned to) const {
        return channel_between(ring_, fmt::format("R{}", from), fmt::format("R{}", to));
    }
    Port port(unsigned from, unsigned to) const { return ring_.channels()[channel(from, to)].port; }
    EntryWrite write(unsigned host, unsigned at, unsigned next) const {
        return {ring_.endpoints()[ring_.switches()[named(host)].self + 1].lid, port(at, next), named(at)};
    }
    void cut(unsigned a, unsigned b) {
        dead_.push_back(ring_.channels()[channel(a, b)].cable);
        std::ranges::sort(dead_);
    }
    PlanVerdict check(const std::vector<std::vector<EntryWrite>>& writes) const {
        std::vector<Stage> stages;
        stages.reserve(writes.size());
        for (const std::vector<EntryWrite>& own : writes) stages.push_back({Stage::Kind::Repair, own});
        return check_healing({ring_, tables_.unicast, *verify(ring_, tables_).turns, dead_, multicast_},
                             stages);
    }

    static constexpr unsigned kSize = 5;
    const Fabric ring_ = Sketch::ring(kSize, 1).build();
    Tables tables_;
    std::vector<CableId> dead_;
    std::vector<ChannelId> multicast_;
};

TEST_F(HealingCheck, CountsThePairsThatComeBack) {
    cut(1, 2);
    const PlanVerdict verdict = check({{write(2, 0, 4)}, {write(2, 1, 0)}});
    EXPECT_EQ(verdict.fault, "");
    EXPECT_EQ(verdict.repaired_pairs, 2);
}

TEST_F(HealingCheck, FindsALoopInAMixOfOneStage) {
    cut(1, 2);
    EXPECT_THAT(check({{write(2, 0, 4), write(2, 1, 0)}}).fault, HasSubstr("may circle from"));
}

TEST_F(HealingCheck, FindsAWorkingRouteThatIsBroken) {
    cut(4, 0);
    EXPECT_THAT(check({{write(2, 0, 4)}}).fault, HasSubstr("may break the route from \"R0\""));
}

TEST_F(HealingCheck, FindsACreditLoopOfNewTurnsWithOld) {
    EXPECT_EQ(check({{write(1, 4, 0)}}).fault, "");
    EXPECT_THAT(check({{write(1, 4, 0)}, {write(1, 3, 4)}}).fault, HasSubstr("credit loop"));
}

TEST_F(HealingCheck, FindsACreditLoopOfNewTurnsWithMulticast) {
    multicast_ = {channel(3, 4), channel(4, 3), channel(4, 0), channel(0, 4)};
    for (const unsigned member : {0, 3})
        multicast_.push_back(ring_.channel_to(ring_.endpoints()[ring_.switches()[named(member)].self + 1]));
    std::ranges::sort(multicast_);
    EXPECT_THAT(check({{write(1, 4, 0)}}).fault, HasSubstr("credit loop"));
}

}  // namespace
}  // namespace ibweave

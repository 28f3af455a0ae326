#include <gmock/gmock.h>

#include <cmath>

#include "base/error.h"
#include "generators/generate.h"
#include "tests/sim/rig.h"

namespace ibweave::sim {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

auto about(double share) {
    return DoubleNear(share, 0.005);
}

Sketch dumbbell(unsigned hosts, LinkRate trunk = {}) {
    return Sketch().hosts("A", hosts).hosts("B", hosts).cable("A", "B", trunk);
}

// Each host sends two switches on, so shortest paths fill the ring in one direction.
void send_round_the_ring(Rig& rig) {
    for (int at = 0; at < 5; ++at) rig.flow(fmt::format("R{}-h0", at), fmt::format("R{}-h0", (at + 2) % 5));
}

TEST(KnownAnswers, OneFlowGetsLineRate) {
    const SimResult result = Rig(Sketch::tree(2, 2, 2)).flow("L0-h0", "L1-h1").run();
    EXPECT_THAT(result.all.throughput, about(1));
    EXPECT_NEAR(result.all.gbps, 8, 0.01);
    EXPECT_TRUE(result.blocked_ports.empty());
}

TEST(KnownAnswers, FlowsOnOneLinkShareItEqually) {
    for (const unsigned count : {2, 3, 7}) {
        Rig rig(dumbbell(count));
        for (unsigned host = 0; host < count; ++host)
            rig.flow(fmt::format("A-h{}", host), fmt::format("B-h{}", host));
        EXPECT_THAT(rig.shares(), Each(about(1.0 / count)));
    }
}

TEST(KnownAnswers, ASaturatedFifoSwitchNearsTwoMinusRootTwo) {
    const SimResult result = Rig(Sketch().hosts("S", 128)).pattern({}).run();
    EXPECT_NEAR(result.all.throughput, 2 - std::sqrt(2), 0.01);
}

TEST(KnownAnswers, ASmallFifoSwitchDoesNotFallIntoARhythm) {
    EXPECT_NEAR(Rig(Sketch().hosts("S", 16)).pattern({}).run().all.throughput, 0.6, 0.03);
}

TEST(KnownAnswers, NoPacketIsLost) {
    for (const PatternKind kind : {PatternKind::Uniform, PatternKind::Shift, PatternKind::Permutation,
                                   PatternKind::AllToAll, PatternKind::RingAllReduce, PatternKind::HotSpot}) {
        const SimResult result = Rig(generate("xgft:4,4,2:1,2,2")).pattern({kind}).run();
        EXPECT_TRUE(result.sound());
        EXPECT_GT(result.packets.delivered, 2500);
        EXPECT_EQ(result.packets.sent, result.packets.delivered + result.packets.in_flight);
    }
}

TEST(KnownAnswers, BelowSaturationTheOfferedLoadArrives) {
    Rig rig(Sketch::tree(4, 4, 4));
    rig.options.load = 0.3;
    EXPECT_THAT(rig.pattern({}).run().all.throughput, about(0.3));
}

TEST(KnownAnswers, AnIdleFabricCutsThrough) {
    Rig rig(dumbbell(1));
    rig.options = {.load = 0.01, .switch_delay_ns = 1024, .cable_delay_ns = 512};
    const Latency latency = rig.flow("A-h0", "B-h0").run().all.latency;
    const double expected = 4.096 + 2 * 1.024 + 3 * 0.512;  // one packet, two switches, three cables
    EXPECT_NEAR(latency.highest, expected, 1e-9);
    EXPECT_NEAR(latency.p50, expected, expected * 0.004);
}

TEST(KnownAnswers, ASlowLinkSetsTheRateAndCannotBeOvertaken) {
    Rig rig(dumbbell(1, {.width = 1}));
    EXPECT_THAT(rig.flow("A-h0", "B-h0").shares(), ElementsAre(about(0.25)));
    rig.options = {.load = 0.01, .switch_delay_ns = 512, .cable_delay_ns = 512};
    EXPECT_NEAR(rig.run().all.latency.highest, 4 * 4.096 + 5 * 0.512, 1e-9);
}

TEST(KnownAnswers, CreditsLimitALongCable) {
    Rig rig(dumbbell(1));
    rig.options = {.buffer_bytes = 2 * 4096, .switch_delay_ns = 0, .cable_delay_ns = 2 * 4096};
    // Two packets for each round trip of five packet times: out, forwarded, and the credit back.
    EXPECT_THAT(rig.flow("A-h0", "B-h0").shares(), ElementsAre(about(2.0 / 5)));
}

TEST(Lanes, ShareOneBuffer) {
    Rig rig(dumbbell(2));
    rig.options = {.buffer_bytes = 2 * 4096, .switch_delay_ns = 0, .cable_delay_ns = 2 * 4096};
    rig.flow("A-h0", "B-h0").flow("B-h1", "A-h1").give_own_lane("A-h1");
    EXPECT_THAT(rig.shares(), Each(about(1.0 / 5)));
    rig.options.buffer_bytes = 4096;
    EXPECT_THAT([&] { rig.run(); }, ThrowsMessage<Error>(HasSubstr("each of 2 VLs")));
}

TEST(Lanes, FreeAVictimOfHeadOfLineBlocking) {
    Rig rig(dumbbell(5));
    rig.flow("A-h0", "B-h0")
        .flow("A-h1", "B-h1")
        .flow("B-h2", "B-h1")
        .flow("B-h3", "B-h1")
        .flow("B-h4", "B-h1");
    // The victim shares a FIFO with a flow that gets at most a quarter of B-h1's link, and does no better.
    const std::vector<double> held_up = rig.shares();
    EXPECT_LE(held_up[1], 0.25);
    EXPECT_THAT(held_up[0], about(held_up[1]));
    const BlockedPort worst = rig.run().blocked_ports.at(0);
    EXPECT_EQ(worst.channel, channel_between(rig.fabric, "A", "B"));
    EXPECT_THAT(worst.busy, about(2 * held_up[0]));
    EXPECT_THAT(worst.blocked, about(1 - worst.busy));

    rig.give_own_lane("B-h1");
    EXPECT_THAT(rig.shares().front(), about(0.75));
    rig.options.fixed_sl = Sl{3};
    EXPECT_EQ(rig.shares(), held_up);
}

TEST(Lanes, AHostSendsPastItsBlockedDestination) {
    Rig rig(Sketch().hosts("S", 6));
    rig.flow("S-h0", "S-h1")
        .flow("S-h0", "S-h2")
        .flow("S-h3", "S-h2")
        .flow("S-h4", "S-h2")
        .flow("S-h5", "S-h2");
    rig.give_own_lane("S-h2");
    EXPECT_THAT(rig.shares().front(), about(0.75));
}

TEST(Lanes, FollowTheArbitrationTables) {
    Rig rig(dumbbell(2));
    rig.flow("A-h0", "B-h0").flow("A-h1", "B-h1").give_own_lane("B-h1");
    rig.tables.arbitration.by_channel.resize(rig.fabric.channels().size());
    PortArbitration& trunk = rig.tables.arbitration.by_channel[channel_between(rig.fabric, "A", "B")];
    const auto shares_with = [&](const PortArbitration& tables) {
        trunk = tables;
        return rig.shares();
    };
    EXPECT_THAT(shares_with({.low = {{Vl{0}, 192}, {Vl{1}, 64}}}), ElementsAre(about(0.75), about(0.25)));
    EXPECT_THAT(shares_with({{{Vl{1}, 4}}, {{Vl{0}, 4}}, 255}), ElementsAre(about(0), about(1)));
    EXPECT_THAT(shares_with({{{Vl{1}, 4}}, {{Vl{0}, 4}}, 4}), ElementsAre(about(0.2), about(0.8)));
    EXPECT_THAT(shares_with({{{Vl{1}, 4}}, {{Vl{0}, 4}}, 0}), Each(about(0.5)));
    EXPECT_THAT(shares_with({.low = {{Vl{0}, 64}, {Vl{1}, 0}}}), ElementsAre(about(1), about(0)));
    EXPECT_THAT(rig.run().losses, ElementsAre(HasSubstr("port 3 puts SL 1 on VL 1")));
}

TEST(Deadlock, ShortestPathsOnARingOfFiveStopAndTheCycleIsNamed) {
    Rig rig(Sketch::ring(5, 1));
    send_round_the_ring(rig);
    const SimResult result = rig.run();
    ASSERT_TRUE(result.deadlock);
    EXPECT_FALSE(result.sound());
    EXPECT_EQ(result.all.throughput, 0);
    const CreditLoop& cycle = result.deadlock->cycle;
    ASSERT_EQ(cycle.size(), 5);
    for (std::size_t index = 0; index < 5; ++index) {
        EXPECT_EQ(rig.fabric.channels()[cycle[index].channel].to,
                  rig.fabric.channels()[cycle[(index + 1) % 5].channel].from);
    }
}

TEST(Deadlock, IsFoundWhileOtherTrafficFlows) {
    Rig rig(Sketch::ring(5, 2));
    send_round_the_ring(rig);
    rig.flow("R0-h1", "R1-h1").give_own_lane("R1-h1");
    EXPECT_TRUE(rig.run().deadlock);
    EXPECT_THAT(rig.shares().back(), about(1));
}

TEST(Deadlock, ALaneChosenByInputAndOutputPortBreaksIt) {
    Rig rig(Sketch::ring(5, 1));
    send_round_the_ring(rig);
    rig.tables.sl2vl = Sl2VlTables(rig.fabric);
    Sl2VlMap to_vl1;
    to_vl1.set(Sl{0}, Vl{1});
    const Port in = rig.fabric.channels()[channel_between(rig.fabric, "R4", "R0")].peer_port;
    rig.tables.sl2vl.set_turn(in, channel_between(rig.fabric, "R0", "R1"), to_vl1);
    const SimResult result = rig.run();
    EXPECT_TRUE(result.sound());
    EXPECT_EQ(result.vl_count, 2);
    EXPECT_GT(result.all.slowest, 0.2);
}

TEST(BrokenTables, LoseOnlyTheirOwnPacketsAndNameTheCause) {
    for (const auto& [port, cause] :
         std::vector<std::pair<Port, std::string>>{{kNoPort, "has no entry"},
                                                   {Port{200}, "has only"},
                                                   {Port{0}, "instead"},
                                                   {Port{2}, "instead"},
                                                   {Port{3}, "forwarding loop"}}) {
        Rig rig(dumbbell(2));
        rig.tables.unicast.set(switch_named(rig.fabric, "B"), lid_named(rig.fabric, "B-h0"), port);
        const SimResult result = rig.flow("A-h0", "B-h0", 0.01).flow("A-h1", "B-h1", 0.1).run();
        EXPECT_FALSE(result.sound());
        EXPECT_NEAR(result.packets.lost, 25, 2);
        EXPECT_EQ(result.packets.sent,
                  result.packets.delivered + result.packets.lost + result.packets.in_flight);
        EXPECT_THAT(result.losses, ElementsAre(HasSubstr(cause)));
        EXPECT_THAT(result.stream_gbps, ElementsAre(0, DoubleNear(0.8, 0.02)));
    }
}

TEST(BrokenTables, AVlThatTheCableLacksCarriesNothing) {
    Rig rig(dumbbell(1));
    rig.flow("A-h0", "B-h0").map_each_sl_to_its_vl();
    rig.options.fixed_sl = Sl{15};
    const SimResult result = rig.run();
    EXPECT_EQ(result.packets.lost, result.packets.sent);
    EXPECT_THAT(result.losses, ElementsAre(HasSubstr("puts SL 15 on VL 15")));
}

TEST(Runs, DependOnlyOnTheirSeed) {
    Rig rig(Sketch::tree(2, 4, 4));
    const std::vector<double> first = rig.pattern({}).shares();
    EXPECT_EQ(rig.shares(), first);
    rig.options.seed = 2;
    EXPECT_NE(rig.shares(), first);
}

TEST(Runs, ReportProgressUpToTheEnd) {
    Rig rig(dumbbell(1));
    rig.flow("A-h0", "B-h0");
    std::vector<double> seen;
    simulate(rig.fabric, rig.tables, rig.traffic, rig.options, [&](double done) { seen.push_back(done); });
    ASSERT_GT(seen.size(), 10);
    EXPECT_TRUE(std::is_sorted(seen.begin(), seen.end()));
    EXPECT_EQ(seen.back(), 1);
}

TEST(Runs, RefuseWhatTheyCannotModel) {
    Rig rig(dumbbell(1));
    EXPECT_THAT([&] { rig.run(); }, ThrowsMessage<Error>(HasSubstr("traffic is empty")));
    rig.flow("A-h0", "B-h0").options.load = std::nan("");
    EXPECT_THAT([&] { rig.run(); }, ThrowsMessage<Error>(HasSubstr("offered load")));
    rig.options.load = 1;
    rig.traffic.add_flow(rig.fabric.hosts()[0], rig.fabric.switches()[0].self);
    EXPECT_THAT([&] { rig.run(); }, ThrowsMessage<Error>(HasSubstr("not an adapter port")));
}

}  // namespace
}  // namespace ibweave::sim

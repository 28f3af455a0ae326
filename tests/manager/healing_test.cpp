// What the manager does between a trap and discovery, on the fake fabric.
#include <gmock/gmock.h>

#include "frontend/status_files.h"
#include "generators/generate.h"
#include "tests/manager/fake/cluster.h"

namespace ibweave::fake {
namespace {

using testing::HasSubstr;
using testing::Not;

std::size_t packets_of(const Cluster& cluster, Attribute what) {
    std::size_t count = 0;
    for (const command::Exchange& exchange : cluster.opensm.exchanges)
        count += std::ranges::count(exchange.packets, what, &Packet::what);
    return count;
}

bool reaches_all_members(const Cluster& cluster, const std::string& gone = "") {
    std::vector<EndpointId> members = cluster.opensm.members_of(Lid{kFirstMulticastLid});
    std::erase_if(members, [&](EndpointId id) {
        return cluster.whole().switch_node(cluster.whole().endpoints()[id].at).description == gone;
    });
    return reached_by_multicast(cluster.fabric, Lid{kFirstMulticastLid}, members.front()) ==
           std::set(members.begin(), members.end());
}

void expect_left_to_the_sweep(Cluster& cluster, const std::string& cause) {
    cluster.opensm.begin_sweep();
    EXPECT_THAT(cluster.opensm.log, HasSubstr("the sweep takes over: " + cause));
    EXPECT_LE(cluster.opensm.timeouts, 1);
    EXPECT_EQ(cluster.opensm.standing().phase, Phase::Discovering);
}

TEST(Healing, BringsAllPairsBackBeforeDiscoveryAndLeavesBalanceToTheSweep) {
    Cluster cluster(tree());
    cluster.fabric.unplug(cluster.cable("L3", "S1"));
    const std::uint64_t broken = cluster.promises.lost_pairs();
    cluster.opensm.begin_sweep();
    EXPECT_EQ(cluster.promises.lost_pairs(), 0);
    EXPECT_EQ(cluster.opensm.timeouts, 0);

    const Status status = cluster.opensm.status();
    EXPECT_TRUE(status.safe);
    EXPECT_FALSE(status.in_force);
    EXPECT_EQ(status.last_healing.cables, 1);
    EXPECT_EQ(status.last_healing.pairs, broken);
    EXPECT_GT(status.last_healing.seconds, 0);
    EXPECT_THAT(status_metrics(status), HasSubstr(fmt::format("\nibweave_last_healing_pairs {}\n", broken)));
    cluster.run();
    cluster.expect_balanced_without_dark_pairs();
}

TEST(Healing, CanBeTurnedOff) {
    Cluster cluster(tree(), {.sending = {.heals = false}});
    cluster.fabric.unplug(cluster.cable("L3", "S1"));
    cluster.opensm.begin_sweep();
    EXPECT_THAT(cluster.opensm.exchanges, testing::IsEmpty());
    EXPECT_GT(cluster.promises.lost_pairs(), 0);
}

TEST(Healing, FindsADeadSwitchFromOneTrap) {
    for (const char* spine : {"S0", "S3"}) {
        Cluster cluster(tree());
        cluster.fabric.power_off(cluster.named(spine));
        cluster.fabric.take_traps();
        cluster.opensm.tell(event::SweepStarted{{cluster.trap_of("L6")}});
        EXPECT_THAT(cluster.opensm.log,
                    HasSubstr(fmt::format("healed the loss of the switch \"{}\"", spine)));
        EXPECT_EQ(cluster.promises.lost_pairs(), 0);
        EXPECT_EQ(cluster.opensm.timeouts, 0);
    }
}

TEST(Healing, TakesInAFaultThatComesWhileItSends) {
    Cluster cluster(tree());
    cluster.fabric.unplug(cluster.cable("L3", "S1"));
    bool has_failed = false;
    cluster.opensm.after_packet = [&] {
        if (!std::exchange(has_failed, true)) cluster.fabric.unplug(cluster.cable("L6", "S3"));
    };
    cluster.opensm.begin_sweep();
    EXPECT_EQ(cluster.promises.lost_pairs(), 0);
    EXPECT_EQ(cluster.opensm.view()->target->fabric.plan().cables.size(),
              cluster.whole().plan().cables.size() - 2);
}

TEST(Healing, FollowsAChangeThatHasYieldedToATrap) {
    Cluster cluster(tree());
    cluster.fabric.unplug(cluster.cable("L3", "S1"));
    cluster.opensm.after_discovery = [&] { cluster.fabric.unplug(cluster.cable("L5", "S3")); };
    cluster.opensm.sweep();
    cluster.opensm.after_discovery = [] {};
    EXPECT_THAT(cluster.opensm.standing().waiting_for, HasSubstr("another sweep is due"));
    EXPECT_GT(cluster.promises.lost_pairs(), 0);
    cluster.opensm.begin_sweep();
    EXPECT_EQ(cluster.promises.lost_pairs(), 0);
    cluster.run();
    cluster.promises.check_settled();
}

TEST(Healing, RepairsMulticastAfterEachLossOfACable) {
    for (const char* spec : {"xgft:2,4:1,2", "kns:3,2,1"}) {
        const std::size_t count = Cluster(generate(spec)).links().size();
        for (std::size_t i = 0; i < count; ++i) {
            Cluster cluster(generate(spec), {.has_multicast = true});
            cluster.run();
            cluster.fabric.unplug(cluster.links()[i]);
            cluster.opensm.begin_sweep();
            EXPECT_EQ(cluster.promises.lost_pairs(), 0) << spec << ", cable " << i;
            EXPECT_TRUE(reaches_all_members(cluster)) << spec << ", cable " << i;
        }
    }
}

TEST(Healing, RepairsMulticastWithoutTheMembersOfADeadSwitch) {
    Cluster cluster(Sketch::ring(6, 1).plan(), {.has_multicast = true});
    cluster.run();
    cluster.fabric.power_off(cluster.named("R1"));
    cluster.opensm.begin_sweep();
    EXPECT_TRUE(reaches_all_members(cluster, "R1"));
    EXPECT_EQ(cluster.opensm.timeouts, 0);
}

TEST(Healing, WritesNothingOnAFalseTrap) {
    Cluster cluster(tree());
    cluster.opensm.exchanges.clear();
    cluster.opensm.tell(event::SweepStarted{{cluster.trap_of("L0"), {Lid{60'000}}}});
    EXPECT_EQ(packets_of(cluster, Attribute::PortState), 4);
    EXPECT_EQ(packets_of(cluster, Attribute::Lft), 0);
    EXPECT_FALSE(cluster.opensm.standing().last_healing.time);
}

TEST(LeftToTheSweep, AFaultAfterAnotherMaster) {
    Cluster cluster(tree());
    cluster.fabric.unplug(cluster.cable("L3", "S1"));
    cluster.opensm.exchanges.clear();
    cluster.opensm.tell(event::SweepStarted{{cluster.trap_of("L3")}, true});
    EXPECT_THAT(cluster.opensm.exchanges, testing::IsEmpty());
}

TEST(LeftToTheSweep, ASilentProbe) {
    Cluster cluster(tree());
    cluster.fabric.afflict(cluster.named("L3"), Ailment::Lossy, 1);
    cluster.fabric.unplug(cluster.cable("L3", "S1"));
    expect_left_to_the_sweep(cluster, "\"L3\"");
    EXPECT_THAT(cluster.opensm.log, HasSubstr("did not answer a probe"));
    EXPECT_EQ(packets_of(cluster, Attribute::Lft), 0);
}

TEST(LeftToTheSweep, ARefusedBlock) {
    Cluster cluster(tree());
    cluster.fabric.afflict(cluster.named("L3"), Ailment::RefusesWrites);
    cluster.fabric.unplug(cluster.cable("L3", "S1"));
    expect_left_to_the_sweep(cluster, "\"L3\"");
    EXPECT_THAT(cluster.opensm.log, HasSubstr("refused a block"));
    EXPECT_THAT(cluster.opensm.status().headline, HasSubstr("a cable has failed"));
    cluster.run();
    EXPECT_THAT(cluster.opensm.log, HasSubstr("refused its forwarding table"));
    EXPECT_THAT(cluster.opensm.log, Not(HasSubstr("did not acknowledge")));
}

TEST(LeftToTheSweep, ASplitFabric) {
    Cluster cluster(Sketch::ring(6, 1).plan());
    cluster.fabric.unplug(cluster.cable("R1", "R2"));
    cluster.fabric.unplug(cluster.cable("R3", "R4"));
    expect_left_to_the_sweep(cluster, "several switches are out of reach");
    EXPECT_EQ(packets_of(cluster, Attribute::Lft), 0);
}

TEST(LeftToTheSweep, AStormOfTraps) {
    Cluster cluster(Sketch::tree(12, 24, 1).plan());
    for (const EndpointId host : std::span(cluster.whole().hosts()).subspan(1))
        cluster.fabric.unplug(cluster.cable_of(host));
    expect_left_to_the_sweep(cluster, "too many switches have sent traps");
    EXPECT_LT(packets_of(cluster, Attribute::PortState), cluster.links().size() / 2);
}

}  // namespace
}  // namespace ibweave::fake

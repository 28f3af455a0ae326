// Scripted faults on the fake fabric. Its promises are checked after every packet here too.
#include <gmock/gmock.h>

#include "fabric/names.h"
#include "frontend/status_review.h"
#include "generators/generate.h"
#include "tests/manager/fake/cluster.h"

namespace ibweave::fake {
namespace {

using std::chrono::seconds;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string host_list(const Fabric& fabric, std::size_t count) {
    std::string text;
    for (std::size_t i = 0; i < count; ++i)
        text += guid_text(fabric.endpoints()[fabric.hosts()[i]].guid) + '\n';
    return text;
}

class SickLeaf : public testing::TestWithParam<Ailment> {};
INSTANTIATE_TEST_SUITE_P(Is, SickLeaf,
                         testing::Values(Ailment::DeafToLfts, Ailment::RefusesWrites, Ailment::Deaf));

TEST_P(SickLeaf, IsNamedAndAllElseIsRepaired) {
    Cluster cluster(tree(), {.has_multicast = true});
    const EndpointId late = endpoint_named(cluster.whole(), "L6-h2");
    cluster.fabric.unplug(cluster.cable_of(late));
    cluster.run();
    cluster.fabric.afflict(cluster.named("L3"), GetParam());
    cluster.fabric.unplug(cluster.cable("L1", "S0"));
    cluster.run();
    cluster.fabric.power_off(cluster.named("S2"));
    cluster.fabric.plug(cluster.cable_of(late));
    cluster.run();

    EXPECT_EQ(cluster.promises.unserved_pair(), "");
    // Only its own 8 hosts lose anything: a quarter of their routes, those over the lost cable, and the new
    // host.
    EXPECT_THAT(cluster.promises.lost_pairs(),
                testing::AllOf(testing::Ge(8 * 14), testing::Le(8 * (14 + 2 + 1))));
    const Status status = cluster.opensm.status();
    EXPECT_THAT(status.unresponsive, ElementsAre(HasSubstr("L3")));
    EXPECT_FALSE(status.safe || status.in_force);
    const std::size_t in_group =
        reached_by_multicast(cluster.fabric, static_cast<Lid>(kFirstMulticastLid), late).size();
    EXPECT_GE(in_group, GetParam() == Ailment::Deaf ? 56 : 64);

    cluster.fabric.afflict(cluster.named("L3"), Ailment::None);
    cluster.opensm.run_for(seconds(600));
    cluster.fabric.power_on(cluster.named("S2"));
    cluster.run();
    cluster.expect_balanced_without_dark_pairs(1.1);
}

TEST(SickSpine, CarriesNoTrafficUntilItListensAgain) {
    Cluster cluster(tree());
    const auto lfts = cluster.lfts();
    cluster.fabric.afflict(cluster.named("S1"), Ailment::DeafToLfts);
    cluster.fabric.unplug(cluster.cable("L2", "S1"));
    cluster.run();
    EXPECT_EQ(cluster.promises.lost_pairs(), 0);
    EXPECT_FALSE(cables_in_use(cluster.fabric, Arrivals(cluster.fabric))[cluster.cable("L5", "S1")]);
    // It costs a few single packets in each sweep, and sweeps grow rare.
    EXPECT_LE(cluster.opensm.run_for(seconds(3600)), 40);
    for (const command::Exchange& exchange : cluster.opensm.exchanges) EXPECT_EQ(exchange.packets.size(), 1);

    cluster.fabric.afflict(cluster.named("S1"), Ailment::None);
    cluster.fabric.plug(cluster.cable("L2", "S1"));
    cluster.run();
    EXPECT_EQ(cluster.lfts(), lfts);
}

TEST(OutOfSight, CablesDoNotCountAsFlapping) {
    const std::vector<std::function<void(Cluster&, bool)>> cuts{
        [](Cluster& cluster, bool is_out) {
            for (const Channel& port : cluster.whole().ports(cluster.fabric.home())) {
                if (port.joins_switches())
                    is_out ? cluster.fabric.unplug(port.cable) : cluster.fabric.plug(port.cable);
            }
        },
        [](Cluster& cluster, bool is_out) {
            for (const char* leaf : {"L4", "L5", "L6"})
                is_out ? cluster.fabric.power_off(cluster.named(leaf))
                       : cluster.fabric.power_on(cluster.named(leaf));
        }};
    for (const auto& cut : cuts) {
        Cluster cluster(tree());
        for (int time = 0; time < 6; ++time) {
            cut(cluster, time % 2 == 0);
            cluster.run();
        }
        EXPECT_THAT(cluster.opensm.status().held, IsEmpty());
        cluster.expect_balanced_without_dark_pairs();
    }
}

TEST(ForBalanceNoPairGoesDark, WhenTheLastCableOfAKnsIsRepaired) {
    for (const std::uint64_t seed : {1, 2, 3}) {
        Cluster cluster(generate("kns:4,2,2", {.scramble = true, .seed = seed}));
        const std::vector<CableId> links = cluster.links(), out{links[1], links[11], links[22]};
        for (const CableId cable : out) cluster.fabric.unplug(cable);
        cluster.opensm.restart(false);
        cluster.run(seconds(100));
        cluster.promises.dark_sweeps = 0;
        for (const CableId cable : out) {
            cluster.fabric.plug(cable);
            cluster.run();
        }
        cluster.expect_balanced_without_dark_pairs();
    }
}

TEST(ForBalanceNoPairGoesDark, OnATakeoverFromAnotherEngine) {
    Cluster cluster(generate("kns:4,2,2"), {.has_multicast = true});
    const Routing other = route(cluster.whole(), "updown");
    Tables tables = other.tables;
    tables.multicast[static_cast<Lid>(kFirstMulticastLid + 7)] =
        other.backbone.ports_for(cluster.whole(), cluster.whole().hosts());
    cluster.fabric.install(tables);
    cluster.opensm.restart(false);
    cluster.run();
    EXPECT_THAT(cluster.opensm.log, HasSubstr("intermediate table"));
    cluster.expect_balanced_without_dark_pairs();
}

TEST(ForBalanceNoPairGoesDark, WhenHostsBoot) {
    for (const char* spec : {"kns:4,2,2", "torus:4,4:2"}) {
        Cluster cluster(generate(spec));
        const std::vector<EndpointId>& hosts = cluster.whole().hosts();
        for (std::size_t i = 1; i < hosts.size(); ++i) cluster.fabric.unplug(cluster.cable_of(hosts[i]));
        cluster.run();
        for (std::size_t part = 0; part < 3; ++part) {
            for (std::size_t i = 1; i < hosts.size(); ++i) {
                if (i * 7 % 11 % 3 == part) cluster.fabric.plug(cluster.cable_of(hosts[i]));
            }
            cluster.run();
        }
        cluster.expect_balanced_without_dark_pairs(1.05);
    }
}

TEST(ForBalanceNoPairGoesDark, WhenALineLeavesAGuidFile) {
    Cluster cluster(generate("random:12,4,2"));
    for (const std::size_t listed : {12, 11}) {
        cluster.name_files("", host_list(cluster.whole(), listed));
        cluster.run();
        EXPECT_EQ(cluster.opensm.view()->target->routing.state.roles.compute.size(), listed);
        cluster.expect_balanced_without_dark_pairs();
    }
}

TEST(ForBalanceNoPairGoesDark, WhenASecondVlComes) {
    Cluster cluster(generate("torus:5,5:1"), {.qos = true});
    for (const unsigned vls : {1, 2}) {
        cluster.fabric.set_vls(vls);
        cluster.run(seconds(100));
        EXPECT_EQ(cluster.opensm.view()->target->routing.verdict.vl_count, vls);
        cluster.expect_balanced_without_dark_pairs(1.1);
    }
}

TEST(ForBalanceNoPairGoesDark, WhenASwitchIsReplaced) {
    for (const char* spec : {"kns:4,2,2", "torus:4,4:1", "xgft:4,6:1,4"}) {
        Cluster cluster(generate(spec));
        const SwitchId at(cluster.whole().switches().size() - 2);
        cluster.fabric.power_off(at);
        cluster.run(seconds(100));
        cluster.fabric.power_on(at, true);
        cluster.run();
        cluster.expect_balanced_without_dark_pairs();
    }
}

TEST(UnreadableFiles, KeepTheirLastContentsAndTurnTheStatusRed) {
    Cluster cluster(tree());
    cluster.name_files("S1", host_list(cluster.whole(), 40));
    cluster.run();
    ASSERT_TRUE(cluster.opensm.status().drained.at(0).safe_to_pull);
    const auto lfts = cluster.lfts();

    for (OperatorFile<ListFile>* file : {&cluster.opensm.files.drain, &cluster.opensm.files.compute})
        *file = {file->option, file->path, std::nullopt, "cannot read it"};
    // After a restart only the stored state tells what they said.
    for (const bool restarts : {false, true}) {
        if (restarts) cluster.opensm.restart(true);
        cluster.run();
        EXPECT_EQ(cluster.lfts(), lfts);
        EXPECT_THAT(cluster.findings(), ElementsAre("2 files unreadable"));
    }

    cluster.name_files("S1", host_list(cluster.whole(), 40));
    cluster.opensm.run_for(seconds(200));
    EXPECT_THAT(cluster.findings(), IsEmpty());
}

TEST(UnreadableFiles, OfJobsKeepTheirJobs) {
    Cluster cluster(Sketch::tree(2, 2, 2).plan());
    OperatorFiles& files = cluster.opensm.files = OperatorFiles::named({}, "", {"jobs", ""});
    files.jobs.contents = {"jobs", {{1, "7", {"L0-h0", "L1-h0"}}}};
    cluster.run();
    files.jobs = {files.jobs.option, "jobs", std::nullopt, "cannot read it"};
    cluster.run();
    EXPECT_EQ(cluster.opensm.view()->target->request.workload.value().jobs.size(), 1);
    EXPECT_THAT(cluster.opensm.status().file_faults,
                ElementsAre(HasSubstr("--jobs-file stands as it was last read")));
}

TEST(Restart, WhileASwitchLosesMostPacketsLosesNoPair) {
    for (unsigned seed = 1; seed <= 10; ++seed) {
        Cluster cluster(tree(), {.qos = seed % 2 == 0}, seed);
        const SwitchId leaf = cluster.named("L3");
        const std::vector<Port> before = cluster.fabric.at(leaf).lft;
        cluster.fabric.afflict(leaf, Ailment::Lossy, 0.9);
        cluster.opensm.restart(true);
        cluster.run(seconds(100));
        EXPECT_EQ(cluster.promises.lost_pairs() + cluster.promises.dark_sweeps, 0) << seed;
        EXPECT_EQ(cluster.fabric.at(leaf).lft, before) << seed;
    }
}

TEST(Restart, AfterAKillAtAnyPacketEndsWhereTheChangeWouldHave) {
    for (unsigned packet = 1; packet < 200; packet += 9) {
        Cluster cluster(generate("torus:4,4:1"));
        const auto lfts = cluster.lfts();
        cluster.fabric.unplug(cluster.links()[3]);
        cluster.name_files("", host_list(cluster.whole(), 5));
        cluster.run(seconds(100));
        cluster.name_files("", "");
        cluster.fabric.plug(cluster.links()[3]);
        cluster.opensm.after_packet = [&cluster, left = packet]() mutable {
            cluster.promises.check_packet();
            if (--left == 0) throw Killed{};
        };
        try {
            cluster.run();
        } catch (const Killed&) {
            cluster.opensm.restart(true);
            cluster.run();
        }
        cluster.opensm.after_packet = [] {};
        EXPECT_EQ(cluster.promises.dark_sweeps, 0) << packet;
        EXPECT_EQ(cluster.lfts(), lfts) << packet;
    }
}

TEST(Restart, ReadsTheSwitchesSideBySideAndGivesUpEarlyOnASilentOne) {
    Cluster cluster(tree(), {.qos = true});
    const SwitchId silent = cluster.named("L3");
    cluster.fabric.afflict(silent, Ailment::Deaf);
    cluster.opensm.restart(true);
    cluster.opensm.sweep();
    std::size_t gets = 0;
    for (const command::Exchange& exchange : cluster.opensm.exchanges)
        gets += std::ranges::count(exchange.packets, cluster.fabric.at(silent).guid, &Packet::to);
    EXPECT_EQ(gets, 3);
    const std::vector<Packet>& bulk = cluster.opensm.exchanges.at(1).packets;
    EXPECT_NE(bulk.at(0).to, bulk.at(1).to);
    EXPECT_THAT(cluster.opensm.log,
                testing::ContainsRegex("reading [0-9,]+ blocks and maps.*read the switches in"));
    cluster.opensm.run_for(std::chrono::seconds(60));
    EXPECT_THAT(cluster.opensm.status().headline, HasSubstr("NOT VERIFIED"));
}

// The fake reads back port 1 for LID 0 and above the top.
TEST(Restart, BlanksWhatAnotherMasterLeftAboveTheTopBeforeThatRises) {
    FabricPlan plan = tree();
    std::ranges::find(plan.nodes, "L7-h7", &Node::description)->addresses.back().lid = Lid{200};
    Cluster cluster(plan);
    const Lid top = cluster.whole().top_lid();
    const CableId last = cluster.cable_of(cluster.whole().endpoint_of(top));
    cluster.fabric.unplug(last);
    cluster.run();
    ASSERT_LT(cluster.fabric.at(cluster.named("S0")).top, top);
    for (const auto& [from, to] : {std::pair{"L1", "S0"}, std::pair{"S0", "L1"}}) {
        const FakeSwitch& own = cluster.fabric.at(cluster.named(from));
        Packet loop{own.guid, Attribute::Lft, static_cast<std::uint32_t>(raw(top) / kLidsPerBlock), Bytes{}};
        for (std::size_t i = 0; i < kLidsPerBlock; ++i)
            (*loop.set)[i] = raw(own.lft[loop.modifier * kLidsPerBlock + i]);
        (*loop.set)[raw(top) % kLidsPerBlock] =
            raw(cluster.whole().channels()[channel_between(cluster.whole(), from, to)].port);
        ASSERT_TRUE(cluster.fabric.send(loop).has_data());
    }
    cluster.opensm.restart(false);
    cluster.fabric.plug(last);
    cluster.run();
    cluster.promises.check_settled();
    EXPECT_EQ(cluster.promises.blind_sweeps, 0);
}

TEST(Replies, CountOnlyUpToTheTop) {
    Cluster cluster(tree(), {.sending = {.heals = false}});
    cluster.fabric.unplug(cluster.cable("L1", "S0"));
    cluster.opensm.sweep();
    EXPECT_EQ(cluster.opensm.standing().phase, Phase::Settled);
    ASSERT_NE(raw(cluster.whole().top_lid()) % kLidsPerBlock, kLidsPerBlock - 1);
    EXPECT_THAT(cluster.opensm.exchanges.at(0).packets,
                Contains(testing::Field(&Packet::modifier, raw(cluster.whole().top_lid()) / kLidsPerBlock)));
}

TEST(Replies, ThatAreLostGetOneRetryAtATimeAndNoneOnceASweepIsDue) {
    for (const bool is_cut_off : {false, true}) {
        Cluster cluster(tree());
        const SwitchId leaf = cluster.named("L3");
        cluster.name_files("S0\nS1", "");
        cluster.opensm.after_discovery = [&] {
            is_cut_off ? cluster.fabric.power_off(leaf) : cluster.fabric.afflict(leaf, Ailment::Deaf);
        };
        cluster.opensm.after_packet = [] {};
        cluster.opensm.sweep();
        const std::size_t blocks = raw(cluster.whole().top_lid()) / kLidsPerBlock + 1;
        EXPECT_EQ(cluster.sets_to(leaf), is_cut_off ? blocks : blocks + 2);
        EXPECT_EQ(cluster.opensm.standing().phase, Phase::Waiting);
    }
}

TEST(Stages, ArePacedByThePause) {
    Cluster cluster(generate("kns:4,2,1"), {.sending = {.heals = false, .pause_ms = 700}});
    cluster.fabric.unplug(cluster.links()[0]);
    cluster.opensm.sweep();
    ASSERT_GT(cluster.opensm.exchanges.size(), 1);
    for (std::size_t i = 0; i < cluster.opensm.exchanges.size(); ++i)
        EXPECT_EQ(cluster.opensm.exchanges[i].pause_ms, i > 0 ? 700 : 0);
}

TEST(HungSweep, TurnsTheStatusRed) {
    Cluster cluster(tree());
    cluster.opensm.tell(event::SweepStarted{});
    cluster.opensm.let_pass(seconds(20));
    EXPECT_THAT(cluster.findings(), IsEmpty());
    cluster.opensm.let_pass(seconds(230));
    EXPECT_THAT(cluster.findings(), ElementsAre(HasSubstr("stuck in the phase discovering")));
}

TEST(SafeToPull, IsSaidOnlyWhileSettled) {
    Cluster cluster(tree(), {.has_multicast = true});
    cluster.name_files("S1", "");
    cluster.opensm.after_packet = [&] {
        const Status status = cluster.opensm.status();
        EXPECT_FALSE(status.in_force || status.drained.at(0).safe_to_pull);
    };
    cluster.run();
    EXPECT_TRUE(cluster.opensm.status().drained.at(0).safe_to_pull);
    cluster.opensm.tell(event::BecameStandby{});
    cluster.opensm.tell(event::Discovered{true});
    EXPECT_THAT(cluster.opensm.status().drained, IsEmpty());
    EXPECT_FALSE(cluster.opensm.status().safe);
}

TEST(FailedStep, IsTriedAgainOnATimer) {
    Cluster cluster(tree());
    cluster.opensm.tell(event::StepFailed{"out of memory"});
    EXPECT_THAT(cluster.findings(), testing::Not(IsEmpty()));
    EXPECT_EQ(cluster.opensm.run_for(seconds(10)), 1);
    cluster.expect_balanced_without_dark_pairs();
}

}  // namespace
}  // namespace ibweave::fake

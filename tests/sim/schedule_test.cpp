// GOAL schedules and collectives.
#include <gmock/gmock.h>

#include <numeric>

#include "base/error.h"
#include "generators/generate.h"
#include "process/scratch_folder.h"
#include "sim/ranks/double_tree.h"
#include "sim/ranks/goal_schedule.h"
#include "sim/ranks/job_collectives.h"
#include "tests/sim/rig.h"
#include "tests/support/workloads.h"

namespace ibweave::sim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class GoalRuns : public testing::Test {
protected:
    // A semicolon stands for a new line.
    Goal read(std::string text) const {
        std::ranges::replace(text, ';', '\n');
        return read_goal(folder.write("goal", text));
    }

    ScheduleResult run(const std::string& text, const char* loggp = "") {
        const Goal goal = read(text);
        GoalSchedule schedule(goal);
        std::vector<std::vector<EndpointId>> adapters(goal.rank_count);
        for (std::size_t rank = 0; rank < adapters.size(); ++rank)
            adapters[rank] = {rig.fabric.hosts()[rank]};
        RankPlaces places;
        places.add_group(adapters);
        ScheduleResult result =
            simulate(rig.fabric, rig.tables, schedule, places, kLogGopSimDefaults.with(loggp), rig.options);
        stuck.clear();
        for (const StuckStep& step : schedule.stuck_steps())
            stuck.push_back(
                fmt::format("{} {} {}", step.operation->step.rank, step.operation->label, step.reason));
        return result;
    }
    std::vector<double> ends(const std::string& text, const char* loggp = "") {
        return run(text, loggp).ranks.rank_end_ns;
    }

    ScratchFolder folder;
    Rig rig{Sketch::tree(4, 2, 4)};
    std::vector<std::string> stuck;
};

TEST_F(GoalRuns, TakeLogGopSimsTimesWithoutContention) {
    EXPECT_THAT(ends("num_ranks 2; rank 0 {; send 1024b to 1; }; rank 1 {; recv 1024b from 0; }"),
                ElementsAre(1500, 11'638));
    EXPECT_EQ(ends("num_ranks 3; rank 0 {; send 1024b to 1; send 1024b to 2; }; rank 1 {; recv 1024b from 0; "
                   "}; rank 2 {; recv 1024b from 0; }")[2],
              18'776);
    std::string ring = "num_ranks 8;";
    for (unsigned rank = 0; rank < 8; ++rank) {
        ring += fmt::format("rank {} {{;", rank);
        for (unsigned i = 1; i <= 14; ++i) {
            ring += fmt::format("s{0}: send 1024b to {1} tag {0}; r{0}: recv 1024b from {2} tag {0};", i,
                                (rank + 1) % 8, (rank + 7) % 8);
            if (i > 1) ring += fmt::format("s{} requires r{};", i, i - 1);
        }
        ring += "};";
    }
    EXPECT_THAT(ends(ring), testing::Each(162'932));
    EXPECT_THAT(stuck, testing::IsEmpty());
}

TEST_F(GoalRuns, FollowCpusRendezvousAndBothKindsOfDependency) {
    EXPECT_THAT(ends("num_ranks 2; rank 0 { calc 5; calc 7 }; rank 1 { calc 5; calc 7 cpu 1 }"),
                ElementsAre(12, 7));
    EXPECT_THAT(ends("num_ranks 2; rank 0 { a: calc 5; b: calc 7 cpu 1; b requires a }; rank 1 { a: calc 5; "
                     "b: calc 7 cpu 1; b irequires a }"),
                ElementsAre(12, 7));
    const std::string late =
        "num_ranks 2; rank 0 { send 9b to 1 }; rank 1 { a: calc 3600000000000 cpu 1; b: recv 9b from -1 tag "
        "-1; b requires a }";
    EXPECT_THAT(ends(late), ElementsAre(1500, 3.6e12));
    EXPECT_THAT(ends(late, "S=8"), ElementsAre(3.6e12, 3.6e12));
    EXPECT_THAT(ends("num_ranks 1; rank 0 { send 0b to 0; recv 0b from 0 }"), ElementsAre(5500));
}

TEST_F(GoalRuns, ServeAnArrivalBetweenTwoSendsThatWaitForTheNic) {
    // The second send waits until 20,000. The message is in at 4,000, and the computation follows it.
    EXPECT_EQ(ends("num_ranks 2; rank 0 { send 1b to 1; send 1b to 1; r: recv 1b from 1; c: calc 100000 cpu "
                   "1; c requires r }; rank 1 { send 1b to 0 }",
                   "g=20000")[0],
              105'500);
}

TEST_F(GoalRuns, WaitForAFabricThatIsSlowerThanLogGp) {
    // Three megabytes into one link of 1 GB/s.
    const ScheduleResult result =
        run("num_ranks 4; rank 0 { recv 1000000b from -1; recv 1000000b from -1; recv 1000000b from -1 };"
            "rank 1 { send 1000000b to 0 }; rank 2 { send 1000000b to 0 }; rank 3 { send 1000000b to 0 }",
            "G=0");
    EXPECT_NEAR(result.ranks.end_ns, 3e6, 1e4);
    EXPECT_NEAR(result.ranks.completion.highest, 3000, 10);
    EXPECT_EQ(result.network.packets.delivered, 3 * 245);
    EXPECT_EQ(result.network.packets.in_flight, 0);
}

TEST_F(GoalRuns, ThatCannotFinishNameTheCauseAndNotItsVictims) {
    run("num_ranks 3; rank 0 { a: send 99999b to 1 tag 1; b: calc 1; b requires a }; rank 1 { c: recv 8b "
        "from -1 tag 2 };"
        "rank 2 { x: calc 1; y: calc 1; z: calc 1; x requires y; y irequires z; z requires y }");
    EXPECT_THAT(stuck, ElementsAre("0 a waits for a receive at rank 1 with tag 1",
                                   "1 c waits for a message from any rank with tag 2",
                                   "2 y requires z, in a cycle of dependencies"));
}

TEST_F(GoalRuns, ReleaseIsolatedFlowsWhenTheCongestionIsOver) {
    rig.options = {.queues = "voq", .congestion_control = "isolate"};
    const auto messages = run("num_ranks 3; rank 0 { calc 9000000 }; rank 1 { send 1000000b to 0 }; rank 2 { "
                              "send 1000000b to 0 }",
                              "S=1e9")
                              .network.control_messages;
    EXPECT_THAT(messages, ElementsAre(testing::Pair("isolate", 2), testing::Pair("release", 2)));
}

TEST_F(GoalRuns, AreTheSameHoweverTheFileWasSaved) {
    EXPECT_THAT(ends("\xEF\xBB\xBF$ cat a.goal\r\nNUM_RANKS 2\r\n\r\nrank 0\r\n{ /* one\r\n*/\tl_1 : SEND "
                     "1024 b TO 1 // two\r\n}\r\nrank 1 { recv 1024B from 0 tag 0 cpu 0 nic 0 }"),
                ElementsAre(1500, 11'638));
}

TEST_F(GoalRuns, AreRefusedWithTheLineAndTheCause) {
    const std::pair<const char*, const char*> cases[]{
        {"", "no `num_ranks N`"},
        {"rank 0 {", "goal:1: a rank comes before"},
        {"num_ranks 99999999999", "the number of ranks"},
        {"num_ranks 2; calc 1", "goal:2: \"calc 1\" is outside a rank"},
        {"num_ranks 2; rank 0 {; send 1b to 2; }", "goal:3: "},
        {"num_ranks 2; rank 0 {; send 1b to -1; }", "goal:3: "},
        {"num_ranks 2; rank 0 {; send 1b from 1; }", "`send 8b to 1`"},
        {"num_ranks 2; rank 0 {; a: calc 1; a requires b; }", "goal:4: rank 0 has no label \"b\""},
        {"num_ranks 2; rank 0 {; a: calc 1; a: calc 1; }", "twice"},
        {"num_ranks 2; rank 0 {; calc 1 calc 2; }", "left over"},
        {"num_ranks 2; rank 0 {}; rank 0 {}", "second block"},
        {"num_ranks 2; rank 0 {; calc 1", "cut short"},
        {"num_ranks 2; rank 0 { calc 99000000000000; calc 99000000000000 }", "limit"}};
    for (const auto& each : cases)
        EXPECT_THAT([&] { read(each.first + std::string(";")); },
                    ThrowsMessage<Error>(HasSubstr(each.second)))
            << each.first;
}

struct CollectiveRun {
    CollectiveRun(const Rig& rig, const std::vector<Job>& jobs, const char* name, std::uint64_t bytes) {
        JobCollectives schedule(jobs, collective_named(name), bytes);
        result = simulate(rig.fabric, rig.tables, schedule, schedule.places(), kRdmaHosts, rig.options);
        times = schedule.times(result.ranks);
        EXPECT_EQ(result.ranks.messages == schedule.message_count(), result.network.sound());
    }
    double busbw(std::size_t job = 0) const { return times.at(job).value().bus_bandwidth; }

    ScheduleResult result;
    std::vector<std::optional<JobTime>> times;
};

Job job_of_hosts(const Fabric& fabric, const std::vector<unsigned>& hosts) {
    Job job;
    for (const unsigned host : hosts) job.servers.push_back({"", {fabric.hosts()[host]}});
    return job;
}

// The default link carries 1 GB/s.
TEST(Collectives, ReachTheLinkRateWithoutContention) {
    Rig rig(Sketch().hosts("S", 8));
    rig.options.queues = "voq";
    for (const unsigned count : {2, 5, 8}) {
        std::vector<unsigned> hosts(count);
        std::iota(hosts.begin(), hosts.end(), 0);
        const std::vector<Job> jobs{job_of_hosts(rig.fabric, hosts)};
        for (const char* name : {"allreduce", "allgather", "reducescatter", "alltoall", "gather"})
            EXPECT_NEAR(CollectiveRun(rig, jobs, name, 8 << 20).busbw(), 0.995, 0.005) << name << count;
        // Each further rank waits for one more of the 128 chunks.
        EXPECT_NEAR(CollectiveRun(rig, jobs, "broadcast", 8 << 20).busbw(), 128.0 / (126 + count), 0.01)
            << count;
        EXPECT_THAT(CollectiveRun(rig, jobs, "allreduce-tree", 8 << 20).busbw(),
                    testing::AllOf(testing::Gt(0.5), testing::Lt(1)))
            << count;
    }
}

TEST(Collectives, WaitForEachStepSoThatATreeBeatsARingWhenSmall) {
    const Rig rig(Sketch().hosts("S", 64));
    std::vector<unsigned> hosts(64);
    std::iota(hosts.begin(), hosts.end(), 0);
    const auto time = [&](const char* name) {
        return CollectiveRun(rig, {job_of_hosts(rig.fabric, hosts)}, name, 64).times[0].value().microseconds;
    };
    // Each step has two overheads, a switch, two cables, and a few ticks of 16 ns.
    EXPECT_NEAR(time("allreduce"), 126 * 1.18, 5);
    EXPECT_LT(time("allreduce-tree"), time("allreduce") / 5);
}

TEST(Collectives, UseEveryRailAndSlowEachOther) {
    const Rig rails(generate("rails:4,3,1,1"));
    Warnings warnings;
    const std::vector<Job> whole =
        find_jobs(rails.fabric, {"", {{1, "7", {"node00000", "node00001", "node00002"}}}}, warnings);
    EXPECT_NEAR(CollectiveRun(rails, whole, "allreduce", 24 << 20).busbw() /
                    line_gbps(rails.fabric, rails.fabric.hosts()[0]) * 8,
                3, 0.05);

    Rig narrow(Sketch().hosts("A", 2).hosts("B", 2).cable("A", "B"));
    const std::vector<Job> both{job_of_hosts(narrow.fabric, {0, 2}), job_of_hosts(narrow.fabric, {1, 3})};
    EXPECT_NEAR(CollectiveRun(narrow, both, "allgather", 8 << 20).busbw(1), 0.5, 0.01);
    narrow.tables.unicast.set(switch_named(narrow.fabric, "A"), lid_named(narrow.fabric, "B-h0"), kNoPort);
    const CollectiveRun broken(narrow, both, "allreduce", 1 << 20);
    EXPECT_FALSE(broken.times[0]);
    EXPECT_TRUE(broken.times[1]);
}

TEST(DoubleTree, IsNcclsAndSharesOutTheInnerRanks) {
    std::vector<std::uint32_t> parents;
    for (unsigned rank = 1; rank < 14; ++rank) parents.push_back(tree_parent(0, rank, 14));
    EXPECT_THAT(parents, ElementsAre(2, 4, 2, 8, 6, 4, 6, 0, 10, 12, 10, 8, 12));
    for (unsigned ranks = 2; ranks < 40; ++ranks) {
        std::vector<unsigned> children(ranks);
        for (unsigned member = 0; member < 2 * ranks; ++member) {
            if (const std::uint32_t parent = tree_parent(member / ranks, member % ranks, ranks);
                parent != kNone)
                ++children.at(parent);
        }
        EXPECT_LE(std::ranges::max(children), ranks % 2 == 0 ? 2 : 3) << ranks;
    }
}

}  // namespace
}  // namespace ibweave::sim

#include "analysis/metrics/job_bandwidth.h"

#include <gmock/gmock.h>

#include <map>

#include "analysis/metrics/rank_order.h"
#include "analysis/verify/path.h"
#include "generators/generate.h"
#include "tests/analysis/routed.h"
#include "tests/support/workloads.h"

namespace ibweave {
namespace {

Job job_on(const Fabric& fabric, const std::vector<std::string>& hosts) {
    Job job{hosts.front(), {}};
    for (const std::string& host : hosts) job.servers.push_back({host, {endpoint_named(fabric, host)}});
    return job;
}

// By walking each pair's route. All links have one rate, and no server is shared.
std::vector<double> walked_bandwidths(const Routed& routed, const Workload& workload, JobPattern pattern) {
    std::map<ChannelId, double> loads;
    std::vector<std::vector<ChannelId>> used;
    for (const Job& job : workload.jobs) {
        used.emplace_back();
        for (const Rail& rail : job.rails()) {
            const std::size_t peers = pattern == JobPattern::Ring ? 1 : rail.size() - 1;
            for (std::size_t pair = 0; pair < rail.size() * peers; ++pair) {
                const std::size_t from = pair / peers, to = (from + 1 + pair % peers) % rail.size();
                const Lid lid = routed.fabric.endpoints()[rail[to]].lid;
                for (const ChannelId channel :
                     follow_path(routed.fabric, routed.tables.unicast, rail[from], lid).channels) {
                    loads[channel] += 1 / static_cast<double>(peers);
                    used.back().push_back(channel);
                }
            }
        }
    }
    std::vector<double> bandwidths;
    for (const std::vector<ChannelId>& channels : used) {
        double& bandwidth = bandwidths.emplace_back(1);
        for (const ChannelId channel : channels) bandwidth = std::min(bandwidth, 1 / loads[channel]);
    }
    return bandwidths;
}

TEST(JobBandwidth, IsWhatAWalkOfEveryPairFinds) {
    for (const char* spec : {"rails:4,3,4,2", "xgft:4,4,3:1,2,2", "torus:4,4:3"}) {
        const Routed routed(generate(spec, {.cut = 2}));
        const Workload workload = scattered_jobs(routed.fabric, 1);
        for (const JobPattern pattern : {JobPattern::Ring, JobPattern::AllToAll}) {
            std::vector<double> measured;
            for (const Service& job :
                 measure_service(routed.fabric, routed.tables.unicast, workload, pattern).jobs)
                measured.push_back(job.bandwidth);
            EXPECT_THAT(measured, testing::Pointwise(testing::DoubleNear(1e-9),
                                                     walked_bandwidths(routed, workload, pattern)));
        }
    }
}

TEST(JobBandwidth, NamesTheCableAndTheJobsThatShareIt) {
    Routed routed(Sketch().hosts("A", 4).hosts("B", 2).cable("A", "B"));
    const Fabric& fabric = routed.fabric;
    const Workload workload{{job_on(fabric, {"A-h0", "B-h0"}), job_on(fabric, {"A-h2", "A-h3"}),
                             job_on(fabric, {"A-h1", "B-h1"})}};
    const auto rings = [&] {
        return measure_service(fabric, routed.tables.unicast, workload, JobPattern::Ring);
    };
    EXPECT_EQ(rings().jobs[0].bandwidth, 0.5);
    EXPECT_EQ(rings().jobs[1].bandwidth, 1);
    EXPECT_EQ(rings().bound_on_slowest, 0.5);
    EXPECT_EQ(fabric.channels()[rings().jobs[0].busiest.port].cable,
              fabric.channels()[routed.channel("A", "B")].cable);
    EXPECT_THAT(rings().sharing_with(0), testing::ElementsAre(2));

    routed.set_entry("B", "A-h0", kNoPort);
    EXPECT_TRUE(rings().jobs[0].is_cut);
    EXPECT_EQ(rings().slowest, 0);
}

TEST(JobBandwidth, IsHalvedOnAServerThatTwoJobsShare) {
    const Routed routed(Sketch().hosts("A", 3));
    const Workload workload{
        {job_on(routed.fabric, {"A-h0", "A-h1"}), job_on(routed.fabric, {"A-h0", "A-h2"})}};
    const PatternService rings =
        measure_service(routed.fabric, routed.tables.unicast, workload, JobPattern::Ring);
    EXPECT_EQ(rings.mean, 0.5);
    EXPECT_EQ(rings.bound_on_slowest, 0.5);
}

TEST(RankOrder, GivesAShuffledJobFullRingsOnASlimmedTree) {
    const Routed routed(generate("xgft:8,8:1,2"));
    const Fabric& fabric = routed.fabric;
    Job job;
    for (const Flow& flow : permutation_flows(fabric, 1).flows) job.servers.push_back({"", {flow.source}});
    const Job ordered =
        in_rank_order(fabric, routed.tables.unicast, job, std::vector<double>(fabric.channels().size()));
    EXPECT_THAT(ordered.servers, testing::UnorderedElementsAreArray(job.servers));
    EXPECT_LT(measure_service(fabric, routed.tables.unicast, {{job}}, JobPattern::Ring).mean, 0.3);
    EXPECT_EQ(measure_service(fabric, routed.tables.unicast, {{ordered}}, JobPattern::Ring).mean, 1);
}

}  // namespace
}  // namespace ibweave

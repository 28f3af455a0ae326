// Routing for jobs and listed flows, judged by the analysis code.
#include <numeric>

#include "analysis/verify/path.h"
#include "frontend/workload_service.h"
#include "inputs/operator_files.h"
#include "inputs/stored_state.h"
#include "pipeline/update.h"
#include "process/scratch_folder.h"
#include "tests/engines/properties.h"
#include "tests/support/workloads.h"

namespace ibweave {
namespace {

WorkloadService service_of(const Fabric& fabric, const Routing& routing, const Workload& workload) {
    return {fabric, routing.tables.unicast, workload};
}

// The channels from each adapter of each rail to the next.
std::vector<std::vector<ChannelId>> ring_routes(const Fabric& fabric, const Routing& routing,
                                                const Workload& workload) {
    std::vector<std::vector<ChannelId>> routes;
    for (const Job& job : workload.jobs) {
        for (const Rail& rail : job.rails()) {
            for (std::size_t i = 0; i < rail.size(); ++i) {
                const Lid next = fabric.endpoints()[rail[(i + 1) % rail.size()]].lid;
                routes.push_back(follow_path(fabric, routing.tables.unicast, rail[i], next).channels);
            }
        }
    }
    return routes;
}

TEST(ListedFlows, ThatFormAPermutationShareNoChannelOfAFullTree) {
    for (const char* spec : {"xgft:8,12:1,8", "xgft:8,6:1,4:1,2", "xgft:4,4,8:1,4,4", "xgft:6,6,6:1,6,6",
                             "xgft:3,3,3,3:1,3,3,3"}) {
        for (const std::uint64_t seed : {1, 2, 3}) {
            const Fabric fabric(generate(spec, {.scramble = true, .seed = seed}));
            const Workload workload = permutation_flows(fabric, seed);
            const Routing routing = route(fabric, "weave", {.workload = workload});
            std::set<ChannelId> taken;
            for (const Flow& flow : workload.flows) {
                const Lid to = fabric.endpoints()[flow.destination].lid;
                for (const ChannelId channel :
                     follow_path(fabric, routing.tables.unicast, flow.source, to).channels)
                    ASSERT_TRUE(taken.insert(channel).second) << spec << " " << seed;
            }
        }
    }
}

TEST(ListedFlows, ReachTheBoundOnASlimmedTree) {
    const Fabric fabric(generate("xgft:12,10:1,4"));
    const Workload workload = permutation_flows(fabric, 1);
    const PatternService flows =
        service_of(fabric, route(fabric, "weave", {.workload = workload}), workload).ring;
    EXPECT_DOUBLE_EQ(flows.bound_on_slowest, 1.0 / 3);
    EXPECT_DOUBLE_EQ(flows.slowest, 1.0 / 3);
}

TEST(ListedFlows, ThatAreLightShareACableToMakeWayForAHeavyOne) {
    const Fabric fabric = Sketch::tree(2, 2, 4).build();
    for (unsigned heavy = 0; heavy < 4; ++heavy) {
        Workload workload;
        for (unsigned i = 0; i < 4; ++i) {
            workload.flows.push_back({endpoint_named(fabric, fmt::format("L0-h{}", i)),
                                      endpoint_named(fabric, fmt::format("L1-h{}", i)),
                                      i == heavy ? 1 : 0.3});
        }
        EXPECT_EQ(service_of(fabric, route(fabric, "dmodk", {.workload = workload}), workload).ring.slowest,
                  1);
    }
}

TEST(NoKnownTraffic, LeavesTheUniformTables) {
    for (const char* spec : {"xgft:6,8:1,3", "torus:4,4:2"}) {
        const Fabric fabric(generate(spec, {.cut = 1}));
        EXPECT_TRUE(route(fabric, "weave", {.workload = Workload{}}).tables.unicast ==
                    route(fabric, "weave").tables.unicast);
    }
}

class RunningJobs : public testing::TestWithParam<const char*> {
protected:
    Routing again(const Routing& before, const Workload& now) const {
        return route_from(fabric, before, fabric, "weave", {.workload = now});
    }
    Workload less_largest() const {
        Workload fewer = all;
        fewer.jobs.erase(
            std::ranges::max_element(fewer.jobs, {}, [](const Job& job) { return job.servers.size(); }));
        return fewer;
    }

    const Fabric fabric{generate(GetParam())};
    const Workload all = scattered_jobs(fabric, 1);
    const Routing uniform = route(fabric, "weave");
    const Routing fitted = route(fabric, "weave", {.workload = all});
};

INSTANTIATE_TEST_SUITE_P(On, RunningJobs,
                         testing::Values("xgft:12,16:1,12", "rails:8,4,6,4", "xgft:6,6,6:1,6,6"));

TEST_P(RunningJobs, GetFullRingsAndABetterAllToAll) {
    const WorkloadService before = service_of(fabric, uniform, all), after = service_of(fabric, fitted, all);
    EXPECT_LT(before.ring.mean, 0.7);
    EXPECT_EQ(after.ring.slowest, 1);
    EXPECT_GT(after.all_to_all.mean, 0.85);
    EXPECT_GT(after.all_to_all.slowest, before.all_to_all.slowest);
    EXPECT_TRUE(route(fabric, "weave", {.options = {.threads = 1}, .workload = all}).tables.unicast ==
                fitted.tables.unicast);
}

TEST_P(RunningJobs, LeaveTheOtherEntriesBalanced) {
    Workload small = all;
    std::erase_if(small.jobs, [](const Job& job) { return job.servers.size() > 8; });
    EXPECT_LE(route(fabric, "weave", {.workload = small}).verdict.peak_load, 1.1 * uniform.verdict.peak_load);
}

TEST_P(RunningJobs, MoveNothingWhenTheyEnd) {
    const Routing fewer = again(fitted, less_largest());
    EXPECT_TRUE(fewer.tables.unicast == fitted.tables.unicast);
    EXPECT_TRUE(again(fewer, {}).tables.unicast == fitted.tables.unicast);
}

TEST_P(RunningJobs, MostlyKeepTheirRoutesWhenALargeOneStarts) {
    const Workload running = less_largest();
    const Routing before = route(fabric, "weave", {.workload = running}), after = again(before, all);
    const auto was = ring_routes(fabric, before, running), is = ring_routes(fabric, after, running);
    EXPECT_GE(std::inner_product(was.begin(), was.end(), is.begin(), 0.0, std::plus(), std::equal_to()),
              0.85 * static_cast<double>(was.size()));
    EXPECT_EQ(service_of(fabric, after, all).ring.slowest, 1);
    const Update update = plan_update({fabric, before.tables, after.tables});
    EXPECT_GT(update.verdict.entries, 0);
    EXPECT_EQ(update.verdict.dark_pairs, 0);
}

TEST_P(RunningJobs, KeepEveryEntryOverARestart) {
    Warnings warnings;
    const StoredState stored =
        state_for(fitted.tables.unicast, {"state", state_text(fabric, fitted.state)}, fabric, warnings)
            .value();
    const Previous previous{stored.fabric, fitted.tables, &stored.state};
    const Routing restarted = route(fabric, "weave", {.workload = all}, &previous);
    EXPECT_TRUE(restarted.tables.unicast == fitted.tables.unicast);
    EXPECT_EQ(state_text(fabric, restarted.state), state_text(fabric, fitted.state));
}

TEST_P(RunningJobs, GiveWayToTheUniformTablesWhenTheOptionGoes) {
    EXPECT_TRUE(route_from(fabric, fitted, fabric).tables.unicast == uniform.tables.unicast);
}

TEST_P(RunningJobs, AreStillServedAfterAFaultAndItsRepair) {
    const Fabric damaged(generate(GetParam(), {.cut = 1}));
    const Workload there = scattered_jobs(damaged, 1);
    const Routing repaired = route_from(fabric, fitted, damaged, "weave", {.workload = there});
    EXPECT_GT(service_of(damaged, repaired, there).ring.mean, 0.75);
    const Routing restored = route_from(damaged, repaired, fabric, "weave", {.workload = all});
    EXPECT_EQ(service_of(fabric, restored, all).ring.slowest, 1);
}

TEST_P(RunningJobs, AreServedRoundADrainedCable) {
    const Channel& uplink = *std::ranges::find_if(fabric.channels(), &Channel::joins_switches);
    const Fabric drained = with_unhealthy(fabric, {uplink.cable});
    const Routing routing = route_from(fabric, fitted, drained, "weave", {.workload = all});
    EXPECT_EQ(routing.verdict.load[uplink.reverse], 0);
    EXPECT_GT(service_of(drained, routing, all).ring.mean, 0.75);
}

TEST(Property, KnownTrafficIsSafeOnAnyTopologyAndNeverBeatsItsBound) {
    expect_always(
        [] {
            const std::string spec = any_spec();
            const char* engine = *rc::gen::element("weave", "weave", "updown", "path2sl");
            const Fittings fittings{.lmc = between(0, 3) / 3, .aggregation_nodes = between(0, 3) == 0};
            Faults faults{.scramble = true, .seed = between(1, 1000)};
            Request request{.options = {.threads = 1}, .qos = between(0, 1) == 1 || engine[0] == 'p'};
            RC_LOG() << spec << " " << engine << " seed " << faults.seed << " qos " << request.qos;
            std::shared_ptr<const RoutedFabric> last;
            for (const unsigned step : {0, 1, 2}) {
                faults.cut = step % 2;
                Fabric fabric;
                try {
                    fabric = Fabric(generate(spec, faults, fittings));
                } catch (const Error&) {
                    continue;  // a tree that can spare no cable
                }
                Workload workload = scattered_jobs(fabric, faults.seed + step / 2);
                if (between(0, 1) == 1) workload.flows = permutation_flows(fabric, faults.seed).flows;
                request.workload = workload;
                last = route_again(fabric, engine, request, last);
                assert_sound(fabric, last->routing);
                const WorkloadService service = service_of(fabric, last->routing, workload);
                for (const PatternService* pattern : {&service.ring, &service.all_to_all}) {
                    RC_ASSERT(pattern->slowest > 0);
                    RC_ASSERT(pattern->slowest <= pattern->bound_on_slowest + 1e-9);
                }
            }
        },
        60);
}

}  // namespace
}  // namespace ibweave

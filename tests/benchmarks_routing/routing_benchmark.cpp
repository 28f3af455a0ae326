// Routing and verification, offline. Peak memory only grows, so run one case at a time to read it.
#include <benchmark/benchmark.h>
#include <sys/resource.h>

#include "frontend/workload_service.h"
#include "generators/generate.h"
#include "pipeline/update.h"
#include "tests/support/by_name.h"
#include "tests/support/workloads.h"

namespace ibweave {
namespace {

void weave(benchmark::State& state, const char* spec, unsigned cut) {
    const Fabric fabric(generate(spec, {.cut = cut}));
    double peak_load = 0;
    for ([[maybe_unused]] auto run : state) peak_load = route(fabric, "weave").verdict.peak_load;
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    const double entries = static_cast<double>(fabric.switches().size()) * raw(fabric.top_lid());
    state.counters["entries"] = entries;
    state.counters["per_entry"] = {
        entries, benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
    state.counters["peak_MiB"] = static_cast<double>(usage.ru_maxrss) / 1024;
    state.counters["peak_load"] = peak_load;
}

// Planning and checking the stages for one leaf uplink that fails, or is repaired.
void stages(benchmark::State& state, bool is_repair) {
    const Fabric whole(generate("xgft:18,18,36:1,18,18"));
    const Channel& uplink = whole.ports(whole.endpoints()[whole.hosts().front()].at).back();
    auto from = route_again(whole, "weave", {}, nullptr);
    auto to = route_again(Fabric(without(whole.plan(), {}, {uplink.cable})), "weave", {}, from);
    if (is_repair) to = route_again(whole, "weave", {}, from = to);
    Update update;
    for ([[maybe_unused]] auto run : state) update = plan_between(from->as_previous(), to->as_previous());
    state.counters["stages"] = static_cast<double>(update.plan.stages.size());
    state.counters["entries"] = static_cast<double>(update.verdict.entries);
    state.counters["dark_pairs"] = update.verdict.dark_pairs;
}

// The cluster is full of scattered jobs. With `is_one_new`, all but the largest were routed before.
void jobs(benchmark::State& state, const char* spec, bool is_one_new) {
    const Fabric fabric(generate(spec));
    const Request request{.workload = scattered_jobs(fabric, 1)};
    std::shared_ptr<const RoutedFabric> before, after;
    if (is_one_new) {
        Request fewer = request;
        std::vector<Job>& running = fewer.workload->jobs;
        running.erase(
            std::ranges::max_element(running, {}, [](const Job& job) { return job.servers.size(); }));
        before = route_again(fabric, "weave", fewer, nullptr);
    }
    for ([[maybe_unused]] auto run : state) after = route_again(fabric, "weave", request, before);
    const WorkloadService service(fabric, after->routing.tables.unicast, *request.workload);
    state.counters["ring"] = service.ring.mean;
    state.counters["alltoall"] = service.all_to_all.mean;
}

void in_wall_time(benchmark::internal::Benchmark* run) {
    run->UseRealTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(jobs, adapters_2048, "rails:32,8,8,16", false)->Apply(in_wall_time);
BENCHMARK_CAPTURE(jobs, one_new_among_2048, "rails:32,8,8,16", true)->Apply(in_wall_time);
BENCHMARK_CAPTURE(jobs, hosts_11664, "xgft:18,18,36:1,18,18", false)->Apply(in_wall_time);
BENCHMARK_CAPTURE(stages, failure, false)->Apply(in_wall_time);
BENCHMARK_CAPTURE(stages, repair, true)->Apply(in_wall_time);
BENCHMARK_CAPTURE(weave, hosts_4096, "xgft:16,16,16:1,16,16", 0)->Apply(in_wall_time);
BENCHMARK_CAPTURE(weave, hosts_11664, "xgft:18,18,36:1,18,18", 0)->Apply(in_wall_time);
BENCHMARK_CAPTURE(weave, hosts_23040, "xgft:24,24,40:1,24,24", 0)->Apply(in_wall_time);
BENCHMARK_CAPTURE(weave, hosts_40960, "xgft:32,32,40:1,32,32", 0)->Apply(in_wall_time);
BENCHMARK_CAPTURE(weave, damaged_11664, "xgft:18,18,36:1,18,18", 200)->Apply(in_wall_time);
BENCHMARK_CAPTURE(weave, kns_2160_switches, "kns:12,3,2", 0)->Apply(in_wall_time);

}  // namespace
}  // namespace ibweave

// Routing and verification, offline. Peak memory only grows, so run one case at a time to read it.
#include <benchmark/benchmark.h>
#include <sys/resource.h>

#include "generators/generate.h"
#include "pipeline/update.h"
#include "tests/support/by_name.h"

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
    const Tables held = carried_over(from->fabric, from->routing.tables, to->fabric, {});
    Update update;
    for ([[maybe_unused]] auto run : state) update = plan_update({to->fabric, held, to->routing.tables});
    state.counters["stages"] = static_cast<double>(update.plan.stages.size());
    state.counters["entries"] = static_cast<double>(update.verdict.entries);
    state.counters["dark_pairs"] = update.verdict.dark_pairs;
}

void in_wall_time(benchmark::internal::Benchmark* run) {
    run->UseRealTime()->Unit(benchmark::kMillisecond);
}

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

// The simulator on one core, with uniform traffic on full fat trees.
#include <benchmark/benchmark.h>
#include <sys/resource.h>

#include "generators/generate.h"
#include "sim/run/simulate.h"
#include "tests/support/by_name.h"

namespace ibweave::sim {
namespace {

void uniform(benchmark::State& state, const char* spec, const char* queues, const char* control) {
    const Fabric fabric(generate(spec));
    Request request;
    request.qos = state.range(0) > 1;
    const Tables tables = route(fabric, "path2sl", request).tables;
    const Traffic traffic = make_traffic(fabric, {});
    const SimOptions options{.load = state.range(1) / 100.0,
                             .warmup = 200,
                             .duration = 800,
                             .queues = queues,
                             .congestion_control = control};
    double hops = 0, control_hops = 0;
    while (state.KeepRunning()) {
        const SimResult result = simulate(fabric, tables, traffic, options);
        hops += result.packets.hops;
        control_hops += result.control_hops;
    }

    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    state.counters["packet_hops"] = {hops, benchmark::Counter::kIsRate};
    state.counters["control_hops"] = {control_hops, benchmark::Counter::kIsRate};
    state.counters["peak_MiB"] = usage.ru_maxrss / 1024.0;
}

void at_each_load(benchmark::internal::Benchmark* run) {
    run->ArgNames({"vls", "load_percent"})->ArgsProduct({{1, 8}, {30, 100}})->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(uniform, fifo_2016, "xgft:12,12,14:1,12,12", "fifo", "none")->Apply(at_each_load);
BENCHMARK_CAPTURE(uniform, voq_ib_648, "xgft:18,36:1,18", "voq", "ib")->Apply(at_each_load);
BENCHMARK_CAPTURE(uniform, voq_ib_2016, "xgft:12,12,14:1,12,12", "voq", "ib")->Apply(at_each_load);

}  // namespace
}  // namespace ibweave::sim

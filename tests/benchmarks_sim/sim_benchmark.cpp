// The simulator on one core, with uniform traffic among 2,016 hosts on a full three-level fat tree.
#include <benchmark/benchmark.h>
#include <sys/resource.h>

#include "generators/generate.h"
#include "sim/simulate.h"
#include "tests/support/by_name.h"

namespace ibweave::sim {
namespace {

void uniform_2016_hosts(benchmark::State& state) {
    const Fabric fabric(generate("xgft:12,12,14:1,12,12"));
    Request request;
    request.qos = state.range(0) > 1;
    const Tables tables = route(fabric, "path2sl", request).tables;
    const Traffic traffic = make_traffic(fabric, {});
    const SimOptions options{.load = state.range(1) / 100.0, .warmup = 200, .duration = 800};
    double hops = 0;
    while (state.KeepRunning()) hops += simulate(fabric, tables, traffic, options).packets.hops;

    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    state.counters["packet_hops"] = {hops, benchmark::Counter::kIsRate};
    state.counters["peak_MiB"] = usage.ru_maxrss / 1024.0;
}

BENCHMARK(uniform_2016_hosts)
    ->ArgNames({"vls", "load_percent"})
    ->ArgsProduct({{1, 8}, {30, 100}})
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace ibweave::sim

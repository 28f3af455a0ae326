// The simulator on one core, with uniform traffic among 2,016 hosts on a full three-level fat tree.
#include <benchmark/benchmark.h>
#include <sys/resource.h>

#include "generators/generate.h"
#include "tests/sim/rig.h"

namespace ibweave::sim {
namespace {

void uniform_2016_hosts(benchmark::State& state) {
    Rig rig(generate("xgft:12,12,14:1,12,12"));
    rig.options = {.load = state.range(1) / 100.0, .warmup = 500, .duration = 1500};
    if (const unsigned vls = state.range(0); vls > 1) {
        rig.map_each_sl_to_its_vl();
        rig.tables.path_sl = [vls](Lid from, Lid to) { return static_cast<Sl>((raw(from) + raw(to)) % vls); };
    }
    rig.pattern({});
    double hops = 0;
    while (state.KeepRunning()) hops += rig.run().packets.hops;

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

// The checks on one thread, on full three-level fat trees. The argument is the number of hosts.
#include <benchmark/benchmark.h>

#include <map>

#include "analysis/diff/diff.h"
#include "analysis/metrics/assessment.h"
#include "generators/generate.h"
#include "tests/support/shortest_paths.h"
#include "tests/support/sl2vl_maps.h"

namespace ibweave {
namespace {

struct Subject {
    Subject(const benchmark::State& state, unsigned cut)
        : fabric(generate(spec_for(state.range(0)), {.cut = cut})), tables(shortest_path_tables(fabric)) {}

    static std::string spec_for(std::int64_t hosts) {
        const std::map<std::int64_t, std::string> specs{{4096, "xgft:16,16,16:1,16,16"},
                                                        {11664, "xgft:18,18,36:1,18,18"},
                                                        {40960, "xgft:32,32,40:1,32,32"}};
        return specs.at(hosts);
    }

    void time(benchmark::State& state, const std::function<double()>& work) const {
        while (state.KeepRunning()) benchmark::DoNotOptimize(work());
        state.counters["per_entry"] = {
            static_cast<double>(fabric.switches().size() * tables.unicast.lid_count()),
            benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
    }
    void time_verify(benchmark::State& state) const {
        time(state, [&] { return verify(fabric, tables, 1).peak_load; });
    }

    Fabric fabric;
    Tables tables;
};

void verify_intact(benchmark::State& state) {
    Subject(state, 0).time_verify(state);
}

void verify_200_cables_cut(benchmark::State& state) {
    Subject(state, 200).time_verify(state);
}

void verify_vl_by_input_port(benchmark::State& state) {
    Subject subject(state, 0);
    const Fabric& fabric = subject.fabric;
    const Sl2VlMap transit = every_sl_on(1);
    subject.tables.sl2vl = Sl2VlTables(fabric);
    for (ChannelId out{0}; out < fabric.channels().size(); ++out) {
        for (const Channel& in : fabric.ports(fabric.channels()[out].from)) {
            if (in.joins_switches()) subject.tables.sl2vl.set_turn(in.port, out, transit);
        }
    }
    subject.time_verify(state);
}

void assess_200_cables_cut(benchmark::State& state) {
    const Subject subject(state, 200);
    const Verdict verdict = verify(subject.fabric, subject.tables, 1);
    subject.time(state, [&] {
        return assess(subject.fabric, subject.tables, verdict, {}, Sl{0}, 1).metrics.load_bound;
    });
}

void diff_200_cables_cut(benchmark::State& state) {
    const Subject before(state, 0), after(state, 200);
    const Verdict was = verify(before.fabric, before.tables, 1), is = verify(after.fabric, after.tables, 1);
    after.time(state, [&] {
        return diff_tables({before.fabric, before.tables, was}, {after.fabric, after.tables, is})
            .changed.entries;
    });
}

BENCHMARK(verify_intact)->Arg(4096)->Arg(11664)->Arg(40960)->Unit(benchmark::kMillisecond);
BENCHMARK(verify_200_cables_cut)->Arg(11664)->Unit(benchmark::kMillisecond);
BENCHMARK(verify_vl_by_input_port)->Arg(11664)->Unit(benchmark::kMillisecond);
BENCHMARK(assess_200_cables_cut)->Arg(11664)->Unit(benchmark::kMillisecond);
BENCHMARK(diff_200_cables_cut)->Arg(11664)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace ibweave

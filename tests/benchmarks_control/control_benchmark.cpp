// How well the diagnosis and the controller do in the simulator. The figures are the counters, not the times.
#include <benchmark/benchmark.h>

#include "tests/control/scene.h"

namespace ibweave {
namespace {

using sim::PatternKind;
using Step = control::Action::Step;

constexpr std::array kFabrics{"xgft:8,8:1,8", "xgft:8,12:1,4", "xgft:4,4,4:1,4,4", "kns:4,2,3",
                              "dragonfly:4,2,2"};
constexpr unsigned kPoll = 2000, kSeeds = 3;

void diagnosis(benchmark::State& state, sim::Pattern pattern) {
    Score score;
    for ([[maybe_unused]] auto _ : state) {
        for (const char* spec : kFabrics) {
            Scene scene(spec);
            for (pattern.seed = 1; pattern.seed <= kSeeds; ++pattern.seed) {
                for (const double load : {0.4, 0.7, 1.0}) {
                    scene.options.load = load;
                    scene.options.seed = pattern.seed;
                    score.add(scene.with(pattern));
                }
            }
        }
    }
    state.counters = {
        {"named", score.named}, {"right", score.right}, {"lasting", score.lasting}, {"found", score.found}};
}

// Throughputs of the victims, as shares of what they get with neither hot spot nor control.
void remedies(benchmark::State& state, const sim::Pattern& pattern, double load) {
    Scene scene(kFabrics[state.range(0)]);
    state.SetLabel(kFabrics[state.range(0)]);
    scene.with(pattern).options.load = load;
    scene.options.warmup = 40 * kPoll;
    scene.options.duration = 40 * kPoll;
    for ([[maybe_unused]] auto _ : state) {
        const double calm = scene.run_without_hot_spot().all.throughput;
        state.counters["none"] = scene.run().victims.throughput / calm;
        scene.options.congestion_control = "ib";
        state.counters["fixed"] = scene.run().victims.throughput / calm;
        scene.mark_only_when_told();
        const Scene::Run run = scene.run({"reroute", "throttle"}, kPoll);
        state.counters["controller"] = run.result.victims.throughput / calm;
        state.counters["taken"] = run.count(Step::Taken);
        state.counters["undone"] = run.count(Step::Undone);
        state.counters["ended"] = run.count(Step::Ended);
    }
}

void once(benchmark::internal::Benchmark* each) {
    each->Iterations(1)->Unit(benchmark::kSecond);
}

void on_each_fabric(benchmark::internal::Benchmark* each) {
    each->DenseRange(0, kFabrics.size() - 1)->Apply(once);
}

const sim::Pattern kOneHot{.kind = PatternKind::HotSpot, .hot_share = 0.125, .shuffle_ranks = true};
const sim::Pattern kThreeHot{.kind = PatternKind::HotSpot, .hot_hosts = 3, .shuffle_ranks = true};
const sim::Pattern kMoving{.kind = PatternKind::HotSpot,
                           .hot_share = 0.125,
                           .hot_hosts = 4,
                           .hot_period = 10 * kPoll,
                           .shuffle_ranks = true};
const sim::Pattern kColliding{.kind = PatternKind::Permutation};

BENCHMARK_CAPTURE(diagnosis, one_hot_host, kOneHot)->Apply(once);
BENCHMARK_CAPTURE(diagnosis, three_hot_hosts, kThreeHot)->Apply(once);
BENCHMARK_CAPTURE(diagnosis, colliding, kColliding)->Apply(once);
BENCHMARK_CAPTURE(diagnosis, uniform, sim::Pattern{})->Apply(once);
BENCHMARK_CAPTURE(remedies, lasting, kOneHot, 0.4)->Apply(on_each_fabric);
BENCHMARK_CAPTURE(remedies, moving, kMoving, 0.4)->Apply(on_each_fabric);
BENCHMARK_CAPTURE(remedies, colliding, kColliding, 1)->Apply(on_each_fabric);
BENCHMARK_CAPTURE(remedies, uniform, sim::Pattern{}, 0.4)->Apply(on_each_fabric);
BENCHMARK_CAPTURE(remedies, saturated, sim::Pattern{}, 1)->Apply(on_each_fabric);

}  // namespace
}  // namespace ibweave

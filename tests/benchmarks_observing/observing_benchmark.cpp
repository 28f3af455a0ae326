// What observing adds to a heavy sweep of another engine. Two subnets take turns, so that both meet the same
// noise.
#include <benchmark/benchmark.h>

#include <csignal>
#include <thread>

#include "formats/topology/ibnetdiscover.h"
#include "generators/generate.h"
#include "tests/e2e/support/subnet.h"

namespace ibweave {
namespace {

class Subnet {
public:
    Subnet(const FabricPlan& plan, const char* engine, bool is_observed)
        : sim_(ibsim_text(plan)), sm_(sim_, settings(engine, is_observed)) {
        await_sweep();
    }

    // Each sweep has a cable gone or back, so that there is a change to judge.
    double seconds_of_a_sweep(const std::string& port) {
        sim_.console((sweeps_ % 2 == 1 ? "Unlink " : "ReLink ") + port);
        const auto start = std::chrono::steady_clock::now();
        sm_.process().signal(SIGHUP);
        await_sweep();
        const Seconds taken = std::chrono::steady_clock::now() - start;
        // The routing beside it must not slow the other subnet.
        std::this_thread::sleep_for(std::chrono::seconds(1));
        return taken.count();
    }

private:
    // The watcher's line comes after all that the plugin does on the sweeper's thread.
    static OpensmSettings settings(const char* engine, bool is_observed) {
        OpensmSettings made = with_engines(engine, {"event_plugin_options --status-file status.json"});
        if (!is_observed) made.plugins.clear();
        made.plugins.push_back(built_file("libwatcher.so"));
        return made;
    }

    void await_sweep() {
        ++sweeps_;
        // More often than wait_until() looks.
        while (count_of(sm_.log(), "sweep ended\n") < sweeps_ && sm_.process().running())
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }

    Ibsim sim_;
    Opensm sm_;
    std::size_t sweeps_ = 0;
};

void observed_sweep(benchmark::State& state, const char* engine) {
    const Fabric fabric(generate("xgft:12,12,12:1,12,12"));
    const Channel& link = *std::ranges::find_if(fabric.channels(), &Channel::joins_switches);
    const std::string port =
        fmt::format("\"{}\"[{}]", node_id(fabric.switch_node(link.from)), raw(link.port));
    Subnet plain(fabric.plan(), engine, false), observed(fabric.plan(), engine, true);
    double without = 0, with = 0;
    while (state.KeepRunning()) {
        without += plain.seconds_of_a_sweep(port);
        const double seconds = observed.seconds_of_a_sweep(port);
        state.SetIterationTime(seconds);
        with += seconds;
    }
    state.counters["plain_ms"] = 1000 * without / static_cast<double>(state.iterations());
    state.counters["added_percent"] = 100 * (with / without - 1);
}

BENCHMARK_CAPTURE(observed_sweep, minhop, "minhop")
    ->UseManualTime()
    ->Iterations(20)
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace ibweave

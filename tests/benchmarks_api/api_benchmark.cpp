// The library's calls before and after one cable is lost, on the fabrics of tools/benchmark_commands.py.
#include <benchmark/benchmark.h>

#include <functional>
#include <map>

#include "ibweave/ibweave.h"

namespace {

struct LostCable {
    LostCable(const std::string& spec, const std::string& cable)
        : whole(ibweave::Fabric::generate(spec)), damaged(whole.without(cable)) {}

    ibweave::Fabric whole, damaged;
    ibweave::Tables before = ibweave::route(whole);
    ibweave::Tables after = ibweave::reroute(damaged, before);
};

using Call = std::function<void(const LostCable&)>;

void time_call(benchmark::State& state, const std::string& spec, const std::string& cable, const Call& call) {
    static std::map<std::string, LostCable> made;
    const LostCable& loss = made.try_emplace(spec, spec, cable).first->second;
    while (state.KeepRunning()) call(loss);
}

}  // namespace

int main(int argc, char** argv) {
    const std::pair<std::string, std::string> fabrics[]{
        {"xgft:12,12,8:1,12,12", "leaf-0:13"},     {"kns:16,2,4", "router-0-0:5"},
        {"dragonfly:8,4,4", "group0-switch-0:5"},  {"hyperx:12,12:7", "switch-0-0:8"},
        {"xgft:18,18,36:1,18,18", "leaf-0:19"},    {"kns:50,2,4", "router-0-0:5"},
        {"dragonfly:14,7,7", "group0-switch-0:8"}, {"hyperx:25,25:16", "switch-0-0:17"}};
    const std::pair<std::string, Call> calls[]{
        {"route", [](const LostCable& loss) { ibweave::route(loss.whole); }},
        {"reroute", [](const LostCable& loss) { ibweave::reroute(loss.damaged, loss.before); }},
        {"verify", [](const LostCable& loss) { ibweave::verify(loss.before); }},
        {"compare", [](const LostCable& loss) { ibweave::compare(loss.before, loss.after); }},
        {"plan_update", [](const LostCable& loss) { ibweave::plan_update(loss.before, loss.after); }}};
    for (const auto& [spec, cable] : fabrics) {
        for (const auto& [name, call] : calls) {
            const std::string title = std::string(name).append("/").append(spec);
            benchmark::RegisterBenchmark(title.c_str(), time_call, spec, cable, call)
                ->MeasureProcessCPUTime()
                ->UseRealTime()
                ->Unit(benchmark::kMillisecond);
        }
    }
    benchmark::Initialize(&argc, argv);
    benchmark::RunSpecifiedBenchmarks();
}

// Reading a full three-level fat tree of 64-port switches, with 10,240 and 40,960 hosts, in each dialect.
#include <benchmark/benchmark.h>

#include "formats/folders/fabric_file.h"
#include "generators/generate.h"
#include "process/scratch_folder.h"
#include "tests/formats/dialects.h"

namespace ibweave {
namespace {

constexpr unsigned kHostsInAPod = 32 * 32;

void topology_from(benchmark::State& state) {
    const Dialect& dialect = kDialects[state.range(0)];
    const auto hosts = static_cast<std::size_t>(state.range(1));
    const ScratchFolder folder;
    const std::string text =
        dialect.print(with_labels(generate(fmt::format("xgft:32,32,{}:1,32,32", hosts / kHostsInAPod))));
    const std::filesystem::path file = folder.write("topology", text);
    while (state.KeepRunning()) {
        Warnings warnings;
        if (read_fabric(file, {}, warnings).hosts().size() != hosts) state.SkipWithError("hosts are missing");
    }
    state.SetLabel(dialect.name);
    state.counters["MB"] = static_cast<double>(text.size()) / 1e6;
}

BENCHMARK(topology_from)
    ->ArgsProduct({benchmark::CreateDenseRange(0, std::size(kDialects) - 1, 1), {10240, 40960}})
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace ibweave

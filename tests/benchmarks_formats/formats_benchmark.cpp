// Reading and writing the folder of a full three-level fat tree with 11,664 hosts. Needs 5 GB in $TMPDIR.
#include <benchmark/benchmark.h>
#include <sys/resource.h>

#include "formats/folders/tables_file.h"
#include "generators/generate.h"
#include "process/scratch_folder.h"
#include "tests/formats/ibdiagnet_tables.h"
#include "tests/support/shortest_paths.h"

namespace ibweave {
namespace {

struct SavedTree {
    SavedTree() {
        write_tables(folder.path(), fabric, tables);
        write_fdbs_file(folder.path() / "opensm.fdbs", fabric, tables.unicast);
    }

    ScratchFolder folder;
    Fabric fabric{generate("xgft:18,18,36:1,18,18")};
    Tables tables = shortest_path_tables(fabric);
};

const SavedTree& saved_tree() {
    static const SavedTree tree;
    return tree;
}

void time_on_tree(benchmark::State& state, const std::function<void(const SavedTree&, Warnings&)>& work) {
    const SavedTree& tree = saved_tree();
    Warnings warnings;
    while (state.KeepRunning()) work(tree, warnings);
    if (!warnings.empty()) state.SkipWithError(warnings[0].c_str());
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    state.counters["peak_MiB"] = static_cast<double>(usage.ru_maxrss) / 1024;
}

void tables_from(benchmark::State& state, const char* name) {
    time_on_tree(state, [&](const SavedTree& tree, Warnings& warnings) {
        read_tables(tree.folder.path() / name, tree.fabric, warnings);
    });
}

void tables_from_far(benchmark::State& state) {
    const SavedTree& tree = saved_tree();
    const auto file =
        tree.folder.write("adaptive", ibdiagnet_far(tree.fabric, tree.tables.unicast, kMaxSwitches));
    time_on_tree(state,
                 [&](const SavedTree&, Warnings& warnings) { read_tables(file, tree.fabric, warnings); });
}

void write_folder(benchmark::State& state) {
    time_on_tree(state, [](const SavedTree& tree, Warnings&) {
        write_tables(tree.folder.path() / "again", tree.fabric, tree.tables);
    });
}

BENCHMARK_CAPTURE(tables_from, lfts, "opensm-lfts.dump")->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(tables_from, fdbs, "opensm.fdbs")->Unit(benchmark::kMillisecond);
BENCHMARK(tables_from_far)->Unit(benchmark::kMillisecond);
BENCHMARK(write_folder)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace ibweave

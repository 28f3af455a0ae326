#include <fmt/format.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "fabric/names.h"
#include "formats/folders/counter_file.h"
#include "formats/folders/folder.h"
#include "formats/folders/tables_file.h"
#include "formats/text/output_file.h"
#include "live/counter_queries.h"
#include "tools/cli/common/command.h"
#include "tools/cli/common/inputs.h"
#include "tools/cli/common/live_flags.h"
#include "tools/cli/common/verdict_output.h"

namespace ibweave {
namespace {

struct DumpArguments {
    LiveFlags live;
    std::string folder;
    bool no_lanes = false;
    bool counters = false;
    bool json = false;
};

// A terminal gets one line that counts up; a log gets one for each tenth.
void show_dump_progress(std::size_t done, std::size_t total) {
    if (isatty(STDERR_FILENO) != 0) {
        fmt::print(stderr, "\rRead {} of {} switches{}", done, total, done == total ? "\n" : "");
    } else if (done > 0 && 10 * done / total != 10 * (done - 1) / total) {
        fmt::print(stderr, "Read {} of {} switches\n", done, total);
    }
}

void print_dump_json(const DumpArguments& given, const Snapshot& snapshot) {
    const Fabric& fabric = snapshot.fabric;
    auto unanswered = nlohmann::ordered_json::array();
    for (const Silence& silence : snapshot.silences)
        unanswered.emplace_back(endpoint_json(fabric, silence.endpoint))["message"] = silence.message;
    nlohmann::ordered_json result{{"folder", given.folder},
                                  {"cables", fabric.plan().cables.size()},
                                  {"multicast_groups", snapshot.tables.multicast.size()},
                                  {"unanswered", unanswered}};
    result.update(size_json(fabric));
    print_json(result);
}

ExitCode run_dump(const DumpArguments& given) {
    OutputFolder(given.folder).add(kLftsName);  // fails now rather than after minutes of queries
    SnapshotOptions options = given.live.options();
    options.with_vl_tables = !given.no_lanes;
    options.progress = show_dump_progress;
    fmt::print(stderr, "Discovering the subnet\n");
    Snapshot snapshot = take_snapshot(options);
    const Fabric& fabric = snapshot.fabric;
    std::map<std::string, std::string> extra_files;
    if (given.counters) {
        fmt::print(stderr, "Reading the counters\n");
        const Sides sides(fabric);
        extra_files[kCountersName] = counters_text(sides, query_counters(options, sides, snapshot.silences));
    }
    for (const Silence& silence : snapshot.silences) extra_files[kUnansweredName] += silence.message + '\n';
    write_tables(given.folder, fabric, snapshot.tables, extra_files);
    if (!fabric.endpoints().empty() && fabric.top_lid() == kNoLid) {
        print_warnings({"no port has a LID, so no subnet manager has run; only the topology is of use"});
    }
    print_warnings(snapshot.warnings);
    if (given.json) {
        print_dump_json(given, snapshot);
    } else {
        fmt::print("Wrote {}: {} switches, {} hosts, {} cables, {} multicast groups\n",
                   printable(given.folder), fabric.switches().size(), fabric.hosts().size(),
                   fabric.plan().cables.size(), snapshot.tables.multicast.size());
        for (const Silence& silence : snapshot.silences) fmt::print("Incomplete: {}\n", silence.message);
    }
    return snapshot.silences.empty() ? ExitCode::Fine : ExitCode::Finding;
}

}  // namespace

Action define_dump(CLI::App& arguments) {
    const auto given = std::make_shared<DumpArguments>();
    arguments.add_option("-o,--output", given->folder, "The folder to write")->type_name("DIR")->required();
    add_live_flags(arguments, given->live);
    arguments.add_flag("--no-lanes", given->no_lanes,
                       "Leave out SL2VL and VL arbitration, which take most of the queries");
    arguments.add_flag("--counters", given->counters,
                       "Sample the ports' counters too, without clearing them");
    add_json_flag(arguments, given->json);
    arguments.footer(
        "Only reads, and usually needs root. Exits with 1 if something did not answer; the rest is kept.\n\n"
        "Example:\n  ibweave dump -o today && ibweave verify today");
    return [given] { return run_dump(*given); };
}

}  // namespace ibweave

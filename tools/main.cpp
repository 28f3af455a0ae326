#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <vector>

#include "base/error.h"
#include "fabric/ids.h"
#include "fabric/names.h"
#include "tools/cli/common/command.h"
#include "tools/cli/common/file_arguments.h"

namespace ibweave {
namespace {

struct Subcommand {
    const char* name;
    const char* summary;
    Action (*define)(CLI::App& arguments);
};

// In the order of the help.
constexpr Subcommand kSubcommands[]{
    {"design", "List the networks that given switches can make, with their cost and bandwidth",
     define_design},
    {"gen", "Write an ibsim description of a topology", define_gen},
    {"route", "Compute verified forwarding tables for a fabric", define_route},
    {"verify", "Check tables for lost pairs and credit loops, and measure them", define_verify},
    {"try", "Compare engines in the real opensm, on a simulated fabric", define_try},
    {"dump", "Save the topology and tables of a running subnet", define_dump},
    {"diff", "Compare two sets of tables and their fabrics", define_diff},
    {"trace", "Show one route hop by hop, with its ports, lanes and loads", define_trace},
    {"report", "Draw the fabric and its load as one HTML page; export DOT or topology.conf", define_report},
    {"cabling", "Name missing, extra, swapped and slow cables, and stray switches", define_cabling},
    {"failures", "Rank cables and switches by what their loss would cost", define_failures},
    {"jobs", "Say what bandwidth each job gets, and why; order its ranks", define_jobs},
    {"counters", "Find bad cables and the roots of congestion in port counters", define_counters},
    {"pairs", "Plan bandwidth tests between hosts, and name the parts that slow them", define_pairs},
    {"simulate", "Send packets through the tables: throughput, latency and deadlock", define_simulate},
    {"status", "Show the state of the running plugin, for people and health checks", define_status},
    {"history", "Show the last changes of the tables in force", define_history},
    {"drain", "Move traffic off cables or switches, and return once they are safe to pull", define_drain},
    {"undrain", "Check drained or suppressed parts, and put them back to use", define_undrain},
    {"rebalance", "Show the move to the best tables, and make it", define_rebalance},
    {"restore", "Verify saved tables, and install them in stages", define_restore},
    {"follow", "Keep the tables of another manager's file engine in step with the fabric", define_follow},
    {"doctor", "Check this host's set-up and the fabric, and say what to repair", define_doctor},
};

// The parser would only say that a subcommand is required.
void require_subcommand_name(std::string_view word) {
    std::vector<std::string_view> names;
    for (const Subcommand& command : kSubcommands) names.emplace_back(command.name);
    if (word.starts_with('-') || std::find(names.begin(), names.end(), word) != names.end()) return;
    throw Error("\"{}\" is not a subcommand; use one of {}", printable(word), fmt::join(names, ", "));
}

ExitCode dispatch(int argc, char** argv) {
    CLI::App app{"Routes InfiniBand fabrics, and tries, checks and compares forwarding tables.", "ibweave"};
    app.set_version_flag("--version", "ibweave " IBWEAVE_VERSION);
    app.footer("Exit codes: 0 fine, 1 the check found something, 2 bad input or usage.");
    app.require_subcommand(1);
    std::vector<std::pair<CLI::App*, Action>> actions;
    for (const Subcommand& command : kSubcommands) {
        CLI::App* arguments = app.add_subcommand(command.name, command.summary);
        actions.emplace_back(arguments, command.define(*arguments));
    }
    if (argc < 2) {
        fmt::print(stderr, "{}", app.help());
        return ExitCode::BadInput;
    }
    require_subcommand_name(argv[1]);
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? ExitCode::Fine : ExitCode::BadInput;
    }
    for (const auto& [arguments, action] : actions) {
        if (!arguments->parsed()) continue;
        require_one_standard_input(*arguments);
        return action();
    }
    return ExitCode::BadInput;
}

}  // namespace
}  // namespace ibweave

int main(int argc, char** argv) {
    try {
        const ibweave::ExitCode code = ibweave::dispatch(argc, argv);
        if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
            throw ibweave::Error("cannot write to standard output: {}", std::strerror(errno));
        }
        return ibweave::raw(code);
    } catch (const std::bad_alloc&) {
        std::fputs("ibweave: out of memory; free some, or raise the limit\n", stderr);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "ibweave: %s\n", error.what());
    }
    return ibweave::raw(ibweave::ExitCode::BadInput);
}

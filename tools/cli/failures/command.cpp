#include "tools/cli/common/command.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "frontend/number_checks.h"
#include "tools/cli/common/progress_line.h"
#include "tools/cli/common/routing_flags.h"
#include "tools/cli/failures/failures_output.h"

namespace ibweave {
namespace {

struct FailuresArguments {
    RoutingFlags routing;
    std::optional<std::size_t> reroutes;
    bool all = false;
    std::size_t top = 5;
};

ExitCode run_failures(const FailuresArguments& arguments) {
    const bool json = arguments.routing.inputs.json;
    RoutingTask task = load_routing_task(arguments.routing);
    const std::optional<Previous> previous = task.previous();
    const ProgressLine line(arguments.routing.progress);
    task.request.progress = line.progress();
    try {
        const failures::Rerouter rerouter(task.fabric, task.engines, task.request,
                                          previous ? &*previous : nullptr);
        const std::vector<failures::Twins> ranking =
            rank_losses(rerouter, arguments.all ? SIZE_MAX : arguments.reroutes);
        line.clear();
        if (json) {
            print_json(failures_json(rerouter, ranking));
        } else {
            fmt::print("{}", failures_text(rerouter, ranking, arguments.top));
        }
        return ExitCode::Fine;
    } catch (const Refusal& refusal) {
        line.clear();
        print_notes({refusal.what()});
        if (json) print_json(nlohmann::ordered_json{{"routed", false}, {"refusal", refusal.what()}});
        return ExitCode::Finding;
    }
}

}  // namespace

Action define_failures(CLI::App& app) {
    const auto arguments = std::make_shared<FailuresArguments>();
    add_routing_flags(app, arguments->routing);
    CLI::Option* reroutes =
        app.add_option("--reroutes", arguments->reroutes,
                       "Reroute this many losses, the likeliest to matter (default: a fixed effort)")
            ->check(whole_number());
    app.add_flag("--all", arguments->all, "Reroute every loss, however long that takes")->excludes(reroutes);
    app.add_option("--top", arguments->top, "Rows to show in each table; --json has all")
        ->check(whole_number())
        ->capture_default_str();
    app.footer(
        "Examples:\n"
        "  ibweave failures cluster.ibnd\n"
        "  ibweave failures cluster.ibnd --without spine-2    # while that switch is out for repair\n"
        "Exits with 1 if every engine refuses the fabric as it is.");
    return [arguments] { return run_failures(*arguments); };
}

}  // namespace ibweave

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <nlohmann/json.hpp>

#include "analysis/diff/entry_diff.h"
#include "fabric/names.h"
#include "formats/folders/folder.h"
#include "pipeline/settle.h"
#include "tools/cli/common/command.h"
#include "tools/cli/common/file_arguments.h"
#include "tools/cli/common/progress_line.h"
#include "tools/cli/common/routing_flags.h"
#include "tools/cli/common/service_json.h"
#include "tools/cli/common/update_output.h"
#include "tools/cli/common/verdict_output.h"

namespace ibweave {
namespace {

struct RouteArguments {
    RoutingFlags routing;
    std::string output;
};

struct RouteOutcome : Settled {
    Judgement judgement{};
    double seconds = 0;
    std::optional<WorkloadService> service{};
    std::size_t changed_host_entries = 0;  // with --from
};

RouteOutcome run_engines(const RoutingTask& task) {
    const std::optional<Previous> previous = task.previous();
    const auto start = std::chrono::steady_clock::now();
    RouteOutcome outcome{settle(task.fabric, task.engines, task.request, previous ? &*previous : nullptr)};
    outcome.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    if (outcome.routed && previous) {
        const EntryDiff diff(previous->fabric, previous->tables.unicast, task.fabric,
                             outcome.routed->routing.tables.unicast);
        outcome.changed_host_entries = diff.total().host_entries;
    }
    return outcome;
}

// Only the missing cables are cut short, so that they cannot hide a warning of another kind.
Warnings listed_warnings(const Routing& routing) {
    constexpr std::size_t kGapsListed = 10;
    Warnings warnings = routing.all_warnings();
    if (routing.missing_cables.size() <= kGapsListed) return warnings;
    const std::size_t rest = routing.missing_cables.size() - kGapsListed;
    warnings.resize(warnings.size() - rest);
    warnings.push_back(fmt::format("cables are missing between {} of switches; --json lists all",
                                   counted(rest, "more pair")));
    return warnings;
}

void print_routing(const Fabric& fabric, const RouteOutcome& outcome, const std::string& output) {
    const Routing& routing = outcome.routed->routing;
    print_warnings(listed_warnings(routing));
    fmt::print("{}{}: {}; {:.3f} s\nFabric: {}.\n", judgement_text(outcome.judgement),
               outcome.routed->engine.name, routing.summary(), outcome.seconds, fabric_words(fabric));
    if (!routing.demand.empty()) fmt::print("Demand: {}.\n", routing.demand);
    if (outcome.service) fmt::print("Known traffic: {}.\n", outcome.service->summary());
    if (!outcome.updates.empty())
        fmt::print("Changed: {}.\n", counted(outcome.changed_host_entries, "host entry", "host entries"));
    for (const Update& update : outcome.updates) fmt::print("{}", update_text(update));
    for (const std::string& line : routing.advice) fmt::print("Note: {}.\n", line);
    if (!output.empty()) fmt::print("Tables are in {}.\n", output);
}

nlohmann::ordered_json candidate_json(const StrategyResult& candidate) {
    using Outcome = StrategyResult::Outcome;
    constexpr std::array kOutcomes{"won", "lost", "lost_trial", "unfit"};
    nlohmann::ordered_json json{{"method", candidate.name},
                                {"detours", candidate.paths == Paths::Detours},
                                {"outcome", kOutcomes.at(raw(candidate.outcome))},
                                {"score", nullptr}};
    if (candidate.outcome == Outcome::Won || candidate.outcome == Outcome::Lost) {
        json.update({{"score", candidate.score},
                     {"peak_load_by_speed", candidate.quality.peak},
                     {"bisection_bandwidth", candidate.quality.bisection},
                     {"shift_bandwidth", candidate.quality.shift}});
    }
    if (candidate.trial_score) json["trial_score"] = *candidate.trial_score;
    if (candidate.outcome == Outcome::Unfit) json["reason"] = candidate.reason;
    return json;
}

nlohmann::ordered_json routing_json(const Fabric& fabric, const RouteOutcome& outcome) {
    nlohmann::ordered_json json{{"routed", outcome.routed != nullptr}, {"refusals", outcome.refusals}};
    if (!outcome.routed) return json;
    const Routing& routing = outcome.routed->routing;
    json.update({{"engine", outcome.routed->engine.name},
                 {"topology", routing.topology},
                 {"method", routing.method},
                 {"demand", routing.demand},
                 {"seconds", outcome.seconds},
                 {"warnings", routing.all_warnings()},
                 {"advice", routing.advice},
                 {"kept_previous", routing.kept_previous},
                 {"search_bound", routing.choice.bound},
                 {"candidates", nlohmann::ordered_json::array()}});
    for (const StrategyResult& candidate : routing.choice.candidates)
        json["candidates"].push_back(candidate_json(candidate));
    if (outcome.service) json["known_traffic"] = service_json(*outcome.service);
    if (!outcome.updates.empty()) {
        json["host_entries_changed"] = outcome.changed_host_entries;
        json["plan"] = update_json(outcome.updates.front());
    }
    if (outcome.updates.size() > 1) json["next_plan"] = update_json(outcome.updates[1]);
    for (std::size_t i = 2; i < outcome.updates.size(); ++i)
        json["later_plans"].push_back(update_json(outcome.updates[i]));
    json.update(verdict_json(fabric, routing.verdict, outcome.judgement));
    return json;
}

ExitCode run_route(const RouteArguments& arguments) {
    RoutingTask task = load_routing_task(arguments.routing);
    const Fabric& fabric = task.fabric;
    const ProgressLine line(arguments.routing.progress);
    task.request.progress = line.progress();
    RouteOutcome outcome = run_engines(task);
    line.clear();
    for (const std::string& refusal : outcome.refusals) fmt::print(stderr, "ibweave: {}\n", refusal);
    if (outcome.routed) {
        const Routing& routing = outcome.routed->routing;
        outcome.judgement = judge(fabric, routing.tables, routing.verdict);
        if (task.request.workload)
            outcome.service.emplace(fabric, routing.tables.unicast, *task.request.workload);
        if (!arguments.output.empty()) write_routing(arguments.output, *outcome.routed);
    }
    if (arguments.routing.inputs.json) {
        print_json(routing_json(fabric, outcome));
    } else if (outcome.routed) {
        print_routing(fabric, outcome, arguments.output);
    }
    return outcome.routed && outcome.judgement.passes() ? ExitCode::Fine : ExitCode::Finding;
}

}  // namespace

Action define_route(CLI::App& app) {
    const auto arguments = std::make_shared<RouteArguments>();
    add_routing_flags(app, arguments->routing);
    sparing_inputs(app,
                   app.add_option("-o,--output", arguments->output,
                                  "The folder for the tables; without it, only the result is shown")
                       ->type_name("DIR"),
                   dump_files_in);
    app.footer(
        "Examples:\n"
        "  ibweave route cluster.ibnd -o tables\n"
        "  ibweave route cluster.ibnd --from tables --without leaf-3:19 -o after\n"
        "Exits with 1 if every engine refuses, or if hosts are left that no cables join.");
    return [arguments] { return run_route(*arguments); };
}

}  // namespace ibweave

#include "tools/cli/common/command.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "analysis/metrics/rank_order.h"
#include "engines/registry.h"
#include "fabric/names.h"
#include "formats/folders/folder.h"
#include "formats/text/output_file.h"
#include "pipeline/route.h"
#include "tools/cli/common/accounts.h"
#include "tools/cli/common/file_arguments.h"
#include "tools/cli/common/inputs.h"
#include "tools/cli/common/job_flags.h"
#include "tools/cli/common/progress_line.h"
#include "tools/cli/jobs/jobs_output.h"

namespace ibweave {
namespace {

// On a large fabric, the rest of the plugin's effort takes seconds and gains about a hundredth of line rate.
constexpr std::size_t kPreviewShare = 8;

struct JobsArguments {
    Inputs inputs;
    JobFlags jobs;
    CounterInputs counters;
    std::string only_job;
    std::string engine = "weave";
    bool qos = false;
    std::string rank_order;
    unsigned ranks_per_server = 1;
    unsigned top = 10;
    bool progress = false;
};

std::vector<std::size_t> jobs_to_show(const RunningJobs& running, const std::string& only_job) {
    std::vector<std::size_t> shown = slowest_first(running.ring, running.all_to_all);
    if (only_job.empty()) return shown;
    std::erase_if(shown, [&](std::size_t job) { return running.jobs[job].name != only_job; });
    if (shown.empty())
        throw Error("no running job on this fabric is called \"{}\"; give one of the file's",
                    printable(only_job));
    return shown;
}

RankOrder rank_order_of(const JobsAnswer& answer, const Workload& workload, const Tables& tables) {
    if (tables.unseen.hides_routes())
        throw Error("{}, so no order can be judged; {}", hidden_route_words(tables.unseen),
                    kHiddenRoutesAdvice);
    if (answer.shown.size() != 1)
        throw Error("--rank-order is for one job; name it with --job, or use --hosts");
    return best_rank_order(*answer.account.fabric, tables, workload, answer.shown.front());
}

// Switches that route adaptively follow no tables of ours.
Tables assumed_tables(const Fabric& fabric, const Engine& engine, const Request& request,
                      const Inputs& inputs) {
    Tables tables = route(fabric, engine, request).tables;
    assume_adaptivity(inputs, fabric, tables);
    return tables;
}

// A line for each rank, which Slurm and Open MPI both read.
std::string host_file_text(const Job& job, unsigned ranks_per_server) {
    std::string text;
    for (const Server& server : job.servers) {
        for (unsigned rank = 0; rank < ranks_per_server; ++rank) text += printable(server.name) + '\n';
    }
    return text;
}

ExitCode run_jobs(const JobsArguments& arguments) {
    const Inputs& inputs = arguments.inputs;
    if (!arguments.jobs.name_any()) throw Error("no job is named; give --jobs-file or --hosts");
    if (arguments.rank_order == "-" && inputs.json)
        throw Error("only one of --rank-order and --json can use standard output; name a file for the order");
    const Engine engine = engine_named(arguments.engine);
    const Fabric fabric = load_fabric(inputs);
    const Workload workload = load_workload(arguments.jobs, fabric);
    const ProgressLine line(arguments.progress);
    Request request{.qos = arguments.qos, .progress = line.progress()};
    const bool has_tables = !inputs.tables.empty() || folder_holds(inputs.fabric, Content::Unicast);
    if (!has_tables && !inputs.partitions.empty()) throw Error("--partitions needs the tables; give TABLES");
    const Tables tables =
        has_tables ? load_tables(inputs, fabric) : assumed_tables(fabric, engine, request, inputs);
    Account account(fabric);
    if (has_tables) account.check(tables);
    add_counters(account, inputs, arguments.counters, has_tables ? &tables : nullptr, workload.jobs);
    account.run(workload, tables);
    const RunningJobs& running = account.running;

    JobsAnswer answer{account};
    if (!has_tables)
        answer.notes.push_back(
            fmt::format("no tables were given, so these are {}'s for uniform traffic", engine.name));
    answer.shown = jobs_to_show(running, arguments.only_job);
    if (!arguments.rank_order.empty()) {
        answer.rank_order = rank_order_of(answer, workload, tables);
        const std::string text = host_file_text(answer.rank_order->job, arguments.ranks_per_server);
        if (arguments.rank_order == "-") {
            line.clear();
            fmt::print("{}", text);
            return ExitCode::Fine;
        }
        write_file(arguments.rank_order, text);
    }
    try {
        request.workload = workload;
        request.budget.levelling_effort /= kPreviewShare;
        if (running.knows_routes) {
            const Tables fitted{.unicast = route(fabric, engine, request).tables.unicast,
                                .partitions = tables.partitions};
            answer.if_routed.emplace(fabric, fitted, workload);
        }
    } catch (const Refusal& refusal) {
        answer.notes.push_back(fmt::format("{} refuses: {}", engine.name, refusal.what()));
    }
    line.clear();
    if (inputs.json) {
        print_json(jobs_json(answer));
    } else {
        fmt::print("{}", jobs_text(answer, arguments.top));
    }
    const auto is_cut = [&](std::size_t job) { return running.all_to_all.jobs[job].is_cut; };
    return !running.knows_routes || std::ranges::any_of(answer.shown, is_cut) ? ExitCode::Finding
                                                                              : ExitCode::Fine;
}

}  // namespace

Action define_jobs(CLI::App& app) {
    constexpr unsigned kMostRanksPerServer = 1024;
    const auto arguments = std::make_shared<JobsArguments>();
    add_fabric_argument(app, arguments->inputs);
    add_tables_argument(app, arguments->inputs);
    add_job_flags(app, arguments->jobs);
    app.add_option("--job", arguments->only_job, "Only this job of the file, with all its causes")
        ->type_name("ID");
    add_counters_options(app, arguments->counters);
    add_partitions_option(app, arguments->inputs);
    app.add_option("--top", arguments->top, "How many jobs the text lists, the slowest first")
        ->check(CLI::PositiveNumber.description(""))
        ->type_name("N")
        ->capture_default_str();
    CLI::Option* order = sparing_inputs(
        app,
        app.add_option("--rank-order", arguments->rank_order,
                       "Write one job's host file, in an order that suits the tables; - is standard output")
            ->type_name("FILE"));
    app.add_option("--ranks-per-server", arguments->ranks_per_server, "Lines for each server in that file")
        ->check(CLI::Range(1U, kMostRanksPerServer).description(""))
        ->type_name("N")
        ->capture_default_str()
        ->needs(order);
    app.add_option("-e,--engine", arguments->engine, "The engine that would route for the jobs")
        ->type_name(fmt::format("{{{}}}", fmt::join(engine_names(), ",")))
        ->capture_default_str();
    app.add_flag("--qos", arguments->qos, "With `qos TRUE`");
    add_json_flag(app, arguments->inputs.json);
    add_progress_flag(app, arguments->progress);
    app.footer(
        "Without tables, it takes those that the engine makes for uniform traffic.\n"
        "Exits with 1 if some route of a job does not arrive, is barred or is not known.\n\n"
        "Examples:\n"
        "  squeue -h -t running -o '%i %N' | ibweave jobs today/ --jobs-file -\n"
        "  ibweave jobs today/ --hosts \"$SLURM_JOB_NODELIST\" --rank-order hosts.txt");
    return [arguments] { return run_jobs(*arguments); };
}

}  // namespace ibweave

#include "tools/cli/common/command.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "analysis/verify/judgement.h"
#include "base/counts.h"
#include "formats/pairs/pair_files.h"
#include "formats/text/line_reader.h"
#include "formats/text/output_file.h"
#include "tools/cli/common/file_arguments.h"
#include "tools/cli/common/inputs.h"
#include "tools/cli/common/job_flags.h"
#include "tools/cli/pairs/pairs_output.h"

namespace ibweave {
namespace {

struct PairsArguments {
    Inputs inputs;
    JobFlags among;
    std::vector<std::string> results;
    std::string output;
};

ExitCode write_test_plan(const PairsArguments& given, const pairs::TestableRoutes& routes) {
    const TestPlan plan = pairs::plan_tests(routes);
    if (plan.empty())
        throw Error("the tables join no two of these hosts; give two that have LIDs and may talk");
    const std::string text = test_plan_text(Names(routes.fabric()), plan);
    const bool to_file = !given.output.empty() && given.output != "-";
    if (to_file) write_file(given.output, text);
    if (given.inputs.json) {
        print_json(test_plan_json(routes, plan));
    } else if (to_file) {
        fmt::print("Wrote {}: {}", file_name(given.output), test_plan_summary(routes, plan));
    } else {
        fmt::print("{}", text);
        fmt::print(stderr, "{}", test_plan_summary(routes, plan));
    }
    return ExitCode::Fine;
}

void warn_of_misfits(const pairs::Grading& grading) {
    constexpr double kMostShare = 1.1;
    if (grading.without_route > 0)
        print_warnings(
            {fmt::format("the tables have no route for {} with a result; give those that were in force",
                         counted(grading.without_route, "pair"))});
    if (grading.usual_share > kMostShare)
        print_warnings({fmt::format(
            "good results are {:.1f} times their cables' rate, so they are only compared with each "
            "other; give Gbit/s of one direction",
            grading.usual_share)});
}

ExitCode judge_pair_results(const PairsArguments& given, const pairs::TestableRoutes& routes) {
    const Names names(routes.fabric());
    Warnings warnings;
    std::vector<PairResult> results = read_pair_results(given.results, names, warnings);
    print_warnings(warnings);
    const pairs::Diagnosis found = pairs::find_suspects(routes, std::move(results));
    warn_of_misfits(found.grading);
    const std::string retests = test_plan_text(names, found.retests);
    if (!given.output.empty() && given.output != "-") write_file(given.output, retests);
    if (given.inputs.json) {
        print_json(suspects_json(routes, found));
    } else if (given.output == "-") {
        fmt::print("{}", retests);
    } else {
        fmt::print("{}", suspects_text(routes, found));
        if (!found.retests.empty())
            fmt::print("\n{} would tell more. {} Then give --results both the old and the new ones.\n",
                       test_plan_words(found.retests),
                       given.output.empty() ? "Write them with -o, and run them."
                                            : "Run them from " + file_name(given.output) + ".");
    }
    return found.finds_anything() ? ExitCode::Finding : ExitCode::Fine;
}

ExitCode run_pairs(const PairsArguments& given) {
    if (given.output == "-" && given.inputs.json)
        throw Error("only one of -o and --json can use standard output; name a file for -o");
    const Fabric fabric = load_fabric(given.inputs);
    const Tables tables = load_tables(given.inputs, fabric);
    if (const std::string doubt = doubt_on_adaptivity(fabric, tables); !doubt.empty())
        print_notes({"not checked: " + doubt});
    const pairs::TestableRoutes routes(fabric, tables, hosts_of_jobs(given.among, fabric));
    return given.results.empty() ? write_test_plan(given, routes) : judge_pair_results(given, routes);
}

}  // namespace

Action define_pairs(CLI::App& app) {
    const auto given = std::make_shared<PairsArguments>();
    add_fabric_argument(app, given->inputs);
    add_tables_argument(app, given->inputs);
    // A command that lists the idle nodes may list none, which must not stand for all.
    app.add_option("--hosts", given->among.hosts, "Test only these servers, as in gpu[01-16]")
        ->type_name("HOSTLIST")
        ->check([](const std::string& list) {
            return list.empty() ? "the list is empty; name two servers or more" : "";
        });
    app.add_option("--results", given->results,
                   "Find the suspects in source,destination,gbps, or in a folder of perftest's output; may "
                   "be repeated")
        ->type_name("FILE")
        ->allow_extra_args(false);
    sparing_inputs(app, app.add_option("-o,--output", given->output,
                                       "Write the plan here; with --results, the tests that would tell more")
                            ->type_name("FILE"));
    add_partitions_option(app, given->inputs);
    add_json_flag(app, given->inputs.json);
    app.footer(
        "With --results, exits with 1 on a suspect, or on slow results that it cannot clear.\n\n"
        "Examples:\n"
        "  ibweave pairs today/ -o plan.csv\n"
        "  ibweave-run-pairs plan.csv results/\n"
        "  ibweave pairs today/ --results results/ -o next.csv");
    return [given] { return run_pairs(*given); };
}

}  // namespace ibweave

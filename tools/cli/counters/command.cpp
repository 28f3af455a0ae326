#include "tools/cli/common/command.h"

#include <nlohmann/json.hpp>

#include "findings/account.h"
#include "formats/text/line_reader.h"
#include "tools/cli/common/findings_output.h"
#include "tools/cli/common/inputs.h"
#include "tools/cli/common/job_flags.h"
#include "tools/cli/counters/counters_output.h"

namespace ibweave {
namespace {

struct CountersArguments {
    Inputs inputs;
    CounterInputs counters;
    JobFlags jobs;
};

// Those of a folder are a help, and no condition.
std::optional<Tables> tables_if_any(const Inputs& inputs, const Fabric& fabric) {
    if (!inputs.tables.empty()) return load_tables(inputs, fabric);
    try {
        if (folder_holds(inputs.fabric, Content::Unicast)) return load_tables(inputs, fabric);
    } catch (const Error& failure) {
        print_warnings({fmt::format("the tables are left out: {}", failure.what())});
    }
    return std::nullopt;
}

ExitCode run_counters(const CountersArguments& given) {
    const Fabric fabric = load_fabric(given.inputs);
    Sides sides(fabric);
    std::optional<SampledActivity> sampled = load_activity(given.inputs, given.counters, sides);
    if (!sampled)
        throw Error("{} holds no port counters; after it, {}", file_name(given.inputs.fabric),
                    kCounterSourcesAdvice);
    // Tables take far longer to read than counters.
    const bool needs_tables = !given.inputs.tables.empty() || may_have_roots(sampled->activity);
    const std::optional<Tables> tables = needs_tables ? tables_if_any(given.inputs, fabric) : std::nullopt;
    Account account(fabric);
    account.diagnose(std::move(sides), std::move(sampled->activity), tables ? &*tables : nullptr,
                     load_workload(given.jobs, fabric).jobs);
    const counters::Diagnosis& diagnosis = account.counters.value();
    if (given.inputs.json) {
        nlohmann::ordered_json json = diagnosis_json(diagnosis, sampled->sources);
        json["findings"] = findings_json(account.findings());
        print_json(json);
    } else {
        fmt::print("{}{}", diagnosis_text(diagnosis, sampled->sources),
                   also_found_text(account.findings(), {Topic::Counters}));
    }
    return diagnosis.has_findings() || diagnosis.tells_nothing() ? ExitCode::Finding : ExitCode::Fine;
}

}  // namespace

Action define_counters(CLI::App& app) {
    const auto given = std::make_shared<CountersArguments>();
    add_fabric_argument(app, given->inputs);
    app.add_option("SAMPLES", given->counters.samples,
                   "Counters, the earlier first, after any that FABRIC holds: a folder of ibdiagnet or dump, "
                   "output of "
                   "perfquery or ibqueryerrors, PerfMgr's dump, or Prometheus's text")
        ->expected(0, 2);
    add_interval_option(app, given->counters);
    app.add_option("--tables", given->inputs.tables,
                   "The routes, which tell trees and victims (default: those in FABRIC)")
        ->type_name("TABLES");
    add_adaptive_routing_option(app, given->inputs);
    app.add_option("--jobs-file", given->jobs.files.jobs,
                   "Name the jobs at each root: JOB HOSTLIST on each line, or squeue's output")
        ->type_name("FILE");
    add_json_flag(app, given->inputs.json);
    app.footer(
        "Exits with 1 when a cable is bad, a root of congestion is found, or neither could be judged.\n\n"
        "Examples:\n"
        "  ibweave counters /var/tmp/ibdiagnet2\n"
        "  ibweave counters first/ second/ --jobs-file jobs.txt\n"
        "  ibweave counters fabric.ibnd first.txt second.txt --interval 10");
    return [given] { return run_counters(*given); };
}

}  // namespace ibweave

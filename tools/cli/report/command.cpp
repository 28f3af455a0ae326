#include "tools/cli/common/command.h"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <list>
#include <nlohmann/json.hpp>

#include "base/counts.h"
#include "base/error.h"
#include "fabric/names.h"
#include "formats/folders/folder.h"
#include "formats/folders/tables_file.h"
#include "formats/text/line_reader.h"
#include "formats/text/output_file.h"
#include "report/export/dot.h"
#include "report/export/simgrid.h"
#include "report/export/slurm.h"
#include "report/page/page.h"
#include "report/summary.h"
#include "tools/cli/common/accounts.h"
#include "tools/cli/common/file_arguments.h"
#include "tools/cli/common/inputs.h"
#include "tools/cli/common/job_flags.h"
#include "tools/cli/report/report_json.h"

namespace ibweave {
namespace {

struct ReportArguments {
    Inputs inputs;
    std::string after;
    std::vector<std::string> expected;
    JobFlags jobs;
    CounterInputs counters;
    std::string page;
    std::string dot;
    bool dot_hosts = false;
    std::string slurm, slurm_blocks;
    std::string simgrid;
    std::string fdbs;

    std::size_t outputs_named(std::string_view path) const {
        return std::ranges::count(std::array{page, dot, slurm, slurm_blocks, simgrid, fdbs}, path);
    }
    bool names_an_output() const { return !(page + dot + slurm + slurm_blocks + simgrid + fdbs).empty(); }
};

std::string date_words(std::time_t time) {
    return fmt::format("{:%Y-%m-%d %H:%M} UTC", fmt::gmtime(time));
}

// "Tables: today/opensm-lfts.dump, saved 2025-03-01 09:30 UTC"
std::string origin_line(std::string_view title, const std::string& path, Content content) {
    std::vector<std::filesystem::path> files{path};
    if (folder_holds(path, content)) files = survey_folder(path)[content];
    std::string line =
        fmt::format("{}: {}", title, file_name(files.size() == 1 ? files.front().string() : path));
    struct stat status {};
    if (path != "-" && stat(files.front().c_str(), &status) == 0 && S_ISREG(status.st_mode))
        line += ", saved " + date_words(status.st_mtime);
    return line;
}

// One fabric with its tables, if it has any. It stays in place, as the survey points into it.
struct ReportSubject {
    ReportSubject(const Inputs& inputs, const CounterInputs& counters, const JobFlags& jobs)
        : fabric(load_fabric(inputs)),
          tables(!inputs.tables.empty() || folder_holds(inputs.fabric, Content::Unicast)
                     ? std::optional(load_tables(inputs, fabric))
                     : std::nullopt),
          survey(report::survey_fabric(file_name(inputs.fabric), fabric, tables ? &*tables : nullptr)) {
        if (!inputs.tables.empty() && inputs.tables != inputs.fabric)
            survey.source += " with " + file_name(inputs.tables);
        survey.origins.push_back(origin_line("Fabric", inputs.fabric, Content::Topology));
        if (tables) {
            survey.origins.push_back(origin_line(
                "Tables", inputs.tables.empty() ? inputs.fabric : inputs.tables, Content::Unicast));
        } else if (jobs.name_any() || !inputs.partitions.empty()) {
            throw Error("there are no tables for the jobs or the partitions to go with; give TABLES");
        }
        const Workload workload = jobs.name_any() ? load_workload(jobs, fabric) : Workload();
        const std::vector<std::string> samples =
            add_counters(survey, inputs, counters, tables ? &*tables : nullptr, workload.jobs);
        if (!samples.empty())
            survey.origins.push_back(fmt::format("Counters: {}", fmt::join(samples, " and ")));
        if (tables && jobs.name_any()) survey.run(workload, *tables);
    }
    ReportSubject(const ReportSubject&) = delete;
    ReportSubject& operator=(const ReportSubject&) = delete;

    void expect(const std::vector<std::string>& paths, const Inputs& inputs) {
        add_expectation(survey, paths, inputs);
        for (const std::string& path : paths)
            survey.origins.push_back(origin_line("Expected", path, Content::Topology));
    }

    DiffSide diff_side() const { return {fabric, *tables, *survey.verdict}; }

    Fabric fabric;
    std::optional<Tables> tables;
    report::Survey survey;
};

Inputs inputs_after(const ReportArguments& arguments) {
    Inputs inputs = arguments.inputs;
    inputs.tables = arguments.after;
    if (folder_holds(arguments.after, Content::Topology)) {
        inputs.fabric = arguments.after;
    } else if (inputs.fabric == "-") {
        throw Error(
            "FABRIC is read once for each set of tables, so it cannot be standard input; save it in a file");
    }
    return inputs;
}

// One subject, or two with their difference.
struct ReportSubjects {
    explicit ReportSubjects(const ReportArguments& arguments) {
        if (!arguments.jobs.name_any() && !arguments.jobs.files.traffic.empty())
            throw Error("--traffic-file has no effect without jobs; add --jobs-file or --hosts");
        all.emplace_back(arguments.inputs, arguments.counters,
                         arguments.after.empty() ? arguments.jobs : JobFlags());
        if (!arguments.after.empty()) {
            if (!all.front().tables) throw Error("there are no tables to compare --after with; give TABLES");
            all.emplace_back(inputs_after(arguments), CounterInputs{}, arguments.jobs);
            diff = diff_tables(all.front().diff_side(), all.back().diff_side());
            plan_change(all.front().diff_side(), all.back().diff_side(), *diff, all.back().survey);
        }
        all.back().expect(arguments.expected, arguments.inputs);
    }

    const report::Survey& first() const { return all.front().survey; }
    const report::Survey& latest() const { return all.back().survey; }

    std::list<ReportSubject> all;
    std::optional<TablesDiff> diff;
};

std::string page_of(const ReportSubjects& subjects) {
    const std::string now = date_words(std::time(nullptr));
    if (!subjects.diff) return report::report_page(subjects.latest(), now);
    return report::comparison_page(subjects.first(), subjects.latest(), *subjects.diff, now);
}

std::string slurm_text(const report::Survey& survey, const report::SlurmTopology& topology) {
    if (!topology.nameless.empty()) {
        print_warnings(
            {fmt::format("topology.conf leaves out {} whose description does not start with a host name, "
                         "first {}; name them with --node-name-map",
                         counted(topology.nameless.size(), "port"),
                         endpoint_name(*survey.fabric, topology.nameless.front()))});
    }
    return topology.text;
}

void print_report_summary(const ReportSubjects& subjects, const std::vector<std::string>& files, bool json) {
    if (json) {
        nlohmann::ordered_json result = survey_json(subjects.latest());
        if (subjects.diff) result["before"] = survey_json(subjects.first());
        result["files"] = files;
        return print_json(result);
    }
    if (subjects.diff) {
        std::vector<std::string> before = report::summary_lines(subjects.first());
        const std::vector<std::string> after = report::summary_lines(subjects.latest());
        // The doubt is about the fabric, so once is enough.
        const ReportSubject& latest = subjects.all.back();
        if (const std::string doubt = doubt_on_adaptivity(latest.fabric, *latest.tables); !doubt.empty())
            std::erase(before, unchecked_line(doubt));
        fmt::print(
            "Before:\n  {}\nAfter:\n  {}\nChange:\n  {}\n", fmt::join(before, "\n  "),
            fmt::join(after, "\n  "),
            fmt::join(report::change_lines(subjects.first(), subjects.latest(), *subjects.diff), "\n  "));
    } else {
        fmt::print("{}\n", fmt::join(report::summary_lines(subjects.latest()), "\n"));
    }
    for (const std::string& file : files) fmt::print("Wrote {}\n", file_name(file));
}

ExitCode run_report(ReportArguments arguments) {
    if (!arguments.names_an_output()) arguments.page = "report.html";
    const std::size_t to_stdout = arguments.outputs_named("-");
    if (to_stdout + arguments.inputs.json > 1)
        throw Error("only one of the outputs and --json can use standard output; name a file for the others");
    const ReportSubjects subjects(arguments);
    const report::Survey& latest = subjects.latest();
    const std::optional<Tables>& tables = subjects.all.back().tables;
    if (!(arguments.fdbs + arguments.simgrid).empty() && !tables)
        throw Error("there are no tables for {} to write; give TABLES",
                    arguments.fdbs.empty() ? "--simgrid" : "--fdbs");
    const Fabric& fabric = *latest.fabric;

    std::vector<std::string> files;
    const auto put = [&](const std::string& path, const std::string& text) {
        if (path == "-") return fmt::print("{}", text);
        write_file(files.emplace_back(path), text);
    };
    if (!arguments.page.empty()) put(arguments.page, page_of(subjects));
    if (!arguments.dot.empty()) put(arguments.dot, report::dot_graph(latest, arguments.dot_hosts));
    if (!arguments.slurm.empty())
        put(arguments.slurm, slurm_text(latest, report::slurm_topology(fabric, latest.inspection.shape)));
    if (!arguments.slurm_blocks.empty())
        put(arguments.slurm_blocks, slurm_text(latest, report::slurm_blocks(fabric)));
    if (!arguments.simgrid.empty()) {
        if (tables->has_choices())
            print_warnings({"SimGrid gets the static routes, although these switches route adaptively"});
        put(arguments.simgrid,
            report::simgrid_platform(fabric, *tables, hosts_of_jobs(arguments.jobs, fabric)));
    }
    if (!arguments.fdbs.empty()) {
        write_fdbs_file(arguments.fdbs == "-" ? "/dev/stdout" : files.emplace_back(arguments.fdbs), fabric,
                        tables->unicast);
    }
    if (to_stdout == 0) print_report_summary(subjects, files, arguments.inputs.json);
    return latest.passes() ? ExitCode::Fine : ExitCode::Finding;
}

}  // namespace

Action define_report(CLI::App& app) {
    const auto arguments = std::make_shared<ReportArguments>();
    add_fabric_argument(app, arguments->inputs);
    add_tables_argument(app, arguments->inputs);
    app.add_option("AFTER,--after", arguments->after,
                   "Tables to compare with the first; a folder of dumps brings its own topology")
        ->type_name("TABLES");
    add_expected_option(app, arguments->expected);
    add_job_flags(app, arguments->jobs);
    add_counters_options(app, arguments->counters);
    add_partitions_option(app, arguments->inputs);
    const auto add_output = [&](const char* name, std::string& path, const char* help) {
        return sparing_inputs(app, app.add_option(name, path, help)->type_name("FILE"));
    };
    add_output("-o,--output", arguments->page, "The HTML page; report.html if no output is named");
    CLI::Option* dot = add_output("--dot", arguments->dot, "The switches and cables for Graphviz");
    app.add_flag("--dot-hosts", arguments->dot_hosts, "With the hosts too")->needs(dot);
    add_output("--slurm", arguments->slurm, "Slurm's topology.conf, for topology/tree");
    add_output("--slurm-blocks", arguments->slurm_blocks,
               "The same for topology/block, which suits rail clusters");
    add_output("--simgrid", arguments->simgrid,
               "A SimGrid platform with these routes, for all hosts or those of the jobs");
    add_output("--fdbs", arguments->fdbs, "The forwarding tables as an opensm.fdbs, for ibdmchk");
    add_json_flag(app, arguments->inputs.json);
    app.footer(
        "Without tables, the report shows the cabling alone. A FILE of - is standard output.\n"
        "Exits with 1 when the tables, or those of AFTER, are unsafe, or an expected part is absent.\n\n"
        "Examples:\n"
        "  ibweave report today/ -o today.html\n"
        "  ibweave report today/ --after proposed/ -o change.html\n"
        "  ibweave report today/ --expected last-week/\n"
        "  ibweave report today/ --jobs-file jobs.txt\n"
        "  ibweave report fabric.ibnd --slurm topology.conf --dot fabric.dot");
    return [arguments] { return run_report(*arguments); };
}

}  // namespace ibweave

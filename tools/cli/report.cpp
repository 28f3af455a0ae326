#include <fmt/format.h>

#include <list>
#include <nlohmann/json.hpp>

#include "fabric/error.h"
#include "fabric/names.h"
#include "formats/folder.h"
#include "formats/line_reader.h"
#include "formats/output_file.h"
#include "report/dot.h"
#include "report/page.h"
#include "report/slurm.h"
#include "tools/cli/command.h"
#include "tools/cli/inputs.h"
#include "tools/cli/verdict_output.h"

namespace ibweave {
namespace {

struct ReportArguments {
    Inputs inputs;
    std::string after;
    std::string page;
    std::string dot;
    bool dot_hosts = false;
    std::string slurm;
};

bool folder_holds(const std::string& path, Content content) {
    return is_folder(path) && !survey_folder(path)[content].empty();
}

// One fabric with its tables, if it has any. It stays in place, as the survey points into it.
struct ReportSubject {
    explicit ReportSubject(const Inputs& inputs) : fabric(load_fabric(inputs)) {
        std::string source = file_name(inputs.fabric);
        if (!inputs.tables.empty() && inputs.tables != inputs.fabric)
            source += " with " + file_name(inputs.tables);
        if (!inputs.tables.empty() || folder_holds(inputs.fabric, Content::Unicast))
            tables = load_tables(inputs, fabric);
        survey = report::survey_fabric(source, fabric, tables ? &*tables : nullptr);
    }
    ReportSubject(const ReportSubject&) = delete;
    ReportSubject& operator=(const ReportSubject&) = delete;

    DiffSide diff_side() const { return {fabric, *tables, survey.routing->verdict}; }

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

std::string page_of(const std::list<ReportSubject>& subjects) {
    const ReportSubject& before = subjects.front();
    const ReportSubject& after = subjects.back();
    if (subjects.size() == 1) return report::report_page(before.survey);
    return report::comparison_page(before.survey, after.survey,
                                   diff_tables(before.diff_side(), after.diff_side()));
}

std::string slurm_text(const report::Survey& survey) {
    const report::SlurmTopology topology = report::slurm_topology(*survey.fabric, survey.shape);
    if (!topology.nameless.empty()) {
        print_warnings(
            {fmt::format("topology.conf leaves out {} whose description does not start with a host name, "
                         "first {}; name them "
                         "with --node-name-map",
                         counted(topology.nameless.size(), "port"),
                         endpoint_name(*survey.fabric, topology.nameless.front()))});
    }
    return topology.text;
}

nlohmann::ordered_json survey_json(const report::Survey& survey) {
    const Fabric& fabric = *survey.fabric;
    nlohmann::ordered_json json{
        {"topology", survey.shape.summary},
        {"hosts", fabric.hosts().size()},
        {"switches", fabric.switches().size()},
        {"verdict", survey.routing ? verdict_json(fabric, survey.routing->verdict, {}) : nullptr}};
    for (const char* list : {"missing_cables", "slow_cables", "unexpected_cables"}) json[list] = json.array();
    for (const MissingCable& gap : survey.shape.miscabling.missing) {
        json["missing_cables"].push_back({{"a", node_json(fabric.switch_node(gap.a))},
                                          {"b", node_json(fabric.switch_node(gap.b))},
                                          {"count", gap.count}});
    }
    for (const SlowCable& cable : survey.slow_cables) {
        json["slow_cables"]
            .emplace_back(channel_json(fabric, cable.channel))
            .update({{"rate", fabric.cable_of(cable.channel).rate.name()}, {"usual", cable.usual.name()}});
    }
    for (const ChannelId id : survey.shape.miscabling.surplus)
        json["unexpected_cables"].push_back(channel_json(fabric, id));
    return json;
}

void print_report_summary(const std::list<ReportSubject>& subjects, const std::vector<std::string>& files,
                          bool json) {
    if (json) {
        nlohmann::ordered_json result = survey_json(subjects.back().survey);
        if (subjects.size() > 1) result["before"] = survey_json(subjects.front().survey);
        result["files"] = files;
        return print_json(result);
    }
    for (const ReportSubject& subject : subjects) {
        const report::Survey& survey = subject.survey;
        fmt::print("{}: {}; {}; {} missing, {} slow\n", survey.source, survey.shape.summary,
                   survey.routing ? "" : "no tables", counted(survey.missing_cable_count(), "cable"),
                   survey.slow_cables.size());
    }
    for (const std::string& file : files) fmt::print("Wrote {}\n", file_name(file));
}

ExitCode run_report(ReportArguments arguments) {
    if (arguments.page.empty() && arguments.dot.empty() && arguments.slurm.empty())
        arguments.page = "report.html";
    const int to_stdout = (arguments.page == "-") + (arguments.dot == "-") + (arguments.slurm == "-");
    if (to_stdout + arguments.inputs.json > 1) {
        throw Error(
            "only one of -o, --dot, --slurm and --json can use standard output; name a file for the others");
    }
    std::list<ReportSubject> subjects;
    subjects.emplace_back(arguments.inputs);
    if (!arguments.after.empty()) {
        if (!subjects.front().tables) throw Error("there are no tables to compare --after with; give TABLES");
        subjects.emplace_back(inputs_after(arguments));
    }
    const report::Survey& latest = subjects.back().survey;

    std::vector<std::string> files;
    const auto put = [&](const std::string& path, const std::string& text) {
        if (path == "-") return fmt::print("{}", text);
        write_file(files.emplace_back(path), text);
    };
    if (!arguments.page.empty()) put(arguments.page, page_of(subjects));
    if (!arguments.dot.empty()) put(arguments.dot, report::dot_graph(latest, arguments.dot_hosts));
    if (!arguments.slurm.empty()) put(arguments.slurm, slurm_text(latest));
    if (to_stdout == 0) print_report_summary(subjects, files, arguments.inputs.json);
    return !latest.routing || latest.routing->verdict.safe() ? ExitCode::Fine : ExitCode::Finding;
}

}  // namespace

Action define_report(CLI::App& app) {
    const auto arguments = std::make_shared<ReportArguments>();
    add_fabric_argument(app, arguments->inputs);
    add_tables_argument(app, arguments->inputs);
    app.add_option("AFTER,--after", arguments->after,
                   "Tables to compare with the first; a folder of dumps brings its own topology")
        ->type_name("TABLES");
    app.add_option("-o,--output", arguments->page, "The HTML page; report.html if no output is named")
        ->type_name("FILE");
    CLI::Option* dot =
        app.add_option("--dot", arguments->dot, "The switches and cables for Graphviz")->type_name("FILE");
    app.add_flag("--dot-hosts", arguments->dot_hosts, "With the hosts too")->needs(dot);
    app.add_option("--slurm", arguments->slurm, "Slurm's topology.conf")->type_name("FILE");
    add_json_flag(app, arguments->inputs.json);
    app.footer(
        "Without tables, the report shows the cabling alone. A FILE of - is standard output.\n"
        "Exits with 1 when the tables, or those of AFTER, are unsafe.\n\n"
        "Examples:\n"
        "  ibweave report today/ -o today.html\n"
        "  ibweave report today/ --after proposed/ -o change.html\n"
        "  ibweave report fabric.ibnd --slurm topology.conf --dot fabric.dot");
    return [arguments] { return run_report(*arguments); };
}

}  // namespace ibweave

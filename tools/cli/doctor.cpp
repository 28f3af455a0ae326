#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "engines/registry.h"
#include "fabric/ids.h"
#include "frontend/engine_file.h"
#include "frontend/options.h"
#include "live/check_fabric.h"
#include "live/checkup.h"
#include "tools/cli/common/command.h"
#include "tools/cli/common/inputs.h"
#include "tools/cli/common/live_flags.h"

namespace ibweave {
namespace {

constexpr const char* kHealthNames[]{"ok", "warning", "problem"};

struct DoctorArguments {
    std::string config = usual_opensm_conf();
    std::string plugin;
    std::string opensm = IBWEAVE_OPENSM_PROGRAM;
    std::string fabric;
    bool no_fabric = false;
    LiveFlags live;
    bool json = false;
};

void print_findings(const CheckResults& findings, std::size_t problems) {
    for (const CheckResult& finding : findings) {
        fmt::print("{:<8} {:<20} {}\n", kHealthNames[raw(finding.health)], finding.check, finding.message);
        if (!finding.remedy.empty()) fmt::print("{:<29} To repair: {}\n", "", finding.remedy);
    }
    fmt::print("\n{} problem{} found.\n", problems == 0 ? "No" : std::to_string(problems),
               problems == 1 ? "" : "s");
}

void print_findings_json(const CheckResults& findings, std::size_t problems) {
    auto checks = nlohmann::ordered_json::array();
    for (const CheckResult& finding : findings) {
        checks.push_back({{"check", finding.check},
                          {"status", kHealthNames[raw(finding.health)]},
                          {"message", finding.message},
                          {"remedy", finding.remedy}});
    }
    print_json(nlohmann::ordered_json{{"problems", problems}, {"checks", checks}});
}

OptionsReading read_options_as_plugin(const std::string& text) {
    OptionsReading reading;
    const Options options = parse_plugin_options(text, reading.complaints);
    if (options.routing.lanes) reading.spreads_paths = *options.routing.lanes != PathSlScheme::None;
    reading.guards = options.guards;
    reading.paths = {{"--drain-file", options.drain_file},
                     {"--jobs-file", options.workload_files.jobs},
                     {"--traffic-file", options.workload_files.traffic},
                     {"--status-file", options.status_file, true},
                     {"--metrics-file", options.metrics_file, true},
                     {"--socket", options.socket, true}};
    try {
        if (const std::optional<Engine> outside = load_engine(options.engine_file))
            reading.outside_engine = outside->name;
    } catch (const Error& failure) {
        reading.complaints.emplace_back(failure.what());
    }
    return reading;
}

CheckResults look_at_fabric(const DoctorArguments& given) {
    if (given.no_fabric) return {};
    if (!given.fabric.empty()) {
        Warnings warnings;
        const FabricFacts facts = facts_of_capture(given.fabric, warnings);
        print_warnings(warnings);
        return check_fabric(facts, given.config);
    }
    try {
        return check_fabric(facts_of_subnet(given.live.options()), given.config);
    } catch (const Error& failure) {
        return {{"fabric", Health::Warning,
                 fmt::format("is not checked for NDR, adaptive routing, virtual ports or VLs: {}",
                             failure.what()),
                 "run this as root on a host of the fabric, or give a capture with --fabric"}};
    }
}

ExitCode run_doctor(const DoctorArguments& given) {
    const std::vector<std::string_view> ours = engine_names();
    CheckResults findings = check_installation(given.opensm, given.plugin);
    for (const CheckResults& more : {check_opensm_conf(given.config, {ours, read_options_as_plugin}),
                                     check_adapters(), look_at_fabric(given)}) {
        findings.insert(findings.end(), more.begin(), more.end());
    }
    const std::size_t problems =
        std::count_if(findings.begin(), findings.end(),
                      [](const CheckResult& finding) { return finding.health == Health::Problem; });
    (given.json ? print_findings_json : print_findings)(findings, problems);
    return problems == 0 ? ExitCode::Fine : ExitCode::Finding;
}

}  // namespace

Action define_doctor(CLI::App& arguments) {
    const auto given = std::make_shared<DoctorArguments>();
    arguments.add_option("-F,--config", given->config, "The opensm.conf to check")
        ->type_name("FILE")
        ->capture_default_str();
    arguments
        .add_option("--plugin", given->plugin,
                    "A libibweave.so to check in place of the one that opensm finds")
        ->type_name("FILE");
    arguments.add_option("--opensm", given->opensm, "The subnet manager's program")
        ->type_name("FILE")
        ->capture_default_str();
    CLI::Option* capture =
        arguments
            .add_option("--fabric", given->fabric,
                        "A capture to check in place of the running fabric, at best ibdiagnet's folder")
            ->type_name("FABRIC");
    arguments.add_flag("--no-fabric", given->no_fabric, "Check this host alone")->excludes(capture);
    add_live_flags(arguments, given->live);
    add_json_flag(arguments, given->json);
    arguments.footer(
        "Changes nothing and starts no subnet manager. Exits with 1 on a problem; warnings do not count.\n\n"
        "Example:\n  ibweave doctor --config new-opensm.conf");
    return [given] { return run_doctor(*given); };
}

}  // namespace ibweave

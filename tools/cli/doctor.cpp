#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "engines/registry.h"
#include "fabric/ids.h"
#include "frontend/engine_file.h"
#include "frontend/options.h"
#include "live/checkup.h"
#include "tools/cli/common/command.h"
#include "tools/cli/common/inputs.h"

namespace ibweave {
namespace {

constexpr const char* kHealthNames[]{"ok", "warning", "problem"};

struct DoctorArguments {
    std::string config = usual_opensm_conf();
    std::string plugin;
    std::string opensm = IBWEAVE_OPENSM_PROGRAM;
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
    try {
        if (const std::optional<Engine> outside = load_engine(options.engine_file))
            reading.outside_engine = outside->name;
    } catch (const Error& failure) {
        reading.complaints.emplace_back(failure.what());
    }
    return reading;
}

ExitCode run_doctor(const DoctorArguments& given) {
    const std::vector<std::string_view> ours = engine_names();
    CheckResults findings = check_installation(given.opensm, given.plugin);
    for (const CheckResults& more :
         {check_opensm_conf(given.config, {ours, read_options_as_plugin}), check_adapters()}) {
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
    add_json_flag(arguments, given->json);
    arguments.footer(
        "Changes nothing and starts no subnet manager. Exits with 1 on a problem; warnings do not count.\n\n"
        "Example:\n  ibweave doctor --config new-opensm.conf");
    return [given] { return run_doctor(*given); };
}

}  // namespace ibweave

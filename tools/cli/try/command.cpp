#include "tools/cli/common/command.h"

#include <fmt/format.h>
#include <unistd.h>

#include <memory>
#include <set>
#include <span>

#include "analysis/diff/diff.h"
#include "base/error.h"
#include "base/interrupt_guard.h"
#include "fabric/names.h"
#include "formats/folders/tables_file.h"
#include "formats/lists/part_list.h"
#include "frontend/number_checks.h"
#include "frontend/options.h"
#include "testbed/trial.h"
#include "tools/cli/common/file_arguments.h"
#include "tools/cli/common/inputs.h"
#include "tools/cli/common/verdict_output.h"
#include "tools/cli/try/try_result.h"
#include "tools/cli/try/try_settings.h"

namespace ibweave {
namespace {

constexpr const char* kKeptLogName = "opensm.log";
constexpr double kShortestTimeout = 1e-9, kLongestTimeout = 1e9;  // seconds, within the range of the clock

struct TryArguments {
    Inputs inputs;
    std::vector<std::string> engines{"weave", "minhop", "updn", "ftree", "sssp"};
    TryOptions options;
    std::string failing_part;
    std::string output;
};

Part first_uplink(const Fabric& fabric) {
    for (const Channel& channel : fabric.channels()) {
        if (channel.joins_switches() && channel.to != channel.from &&
            fabric.switches()[channel.from].host_count > 0) {
            return {channel.from, channel.port};
        }
    }
    throw Error("no cable joins a switch with hosts to another switch; name a part after --fail");
}

class Contest {
public:
    Contest(const TryArguments& arguments, const TrySettings& settings, const Fabric& fabric)
        : arguments_(arguments),
          settings_(settings),
          fabric_(fabric),
          partitions_(load_partitions({.fabric = "", .partitions = settings.partitions_file()}, fabric)),
          comparison_{fabric.hosts().size(), fabric.switches().size(), slow_cable_words(fabric)} {
        if (!arguments.failing_part.empty()) choose_failure(arguments.failing_part);
    }

    void run(const std::string& engine) {
        if (isatty(STDERR_FILENO) != 0) fmt::print(stderr, "trying {}...\n", engine);
        OpensmSettings settings = settings_.for_engine(engine);
        // ibsim cannot fail several parts at one moment, so there is no time to heal for those.
        settings.sweeps_on_traps = failing_parts_.size() == 1;
        Trial trial(fabric_.plan(), settings);
        EngineResult& result = comparison_.results.emplace_back(EngineResult{engine});
        const std::optional<RecordedSweep> first = attempt(
            trial, [&] { return trial.first_sweep(); }, result.first);
        pass_on_complaints(trial.sm());
        if (!first) return;
        note_unreached_nodes(first->fabric);
        if (!arguments_.output.empty()) keep(engine, *first, trial.sm());
        if (failing_parts_.empty()) return;

        if (const auto second = attempt(
                trial, [&] { return fail(trial); }, result.after_failure.emplace())) {
            if (settings.sweeps_on_traps) result.healing = time_to_heal(*first, *second, trial.failed_at());
            const DiffSide before{first->fabric, first->tables, result.first.score->assessment.verdict};
            const DiffSide after{second->fabric, second->tables,
                                 result.after_failure->score->assessment.verdict};
            result.changed_entries = diff_tables(before, after).changed.host_entries;
            if (const std::size_t cut_off = first->fabric.hosts().size() - second->fabric.hosts().size()) {
                warn_once(fmt::format(
                    "the failure cuts off {} of the hosts; the figures after it are for the rest", cut_off));
            }
        }
    }

    const Comparison& comparison() const { return comparison_; }

private:
    void choose_failure(const std::string& text) {
        std::vector<std::string> names;
        failing_parts_ = text == "uplink" ? std::vector{first_uplink(fabric_)} : find_parts(fabric_, text);
        names.reserve(failing_parts_.size());
        for (const Part& part : failing_parts_) {
            names.push_back(part.port ? port_name(fabric_, fabric_.channel_id(part.at, *part.port))
                                      : switch_name(fabric_, part.at));
        }
        comparison_.failed_part = fmt::to_string(fmt::join(names, ", "));
    }

    std::optional<RecordedSweep> fail(Trial& trial) const {
        if (failing_parts_.size() == 1)
            return trial.fail(fabric_.switches()[failing_parts_.front().at].guid,
                              failing_parts_.front().port);
        std::set<CableId> cables;
        for (const Part& part : failing_parts_) {
            for (const Channel& channel : fabric_.ports(part.at)) {
                if (part.has_cable_at(channel)) cables.insert(channel.cable);
            }
        }
        for (const CableId cable : cables) trial.unplug(cable);
        return trial.resweep();
    }

    // An engine that hangs or crashes opensm is a result too; the others still get their turn.
    std::optional<RecordedSweep> attempt(Trial& trial,
                                         const std::function<std::optional<RecordedSweep>()>& sweep,
                                         Attempt& outcome) const {
        try {
            std::optional<RecordedSweep> recorded = sweep();
            outcome = recorded ? Attempt{score_sweep(*recorded, partitions_)}
                               : Attempt{.refused = true, .reason = trial.refusal()};
            return recorded;
        } catch (const Error& error) {
            outcome.reason = error.what();
            return std::nullopt;
        }
    }

    // opensm carries on after a bad setting, and the table would pass for that of the setting meant.
    void pass_on_complaints(Opensm& sm) {
        Warnings complaints;
        settings_.review(sm.process().output() + sm.log(), complaints);
        for (const std::string& complaint : complaints) warn_once(complaint);
    }

    void note_unreached_nodes(const Fabric& found) {
        comparison_.hosts = found.hosts().size();
        comparison_.switches = found.switches().size();
        if (const std::size_t missed = fabric_.plan().nodes.size() - found.plan().nodes.size(); missed > 0) {
            warn_once(
                fmt::format("{} nodes have no path to the subnet manager's host, and are left out", missed));
        }
    }

    void warn_once(const std::string& warning) {
        if (warned_.insert(warning).second) print_warnings({warning});
    }

    void keep(const std::string& engine, const RecordedSweep& sweep, Opensm& sm) const {
        write_tables(std::filesystem::path(arguments_.output) / engine, sweep.fabric, sweep.tables,
                     {{kKeptLogName, sm.log()}});
    }

    const TryArguments& arguments_;
    const TrySettings& settings_;
    const Fabric& fabric_;
    PortPartitions partitions_;
    Comparison comparison_;
    std::vector<Part> failing_parts_;
    std::set<std::string> warned_;
};

Comparison try_engines(const TryArguments& arguments, const Fabric& fabric) {
    const InterruptGuard guard;
    const TrySettings settings(arguments.options, fabric);
    // A mistake in the last name should not cost the time of the others.
    for (const std::string& engine : arguments.engines) settings.for_engine(engine);
    if (!arguments.output.empty()) std::filesystem::create_directories(arguments.output);
    print_warnings(settings.warnings());
    Contest contest(arguments, settings, fabric);
    for (const std::string& engine : arguments.engines) contest.run(engine);
    return contest.comparison();
}

std::vector<std::filesystem::path> kept_files(const std::filesystem::path& folder,
                                              const std::vector<std::string>& engines) {
    std::vector<std::filesystem::path> files;
    for (const std::string& engine : engines) {
        std::ranges::copy(dump_files_in(folder / engine), std::back_inserter(files));
        files.push_back(folder / engine / kKeptLogName);
    }
    return files;
}

// Those of `route`, checked as there, and then passed on in words.
void add_plugin_flags(CLI::App& app, PluginFlags& flags) {
    const std::size_t earlier = app.get_options().size();
    const auto checked = std::make_shared<Options>();
    add_route_options(app, *checked);
    const std::vector<CLI::Option*> all = app.get_options([](CLI::Option*) { return true; });
    for (CLI::Option* option : std::span(all).subspan(earlier)) {
        option->group("Options of our engines")
            ->each([&flags, checked, name = option->get_name()](const std::string& value) {
                flags[name] = value;
            });
    }
}

ExitCode run_try(const TryArguments& arguments) {
    const Comparison comparison = try_engines(arguments, load_fabric(arguments.inputs));
    arguments.inputs.json ? print_comparison_json(comparison) : print_comparison(comparison);
    const auto fine = [](const Attempt& attempt) {
        return attempt.score && attempt.score->judgement.passes();
    };
    for (const EngineResult& result : comparison.results) {
        if (!fine(result.first) || (result.after_failure && !fine(*result.after_failure)))
            return ExitCode::Finding;
    }
    return ExitCode::Fine;
}

}  // namespace

Action define_try(CLI::App& app) {
    auto arguments = std::make_shared<TryArguments>();
    TryOptions& options = arguments->options;
    add_fabric_argument(app, arguments->inputs);
    app.add_option("-e,--engine,--engines", arguments->engines, "Ours or OpenSM's own, separated by commas")
        ->type_name(fmt::format("{{{}}}", fmt::join(triable_engines(), ",")))
        ->delimiter(',')
        ->allow_extra_args(false)
        ->capture_default_str();
    app.add_option("-F,--config", options.conf_file, "An opensm.conf whose settings every engine gets")
        ->type_name("FILE");
    app.add_option("--option", options.conf_lines,
                   "A line of opensm.conf, which wins over --config; may be repeated")
        ->type_name("LINE")
        ->allow_extra_args(false);
    app.add_option("--plugin-options", options.plugin_options, "The event_plugin_options of our engines")
        ->type_name("FLAGS");
    app.add_option("--plugin", options.plugin, "The libibweave.so to load, if not the one beside this tool")
        ->check(CLI::ExistingFile);
    app.add_option("--fail,--without", arguments->failing_part,
                   "Then fail SWITCH, SWITCH:PORT or `uplink` (the first leaf's first), and time the healing")
        ->type_name("PART");
    sparing_inputs(
        app,
        app.add_option("-o,--output", arguments->output, "Keep each engine's tables and log in DIR/ENGINE")
            ->type_name("DIR"),
        [&engines = arguments->engines](const auto& folder) { return kept_files(folder, engines); });
    app.add_option("--timeout", options.timeout, "Seconds to allow for each sweep")
        ->check(real_number(kShortestTimeout, kLongestTimeout))
        ->capture_default_str();
    add_plugin_flags(app, options.plugin_flags);
    add_conf_flags(app, options.conf);
    add_json_flag(app, arguments->inputs.json);
    app.footer(
        "Each engine runs in the installed opensm, on a private ibsim. No adapter is touched, and root\n"
        "is not needed. The exit code is 1 when any engine refuses, loses a pair or can deadlock.\n"
        "dfsssp, lash and torus-2QoS always get --qos.\n\n"
        "Examples:\n"
        "  ibweave try cluster.ibnd -e weave,ftree,minhop\n"
        "  ibweave try cluster.ibnd -e weave,updn --root-guid-file roots.txt --fail uplink");
    return [arguments] { return run_try(*arguments); };
}

}  // namespace ibweave

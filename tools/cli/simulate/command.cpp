#include "tools/cli/common/command.h"

#include <fmt/format.h>
#include <unistd.h>

#include <mutex>
#include <nlohmann/json.hpp>
#include <numeric>

#include "analysis/verify/group_check.h"
#include "analysis/verify/judgement.h"
#include "analysis/verify/verify.h"
#include "base/parallel.h"
#include "formats/text/output_file.h"
#include "frontend/rule_of_tables.h"
#include "routing/trees/legal_groups.h"
#include "tools/cli/simulate/chosen_traffic.h"
#include "tools/cli/simulate/schedule_output.h"
#include "tools/cli/simulate/sweep_output.h"
#include "tools/cli/simulate/timeline_output.h"

namespace ibweave {
namespace {

// One line on a terminal; elsewhere a line for each tenth.
class SweepProgress {
public:
    explicit SweepProgress(std::size_t runs) : done_(runs) {}

    void note(std::size_t run, double done) {
        const std::lock_guard lock(mutex_);
        done_[run] = done;
        const int percent = 100 * std::accumulate(done_.begin(), done_.end(), 0.0) / done_.size();
        if (percent / step_ == shown_ / step_) return;
        shown_ = percent;
        if (on_terminal_ && percent == 100) return fmt::print(stderr, "\r\033[K");
        fmt::print(stderr, "simulating: {}%{}", percent, on_terminal_ ? '\r' : '\n');
    }

private:
    std::mutex mutex_;
    std::vector<double> done_;
    bool on_terminal_ = isatty(STDERR_FILENO) != 0;
    int step_ = on_terminal_ ? 1 : 10;
    int shown_ = 0;
};

// Opened first, so that a bad path does not cost a whole run.
class OptionalFile {
public:
    explicit OptionalFile(const std::string& path) {
        if (!path.empty()) file_.emplace(path);
    }

    void write(const std::function<std::string()>& text) {
        if (!file_) return;
        file_->write(text());
        file_->commit();
    }

private:
    std::optional<OutputFile> file_;
};

class Simulation {
public:
    explicit Simulation(const SimulateArguments& arguments) : arguments_(arguments) {}

    ExitCode sweep_loads() {
        const sim::Traffic traffic = chosen_traffic(arguments_, fabric_);
        judge_tables();
        LoadSweep sweep{setting_, traffic, traffic_name(arguments_, traffic), !arguments_.flows.empty()};
        sweep.runs.resize(arguments_.loads.size());
        sweep.actions.resize(arguments_.control.is_on ? sweep.runs.size() : 0);
        run_each(sweep.runs.size(), [&](std::size_t run, const sim::SimProgress& progress) {
            sim::SimOptions options = setting_.options;
            options.load = arguments_.loads[run];
            if (!arguments_.control.is_on) {
                sweep.runs[run] = sim::simulate(fabric_, tables_, traffic, options, progress);
                return;
            }
            ClosedLoop loop(rule_.fabric, tables_, rule_.rule, arguments_.control, arguments_.poll,
                            options.congestion_control == "ib");
            sweep.runs[run] = sim::simulate(fabric_, loop.tables(), traffic, options, progress, &loop);
            sweep.actions[run] = loop.actions();
        });
        plot_.write([&] { return sweep_svg(sweep); });
        return report(sweep, sweep_text, sweep_json, sweep.named_runs());
    }

    ExitCode sweep_sizes() {
        const sim::Collective& collective = sim::collective_named(arguments_.collective);
        SizeSweep sweep{setting_, collective.name, sim::kRdmaHosts.with(arguments_.loggp),
                        chosen_jobs(arguments_, fabric_)};
        judge_tables();
        sweep.runs.resize(arguments_.sizes.size());
        // The largest goes first: it takes longest, and it is the one that a limit would refuse.
        run_each(sweep.runs.size(), [&](std::size_t from_end, const sim::SimProgress& progress) {
            SizeRun& run = sweep.runs.rbegin()[from_end];
            run.bytes = arguments_.sizes.rbegin()[from_end];
            sim::JobCollectives schedule(sweep.jobs, collective, run.bytes);
            run.result = sim::simulate(fabric_, tables_, schedule, schedule.places(), sweep.hosts,
                                       setting_.options, progress);
            run.times = schedule.times(run.result.ranks);
        });
        plot_.write([&] { return sizes_svg(sweep); });
        return report(sweep, sizes_text, sizes_json, sweep.named_runs());
    }

    ExitCode run_goal() {
        const sim::Goal goal = sim::read_goal(arguments_.goal);
        const sim::RankPlaces places = chosen_places(arguments_, fabric_, goal.rank_count);
        judge_tables();
        sim::GoalSchedule schedule(goal);
        GoalRun run{setting_, goal, sim::kLogGopSimDefaults.with(arguments_.loggp), {}, {}};
        run_each(1, [&](std::size_t, const sim::SimProgress& progress) {
            run.result =
                sim::simulate(fabric_, tables_, schedule, places, run.hosts, setting_.options, progress);
        });
        run.stuck = schedule.stuck_steps();
        const ExitCode code = report(run, goal_text, goal_json, {run.named_run()});
        return run.stuck.empty() ? code : ExitCode::Finding;
    }

private:
    // After the traffic has been read, since a bad file should not wait for this.
    void judge_tables() {
        if (const std::string doubt = doubt_on_adaptivity(fabric_, tables_);
            !doubt.empty() && !arguments_.adaptive)
            print_notes({"not checked: " + doubt});
        if (tables_.has_choices() && arguments_.control.is_on)
            throw Error("--control is for static routes, and these tables route adaptively; leave it out");
        setting_.has_own_groups = tables_.adaptive && !tables_.unseen.hides_routes();
        const bool assumes_groups = arguments_.adaptive && !setting_.has_own_groups;
        if (assumes_groups || arguments_.control.is_on) {
            Warnings warnings;
            const Inputs& inputs = arguments_.inputs;
            rule_ = rule_of_tables(fabric_, tables_, inputs.tables.empty() ? inputs.fabric : inputs.tables,
                                   warnings);
            if (!rule_.was_stored && arguments_.control.allows[raw(control::Remedy::Reroute)])
                throw Error(
                    "--control reroute needs the turn rule of the tables; give a folder of `ibweave route`");
            print_warnings(warnings);
        }
        if (assumes_groups) {
            groups_ = legal_groups(SwitchGraph::usable(rule_.fabric), rule_.rule, tables_.unicast);
            setting_.options.adaptive = &groups_;
            setting_.credit_loop = credit_loop_over_groups(fabric_, tables_.sl2vl, groups_);
        }
        setting_.options = sim::following_groups(tables_, setting_.options);
        if (setting_.credit_loop.empty())
            setting_.credit_loop = verify(fabric_, tables_, arguments_.threads).hosts.credit_loop;
    }

    void run_each(std::size_t count,
                  const std::function<void(std::size_t, const sim::SimProgress&)>& work) const {
        SweepProgress progress(count);
        parallel_for(count, arguments_.threads, [&](std::size_t run, unsigned) {
            work(run, [&](double done) {
                if (arguments_.progress) progress.note(run, done);
            });
        });
    }

    template <class Result>
    ExitCode report(const Result& result, std::string (*text)(const Result&),
                    nlohmann::ordered_json (*json)(const Result&), const std::vector<NamedRun>& runs) {
        const bool lists_flows = !arguments_.flows.empty();
        timeline_.write([&] { return timeline_csv(runs, lists_flows); });
        timeline_plot_.write([&] { return timeline_svg(runs.back(), lists_flows); });
        if (arguments_.inputs.json) {
            print_json(json(result));
        } else {
            fmt::print("{}", text(result));
        }
        return std::ranges::all_of(runs, [](const NamedRun& run) { return run.result->sound(); })
                   ? ExitCode::Fine
                   : ExitCode::Finding;
    }

    const SimulateArguments& arguments_;
    const Fabric fabric_ = load_fabric(arguments_.inputs);
    const Tables tables_ = load_tables(arguments_.inputs, fabric_);
    OptionalFile plot_{arguments_.plot}, timeline_{arguments_.timeline},
        timeline_plot_{arguments_.timeline_plot};
    RuleOfTables rule_{};
    PortGroups groups_;
    SimSetting setting_{fabric_, arguments_.options, {}};
};

}  // namespace

Action define_simulate(CLI::App& app) {
    const auto arguments = std::make_shared<SimulateArguments>();
    add_simulate_flags(app, *arguments);
    app.footer(
        "Exits with 1 on a deadlock, a lost packet or a schedule that cannot finish.\n\n"
        "Examples:\n"
        "  ibweave simulate tables/ --sweep --plot uniform.svg\n"
        "  ibweave simulate tables/ --traffic hotspot --hot-hosts 4 --cc ib\n"
        "  ibweave simulate tables/ --collective allreduce --jobs-file jobs");
    return [arguments, &app] {
        settle_simulate_arguments(*arguments, app);
        Simulation simulation(*arguments);
        if (!arguments->goal.empty()) return simulation.run_goal();
        return arguments->collective.empty() ? simulation.sweep_loads() : simulation.sweep_sizes();
    };
}

}  // namespace ibweave

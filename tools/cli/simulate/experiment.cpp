#include "tools/cli/simulate/experiment.h"

#include "tools/cli/common/json_parts.h"
#include "tools/cli/simulate/chosen_traffic.h"
#include "tools/cli/simulate/schedule_output.h"
#include "tools/cli/simulate/sweep_output.h"
#include "tools/cli/simulate/timeline_output.h"

namespace ibweave {
namespace {

class LoadExperiment final : public Experiment {
public:
    LoadExperiment(const SimulateArguments& arguments, const Variant& variant, const SimSubject& subject,
                   TrafficFiles& files)
        : Experiment(arguments, variant, subject),
          traffic_(chosen_traffic(arguments_, setting_.fabric, files)),
          sweep_{setting_, traffic_, traffic_name(arguments_, traffic_), !arguments.flows.empty()} {
        sweep_.runs.resize(arguments.loads.size());
        sweep_.actions.resize(arguments.control.is_on ? sweep_.runs.size() : 0);
    }

    std::size_t run_count() const override { return sweep_.runs.size(); }
    void run(std::size_t number, const sim::SimProgress& progress) override {
        sim::SimOptions options = setting_.options;
        options.load = arguments_.loads[number];
        if (!arguments_.control.is_on) {
            sweep_.runs[number] =
                sim::simulate(setting_.fabric, subject_.tables, traffic_, options, progress);
            return;
        }
        const RuleOfTables& rule = subject_.rule.value();
        ClosedLoop loop(rule.fabric, subject_.tables, rule.rule, arguments_.control, arguments_.poll,
                        options.congestion_control == "ib");
        sweep_.runs[number] =
            sim::simulate(setting_.fabric, loop.tables(), traffic_, options, progress, &loop);
        sweep_.actions[number] = loop.actions();
    }

    std::vector<NamedRun> named_runs() const override { return sweep_.named_runs(); }
    std::string text() const override { return sweep_text(sweep_); }
    Json json() const override { return sweep_json(sweep_); }
    std::string svg() const override { return sweep_svg(sweep_); }

    // The hot senders wait so long that their latency would hide the victims'.
    Json figures(std::size_t number) const override {
        const sim::SimResult& run = sweep_.runs[number];
        const sim::Delivery& timed = has_victims() ? run.victims : run.all;
        return {{"load", run.load},
                {"throughput", run.all.throughput},
                {"victims_throughput", has_victims() ? Json(run.victims.throughput) : Json()},
                {"hot_throughput", has_victims() ? Json(run.hot.throughput) : Json()},
                {"slowest", run.all.slowest},
                {"gbps", run.all.gbps},
                {"fairness", run.all.fairness},
                {"latency_p50_us", timed.gbps > 0 ? Json(timed.latency.p50) : Json()},
                {"latency_p99_us", timed.gbps > 0 ? Json(timed.latency.p99) : Json()}};
    }
    Yardstick yardstick() const override {
        const Yardstick::Figure all{"throughput", "throughput, % of line rate", 100},
            victims{"victims_throughput", "victims' throughput, % of line rate", 100};
        return {sweep_.traffic_name,
                {"load", "offered load, %", 100},
                {has_victims() ? victims : all, {"latency_p99_us", "p99 latency, microseconds"}}};
    }

private:
    bool has_victims() const {
        return sweep_.runs.front().hot.senders > 0 && sweep_.runs.front().victims.senders > 0;
    }

    sim::Traffic traffic_;
    LoadSweep sweep_;
};

class SizeExperiment final : public Experiment {
public:
    SizeExperiment(const SimulateArguments& arguments, const Variant& variant, const SimSubject& subject,
                   TrafficFiles& files)
        : Experiment(arguments, variant, subject),
          collective_(sim::collective_named(arguments.collective)),
          sweep_{setting_, collective_.name, sim::kRdmaHosts.with(arguments.loggp),
                 chosen_jobs(arguments_, setting_.fabric, files)} {
        sweep_.runs.resize(arguments.sizes.size());
    }

    std::size_t run_count() const override { return sweep_.runs.size(); }
    void run(std::size_t number, const sim::SimProgress& progress) override {
        SizeRun& run = sweep_.runs[number];
        run.bytes = arguments_.sizes[number];
        sim::JobCollectives schedule(sweep_.jobs, collective_, run.bytes);
        run.result = sim::simulate(setting_.fabric, subject_.tables, schedule, schedule.places(),
                                   sweep_.hosts, setting_.options, progress);
        run.times = schedule.times(run.result.ranks);
    }

    std::vector<NamedRun> named_runs() const override { return sweep_.named_runs(); }
    std::string text() const override { return sizes_text(sweep_); }
    Json json() const override { return sizes_json(sweep_); }
    std::string svg() const override { return sizes_svg(sweep_); }
    Json figures(std::size_t number) const override {
        const SizeRun& run = sweep_.runs[number];
        const bool all_end = std::ranges::all_of(
            run.times, [](const std::optional<sim::JobTime>& time) { return time.has_value(); });
        return {{"bytes", run.bytes},
                {"mean_busbw", run.mean_bus_bandwidth()},
                {"slowest_busbw", run.least_bus_bandwidth()},
                {"time_us", all_end ? Json(run.result.ranks.end_ns / 1000) : Json()}};
    }
    Yardstick yardstick() const override {
        return {fmt::format("{} in {}", collective_.name, counted(sweep_.jobs.size(), "job")),
                {"bytes", "bytes"},
                {{"mean_busbw", "mean busbw, GB/s", 1, 2}, {"time_us", "microseconds until all end"}}};
    }

private:
    const sim::Collective& collective_;
    SizeSweep sweep_;
};

class GoalExperiment final : public Experiment {
public:
    GoalExperiment(const SimulateArguments& arguments, const Variant& variant, const SimSubject& subject,
                   TrafficFiles& files)
        : Experiment(arguments, variant, subject),
          goal_(files.goal()),
          places_(chosen_places(arguments_, setting_.fabric, goal_->rank_count, files)),
          run_{setting_, *goal_, sim::kLogGopSimDefaults.with(arguments.loggp), {}, {}} {}

    std::size_t run_count() const override { return 1; }
    void run(std::size_t /*number*/, const sim::SimProgress& progress) override {
        sim::GoalSchedule schedule(*goal_);
        run_.result = sim::simulate(setting_.fabric, subject_.tables, schedule, places_, run_.hosts,
                                    setting_.options, progress);
        run_.stuck = schedule.stuck_steps();
    }

    std::vector<NamedRun> named_runs() const override { return {run_.named_run()}; }
    bool has_finished() const override { return run_.stuck.empty(); }
    std::string text() const override { return goal_text(run_); }
    Json json() const override { return goal_json(run_); }
    std::string svg() const override { return timeline_svg(run_.named_run(), false); }
    Json figures(std::size_t /*number*/) const override {
        return {{"time_us", has_finished() ? Json(run_.result.ranks.end_ns / 1000) : Json()}};
    }
    Yardstick yardstick() const override {
        return {"the schedule " + goal_->source, {}, {{"time_us", "microseconds until all end"}}};
    }

private:
    std::shared_ptr<const sim::Goal> goal_;
    sim::RankPlaces places_;
    GoalRun run_;
};

}  // namespace

Experiment::Experiment(const SimulateArguments& arguments, const Variant& variant, const SimSubject& subject)
    : arguments_(arguments),
      subject_(subject),
      setting_{*subject.fabric, variant.options, subject.credit_loop} {
    arguments_.pattern.seed = variant.options.seed;
    setting_.has_own_groups = !subject.assumed_groups && subject.tables.adaptive;
    if (subject.assumed_groups) setting_.options.adaptive = &*subject.assumed_groups;
    setting_.options = sim::following_groups(subject.tables, setting_.options);
    Json record{{"version", IBWEAVE_VERSION},
                {"fabric", subject.source},
                {"fabric_hash", subject.fabric_hash},
                {"tables_hash", subject.tables_hash}};
    record.update(size_json(setting_.fabric));
    record.update(variant_json(arguments, variant));
    setting_.record = std::make_shared<const Json>(std::move(record));
}

std::vector<std::unique_ptr<Experiment>> make_experiments(const SimulateArguments& arguments,
                                                          const std::vector<Variant>& variants,
                                                          SimSubjects& subjects) {
    TrafficFiles files(arguments);
    std::vector<std::unique_ptr<Experiment>> all;
    for (const Variant& variant : variants) {
        const SimSubject& subject = subjects.of(variant);
        if (!arguments.goal.empty()) {
            all.push_back(std::make_unique<GoalExperiment>(arguments, variant, subject, files));
        } else if (!arguments.collective.empty()) {
            all.push_back(std::make_unique<SizeExperiment>(arguments, variant, subject, files));
        } else {
            all.push_back(std::make_unique<LoadExperiment>(arguments, variant, subject, files));
        }
    }
    return all;
}

}  // namespace ibweave

#include "tools/cli/simulate/schedule_output.h"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "fabric/names.h"
#include "report/chart.h"
#include "tools/cli/common/json_parts.h"

namespace ibweave {
namespace {

std::string loggp_line(const sim::LogGp& hosts) {
    return fmt::format("Hosts    LogGP in ns: L={:g},o={:g},g={:g},G={:g},O={:g}; S={:g} bytes\n",
                       hosts.latency, hosts.overhead, hosts.gap, hosts.gap_per_byte, hosts.overhead_per_byte,
                       hosts.eager_bytes);
}

nlohmann::ordered_json loggp_json(const sim::LogGp& hosts) {
    return {{"L", hosts.latency},      {"o", hosts.overhead},          {"g", hosts.gap},
            {"G", hosts.gap_per_byte}, {"O", hosts.overhead_per_byte}, {"S", hosts.eager_bytes}};
}

std::string completion_line(const sim::RanksResult& ranks) {
    const sim::Latency& time = ranks.completion;
    return fmt::format(
        "{}, in microseconds from start to last byte: p50 {:.2f}, p90 {:.2f}, p99 {:.2f}, p99.9 {:.2f}, max "
        "{:.2f}\n",
        counted(ranks.messages, "message"), time.p50, time.p90, time.p99, time.p999, time.highest);
}

nlohmann::ordered_json schedule_run_json(const Fabric& fabric, const sim::ScheduleResult& result) {
    nlohmann::ordered_json json{{"messages", result.ranks.messages},
                                {"completion_us", latency_json(result.ranks.completion)},
                                {"latency_us", latency_json(result.network.all.latency)}};
    json.update(network_json(fabric, result.network));
    return json;
}

double bus_bandwidth_or_0(const std::optional<sim::JobTime>& time) {
    return time ? time->bus_bandwidth : 0;
}

// At the largest size.
std::vector<std::size_t> slowest_jobs(const SizeSweep& sweep) {
    constexpr std::size_t kJobsListed = 4;
    std::vector<std::size_t> order(sweep.jobs.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(
        order, {}, [&](std::size_t job) { return bus_bandwidth_or_0(sweep.runs.back().times[job]); });
    order.resize(std::min(order.size(), kJobsListed));
    return order;
}

std::string job_table(const SizeSweep& sweep, std::size_t index) {
    constexpr const char* kRow = "{:>14}{:>14}{:>14}{:>14}\n";
    const Job& job = sweep.jobs[index];
    std::string text =
        fmt::format("\nJob {}: {}, {}\n", printable(job.name), counted(job.servers.size(), "server"),
                    counted(job.rails().size(), "rail")) +
        fmt::format(kRow, "size (B)", "time (us)", "algbw (GB/s)", "busbw (GB/s)");
    for (const SizeRun& run : sweep.runs) {
        const std::optional<sim::JobTime>& time = run.times[index];
        text += time ? fmt::format("{:>14}{:>14.2f}{:>14.2f}{:>14.2f}\n", run.bytes, time->microseconds,
                                   time->algorithm_bandwidth, time->bus_bandwidth)
                     : fmt::format(kRow, run.bytes, "never", "-", "-");
    }
    return text;
}

std::string stuck_lines(const GoalRun& run) {
    std::string text = fmt::format("NEVER FINISHES: {} can never end, nor can those that depend on {}.\n",
                                   counted(run.stuck.size(), "step"), run.stuck.size() == 1 ? "it" : "them");
    for (const sim::StuckStep& stuck :
         std::span(run.stuck).first(std::min(run.stuck.size(), kSimLinesListed))) {
        const sim::Goal::Operation& operation = *stuck.operation;
        text += fmt::format("  {}:{}: rank {}{} {}\n", run.goal.source, operation.line, operation.step.rank,
                            operation.label.empty() ? "" : ", label " + operation.label + ",", stuck.reason);
    }
    return text + '\n';
}

}  // namespace

double SizeRun::mean_bus_bandwidth() const {
    double sum = 0;
    for (const std::optional<sim::JobTime>& time : times) sum += bus_bandwidth_or_0(time);
    return sum / times.size();
}

double SizeRun::least_bus_bandwidth() const {
    return bus_bandwidth_or_0(std::ranges::min(times, {}, bus_bandwidth_or_0));
}

std::vector<NamedRun> SizeSweep::named_runs() const {
    std::vector<NamedRun> named;
    named.reserve(runs.size());
    for (const SizeRun& run : runs)
        named.push_back({fmt::format("{} bytes", run.bytes), &run.result.network});
    return named;
}

std::string sizes_text(const SizeSweep& sweep) {
    const std::vector<NamedRun> runs = sweep.named_runs();
    std::string text =
        findings_text(sweep.setting, runs) +
        fmt::format("Traffic  {} in {}\n", sweep.collective, counted(sweep.jobs.size(), "job")) +
        model_text(sweep.setting, *runs.back().result) + loggp_line(sweep.hosts);
    const std::vector<std::size_t> listed = slowest_jobs(sweep);
    for (const std::size_t job : listed) text += job_table(sweep, job);
    if (listed.size() < sweep.jobs.size()) text += "\nThese are the slowest jobs; --json has all.";
    text += fmt::format("\nAt {}{}:\n", runs.back().name,
                        sweep.jobs.size() > 1 ? fmt::format(", where the mean busbw is {:.2f} GB/s",
                                                            sweep.runs.back().mean_bus_bandwidth())
                                              : "");
    return text + completion_line(sweep.runs.back().result.ranks) +
           congestion_text(sweep.setting, runs.back());
}

nlohmann::ordered_json sizes_json(const SizeSweep& sweep) {
    Json json{{"traffic", sweep.collective}, {"loggp", loggp_json(sweep.hosts)}};
    json.update(setting_json(sweep.setting, sweep.runs.front().result.network));
    json["runs"] = json_of_each(sweep.runs, [&](const SizeRun& run) {
        Json each{{"bytes", run.bytes}, {"mean_busbw", run.mean_bus_bandwidth()}};
        for (std::size_t index = 0; index < sweep.jobs.size(); ++index) {
            const Job& job = sweep.jobs[index];
            const std::optional<sim::JobTime>& time = run.times[index];
            each["jobs"].push_back({{"job", job.name},
                                    {"servers", job.servers.size()},
                                    {"rails", job.rails().size()},
                                    {"time_us", time ? Json(time->microseconds) : Json()},
                                    {"algbw", time ? Json(time->algorithm_bandwidth) : Json()},
                                    {"busbw", time ? Json(time->bus_bandwidth) : Json()}});
        }
        each.update(schedule_run_json(sweep.setting.fabric, run.result));
        return each;
    });
    return json;
}

std::string sizes_svg(const SizeSweep& sweep) {
    report::Series mean{"mean of the jobs", "#2b6cb0", {}},
        slowest{"slowest job", "#c1121f", {}, report::Stroke::Dashed};
    for (const SizeRun& run : sweep.runs) {
        mean.points.push_back({std::log2(run.bytes), run.mean_bus_bandwidth()});
        slowest.points.push_back({std::log2(run.bytes), run.least_bus_bandwidth()});
    }
    return report::charts_svg({{.title = std::string(sweep.collective),
                                .x_label = "log2 of the size in bytes",
                                .y_label = "busbw, GB/s",
                                .lines = {mean, slowest}}},
                              record_text(*sweep.setting.record));
}

std::string goal_text(const GoalRun& run) {
    const sim::RanksResult& ranks = run.result.ranks;
    std::string text = (run.stuck.empty() ? "" : stuck_lines(run)) +
                       findings_text(run.setting, {run.named_run()}) +
                       fmt::format("Traffic  {} of {}\n", counted(run.goal.operations.size(), "step"),
                                   counted(run.goal.rank_count, "rank")) +
                       model_text(run.setting, run.result.network) + loggp_line(run.hosts) + '\n';
    if (run.stuck.empty()) {
        text += fmt::format("It ends after {} ns, last at rank {}.\n", count_text(std::round(ranks.end_ns)),
                            std::ranges::max_element(ranks.rank_end_ns) - ranks.rank_end_ns.begin());
    }
    return text + completion_line(ranks) + congestion_text(run.setting, run.named_run());
}

nlohmann::ordered_json goal_json(const GoalRun& run) {
    Json json{{"traffic", "goal"}, {"loggp", loggp_json(run.hosts)}};
    json.update(setting_json(run.setting, run.result.network));
    Json only{{"finished", run.stuck.empty()},
              {"time_ns", run.stuck.empty() ? Json(run.result.ranks.end_ns) : Json()},
              {"rank_end_ns", run.result.ranks.rank_end_ns}};
    only["stuck"] = json_of_each(run.stuck, [](const sim::StuckStep& stuck) {
        return Json{{"rank", stuck.operation->step.rank},
                    {"label", stuck.operation->label},
                    {"line", stuck.operation->line},
                    {"reason", stuck.reason}};
    });
    only.update(schedule_run_json(run.setting.fabric, run.result));
    json["runs"].push_back(std::move(only));
    return json;
}

}  // namespace ibweave

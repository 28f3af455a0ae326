#include "tools/cli/simulate/sweep_output.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "fabric/names.h"
#include "report/chart.h"
#include "tools/cli/common/json_parts.h"

namespace ibweave {
namespace {

struct SenderGroup {
    const char* name;
    sim::Delivery sim::SimResult::*delivery;
    const char* colour;
};

std::vector<SenderGroup> sender_groups(const LoadSweep& sweep) {
    const SenderGroup all{"all", &sim::SimResult::all, "#2b6cb0"};
    if (sweep.runs.front().hot.senders == 0 || sweep.runs.front().victims.senders == 0) return {all};
    return {all, {"victims", &sim::SimResult::victims, "#1a7f37"}, {"hot", &sim::SimResult::hot, "#c1121f"}};
}

std::string delivery_table(const LoadSweep& sweep) {
    constexpr const char* kRow = "{:>7}  {:<8}{:>11}{:>9}{:>12}{:>10}{:>10}{:>10}{:>10}{:>10}{:>10}{}\n";
    const auto percent = [](double share) { return fmt::format("{:.1f}%", 100 * share); };
    std::string text = fmt::format("{:>97}\n", "latency in microseconds");
    text += fmt::format(kRow, "Offered", "Senders", "Throughput", "Slowest", "Total Gb/s", "p50", "p90",
                        "p99", "p99.9", "max", "Fairness", "");
    for (const sim::SimResult& run : sweep.runs) {
        for (const SenderGroup& group : sender_groups(sweep)) {
            const sim::Delivery& got = run.*group.delivery;
            const auto time = [&](double value) { return got.gbps > 0 ? fmt::format("{:.2f}", value) : "-"; };
            text += fmt::format(kRow, percent(run.load), group.name, percent(got.throughput),
                                percent(got.slowest), fmt::format("{:.1f}", got.gbps), time(got.latency.p50),
                                time(got.latency.p90), time(got.latency.p99), time(got.latency.p999),
                                time(got.latency.highest), fmt::format("{:.3f}", got.fairness),
                                run.deadlock ? "  DEADLOCK" : "");
        }
    }
    return text;
}

std::string slowest_flow_lines(const LoadSweep& sweep) {
    const std::vector<double>& gbps = sweep.runs.back().stream_gbps;
    std::vector<std::size_t> order(gbps.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](std::size_t a, std::size_t b) { return gbps[a] < gbps[b]; });
    order.resize(std::min(order.size(), kSimLinesListed));
    std::string text = order.size() < gbps.size() ? "\nSlowest flows (--json has all):\n" : "\nFlows:\n";
    for (const std::size_t index : order) {
        const sim::Stream& flow = sweep.traffic.streams[index];
        text += fmt::format("  {:7.2f} Gb/s  {} to {}\n", gbps[index],
                            endpoint_name(sweep.setting.fabric, flow.source),
                            endpoint_name(sweep.setting.fabric, sweep.traffic.destinations(flow).front()));
    }
    return text;
}

std::string action_lines(const std::vector<TimedAction>& actions) {
    if (actions.empty()) return "\nThe controller did nothing.\n";
    std::string text = actions.size() > kSimLinesListed ? "\nThe controller, at first (--json has all):\n"
                                                        : "\nThe controller:\n";
    for (const TimedAction& each : std::span(actions).first(std::min(actions.size(), kSimLinesListed)))
        text += fmt::format("  at {:.0f} microseconds {}\n", each.time_us, each.action.text());
    return text;
}

nlohmann::ordered_json action_json(const TimedAction& timed) {
    const control::Action& action = timed.action;
    return {{"time_us", timed.time_us},
            {"remedy", control::kRemedyNames[raw(action.remedy)]},
            {"step", control::kStepNames[raw(action.step)]},
            {"deed", action.deed},
            {"evidence", action.evidence}};
}

nlohmann::ordered_json delivery_json(const sim::Delivery& got) {
    return {{"senders", got.senders},   {"throughput", got.throughput},
            {"slowest", got.slowest},   {"gbps", got.gbps},
            {"fairness", got.fairness}, {"latency_us", got.gbps > 0 ? latency_json(got.latency) : nullptr}};
}

nlohmann::ordered_json sim_run_json(const LoadSweep& sweep, const sim::SimResult& run) {
    const Fabric& fabric = sweep.setting.fabric;
    nlohmann::ordered_json json{{"load", run.load}};
    for (const SenderGroup& group : sender_groups(sweep))
        json[group.name] = delivery_json(run.*group.delivery);
    json.update(network_json(fabric, run));
    for (std::size_t index = 0; sweep.lists_flows && index < run.stream_gbps.size(); ++index) {
        const sim::Stream& flow = sweep.traffic.streams[index];
        const double gbps = run.stream_gbps[index];
        json["flows"]
            .emplace_back(host_pair_json(fabric, {flow.source, sweep.traffic.destinations(flow).front()}))
            .update(
                {{"gbps", gbps}, {"throughput", gbps / line_gbps(fabric, flow.source)}, {"hot", flow.hot}});
    }
    return json;
}

}  // namespace

std::vector<NamedRun> LoadSweep::named_runs() const {
    std::vector<NamedRun> named;
    named.reserve(runs.size());
    for (const sim::SimResult& run : runs) named.push_back({fmt::format("{:g}% load", 100 * run.load), &run});
    return named;
}

std::string sweep_text(const LoadSweep& sweep) {
    const std::vector<NamedRun> runs = sweep.named_runs();
    const sim::SimResult& top = sweep.runs.back();
    std::string text = findings_text(sweep.setting, runs);
    text += fmt::format("Traffic  {}; {}\n", sweep.traffic_name, counted(top.all.senders, "sender"));
    text += model_text(sweep.setting, top);
    text += fmt::format("Time     {:.0f} microseconds measured, after {:.0f} to warm up\n\n", top.duration_us,
                        top.warmup_us);
    text += delivery_table(sweep);
    if (sweep.lists_flows) text += slowest_flow_lines(sweep);
    if (!sweep.actions.empty()) text += action_lines(sweep.actions.back());
    return text + congestion_text(sweep.setting, runs.back());
}

nlohmann::ordered_json sweep_json(const LoadSweep& sweep) {
    const sim::SimResult& first = sweep.runs.front();
    nlohmann::ordered_json json{
        {"traffic", sweep.traffic_name}, {"warmup_us", first.warmup_us}, {"duration_us", first.duration_us}};
    json.update(setting_json(sweep.setting, first));
    for (const sim::SimResult& run : sweep.runs) json["runs"].push_back(sim_run_json(sweep, run));
    for (std::size_t run = 0; run < sweep.actions.size(); ++run)
        json["runs"][run]["actions"] = json_of_each(sweep.actions[run], action_json);
    return json;
}

std::string sweep_svg(const LoadSweep& sweep) {
    const std::string offered = "offered load, % of line rate";
    report::Chart throughput{.title = "Throughput: " + sweep.traffic_name,
                             .x_label = offered,
                             .y_label = "delivered, % of line rate",
                             .least_extent = {100, 100}};
    report::Chart latency{.title = "Latency in the fabric",
                          .x_label = offered,
                          .y_label = "microseconds",
                          .least_extent = {100, 0}};
    const std::vector<SenderGroup> groups = sender_groups(sweep);
    for (const SenderGroup& group : groups) {
        report::Series delivered{group.name, group.colour, {}};
        report::Series median{fmt::format("{} p50", group.name), group.colour, {}};
        report::Series tail{fmt::format("{} p99", group.name), group.colour, {}, report::Stroke::Dashed};
        for (const sim::SimResult& run : sweep.runs) {
            const sim::Delivery& got = run.*group.delivery;
            delivered.points.push_back({100 * run.load, 100 * got.throughput});
            if (got.gbps == 0) continue;
            median.points.push_back({100 * run.load, got.latency.p50});
            tail.points.push_back({100 * run.load, got.latency.p99});
        }
        throughput.lines.push_back(delivered);
        // The hot senders wait so long that their lines would flatten the victims'.
        if (groups.size() == 1 || group.delivery == &sim::SimResult::victims) latency.lines = {median, tail};
    }
    for (const sim::SimResult& run : sweep.runs) {
        if (run.deadlock && throughput.markers.empty())
            throughput.markers.push_back({100 * run.load, "deadlock"});
    }
    return report::charts_svg({throughput, latency}, record_text(*sweep.setting.record));
}

}  // namespace ibweave

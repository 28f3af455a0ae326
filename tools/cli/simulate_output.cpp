#include "tools/cli/simulate_output.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "fabric/names.h"
#include "report/chart.h"
#include "tools/cli/verdict_output.h"

namespace ibweave {
namespace {

constexpr std::size_t kSimLinesListed = 10;

struct SenderGroup {
    const char* name;
    sim::Delivery sim::SimResult::*delivery;
    const char* colour;
};

std::vector<SenderGroup> sender_groups(const LoadSweep& sweep) {
    const SenderGroup all{"all", &sim::SimResult::all, "#2b6cb0"};
    if (sweep.runs.front().hot.senders == 0) return {all};
    return {all, {"victims", &sim::SimResult::victims, "#1a7f37"}, {"hot", &sim::SimResult::hot, "#c1121f"}};
}

std::span<const sim::BlockedPort> most_blocked(const sim::SimResult& run) {
    return {run.blocked_ports.data(), std::min(run.blocked_ports.size(), kSimLinesListed)};
}

std::string delivery_table(const LoadSweep& sweep) {
    constexpr const char* kRow = "{:>7}  {:<8}{:>11}{:>9}{:>12}{:>10}{:>10}{:>10}{:>10}{:>10}{}\n";
    const auto percent = [](double share) { return fmt::format("{:.1f}%", 100 * share); };
    std::string text = fmt::format("{:>97}\n", "latency in microseconds");
    text += fmt::format(kRow, "Offered", "Senders", "Throughput", "Slowest", "Total Gb/s", "p50", "p90",
                        "p99", "p99.9", "max", "");
    for (const sim::SimResult& run : sweep.runs) {
        for (const SenderGroup& group : sender_groups(sweep)) {
            const sim::Delivery& got = run.*group.delivery;
            const auto time = [&](double value) { return got.gbps > 0 ? fmt::format("{:.2f}", value) : "-"; };
            text += fmt::format(kRow, percent(run.load), group.name, percent(got.throughput),
                                percent(got.slowest), fmt::format("{:.1f}", got.gbps), time(got.latency.p50),
                                time(got.latency.p90), time(got.latency.p99), time(got.latency.p999),
                                time(got.latency.highest), run.deadlock ? "  DEADLOCK" : "");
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
        text +=
            fmt::format("  {:7.2f} Gb/s  {} to {}\n", gbps[index], endpoint_name(sweep.fabric, flow.source),
                        endpoint_name(sweep.fabric, sweep.traffic.destinations(flow).front()));
    }
    return text;
}

std::string blocked_port_lines(const Fabric& fabric, const sim::SimResult& run) {
    if (run.blocked_ports.empty()) return "\nNo switch port waited for credits.\n";
    std::string text =
        fmt::format("\nMost blocked switch ports at {:g}% load:\n  Blocked    Busy  Port\n", 100 * run.load);
    for (const sim::BlockedPort& port : most_blocked(run)) {
        text += fmt::format("  {:6.1f}% {:6.1f}%  {}\n", 100 * port.blocked, 100 * port.busy,
                            port_name(fabric, port.channel));
    }
    return text;
}

// Each from the lowest load that shows it.
std::string sweep_findings(const LoadSweep& sweep) {
    std::string deadlock;
    std::string losses;
    for (const sim::SimResult& run : sweep.runs) {
        if (run.deadlock && deadlock.empty()) {
            deadlock = fmt::format(
                "DEADLOCK at {:g}% load, within {:.0f} microseconds. Each lane is full and waits for the "
                "next, and the last for the first:\n{}\n",
                100 * run.load, run.deadlock->seen_at_us,
                credit_loop_lines(sweep.fabric, run.deadlock->cycle));
        }
        if (run.packets.lost > 0 && losses.empty()) {
            losses = fmt::format("LOST at {:g}% load: {} of {}. First causes:\n  {}\n\n", 100 * run.load,
                                 count_text(run.packets.lost), counted(run.packets.sent, "packet"),
                                 fmt::join(run.losses, "\n  "));
        }
    }
    std::string text =
        deadlock.empty() && losses.empty() ? "No deadlock, and no packet lost.\n\n" : deadlock + losses;
    if (deadlock.empty() && sweep.tables_have_loop) {
        text += "The tables have a credit loop that this run did not fill; `ibweave verify` shows it.\n\n";
    }
    return text;
}

nlohmann::ordered_json delivery_json(const sim::Delivery& got) {
    const sim::Latency& time = got.latency;
    nlohmann::ordered_json latency{
        {"p50", time.p50}, {"p90", time.p90}, {"p99", time.p99}, {"p99.9", time.p999}, {"max", time.highest}};
    return {{"senders", got.senders},
            {"throughput", got.throughput},
            {"slowest", got.slowest},
            {"gbps", got.gbps},
            {"latency_us", got.gbps > 0 ? latency : nullptr}};
}

// Scripts expect the node's GUID as "guid" here.
nlohmann::ordered_json flow_end_json(const Fabric& fabric, EndpointId id) {
    nlohmann::ordered_json json = endpoint_json(fabric, id);
    json.update(node_json(fabric.endpoint_node(id)));
    return json;
}

nlohmann::ordered_json sim_run_json(const LoadSweep& sweep, const sim::SimResult& run) {
    using Json = nlohmann::ordered_json;
    const Fabric& fabric = sweep.fabric;
    Json json{{"load", run.load}};
    for (const SenderGroup& group : sender_groups(sweep))
        json[group.name] = delivery_json(run.*group.delivery);
    json["packets"] = {{"sent", run.packets.sent},
                       {"delivered", run.packets.delivered},
                       {"lost", run.packets.lost},
                       {"in_flight", run.packets.in_flight},
                       {"hops", run.packets.hops}};
    json["losses"] = run.losses;
    json["deadlock"] = !run.deadlock ? Json()
                                     : Json{{"seen_at_us", run.deadlock->seen_at_us},
                                            {"cycle", credit_loop_json(fabric, run.deadlock->cycle)}};
    json["blocked_ports"] = Json::array();
    for (const sim::BlockedPort& port : most_blocked(run)) {
        json["blocked_ports"]
            .emplace_back(channel_json(fabric, port.channel))
            .update({{"blocked", port.blocked}, {"busy", port.busy}});
    }
    for (std::size_t index = 0; sweep.lists_flows && index < run.stream_gbps.size(); ++index) {
        const sim::Stream& flow = sweep.traffic.streams[index];
        json["flows"].push_back(
            {{"source", flow_end_json(fabric, flow.source)},
             {"destination", flow_end_json(fabric, sweep.traffic.destinations(flow).front())},
             {"gbps", run.stream_gbps[index]}});
    }
    return json;
}

}  // namespace

std::string sweep_text(const LoadSweep& sweep) {
    const sim::SimResult& top = sweep.runs.back();
    const sim::SimOptions& options = sweep.options;
    std::string text = sweep_findings(sweep);
    text += fmt::format("Traffic  {}; {}\n", sweep.traffic_name, counted(top.all.senders, "sender"));
    text += fmt::format("Model    {}{}; {}-byte packets; {:g} KiB of buffer at each port\n",
                        counted(top.vl_count, "VL"),
                        options.fixed_sl ? fmt::format(", all on SL {}", raw(*options.fixed_sl)) : "",
                        options.packet_bytes, options.buffer_bytes / 1024.0);
    text += fmt::format("Time     {:.0f} microseconds measured, after {:.0f} to warm up\n\n", top.duration_us,
                        top.warmup_us);
    text += delivery_table(sweep);
    if (sweep.lists_flows) text += slowest_flow_lines(sweep);
    return text + blocked_port_lines(sweep.fabric, top);
}

nlohmann::ordered_json sweep_json(const LoadSweep& sweep) {
    const sim::SimResult& first = sweep.runs.front();
    const sim::SimOptions& options = sweep.options;
    nlohmann::ordered_json json{
        {"traffic", sweep.traffic_name},
        {"vl_count", first.vl_count},
        {"sl", options.fixed_sl ? nlohmann::ordered_json(raw(*options.fixed_sl)) : nullptr},
        {"packet_bytes", options.packet_bytes},
        {"buffer_bytes", options.buffer_bytes},
        {"warmup_us", first.warmup_us},
        {"duration_us", first.duration_us},
        {"seed", options.seed},
        {"tables_have_credit_loop", sweep.tables_have_loop}};
    json.update(size_json(sweep.fabric));
    for (const sim::SimResult& run : sweep.runs) json["runs"].push_back(sim_run_json(sweep, run));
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
        report::Series tail{fmt::format("{} p99", group.name), group.colour, {}, true};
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
    return report::charts_svg({throughput, latency});
}

}  // namespace ibweave

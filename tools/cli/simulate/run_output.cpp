#include "tools/cli/simulate/run_output.h"

#include <fmt/format.h>

#include "base/printable.h"
#include "fabric/names.h"
#include "tools/cli/common/json_parts.h"

namespace ibweave {
namespace {

template <class Item>
std::span<const Item> leading(const std::vector<Item>& items, std::size_t most = kSimLinesListed) {
    return {items.data(), std::min(items.size(), most)};
}

std::string control_lines(const SimSetting& setting, const sim::SimResult& run) {
    std::vector<std::string> lines;
    if (run.reaction_us)
        lines.push_back(fmt::format("A sender first acted {:.2f} microseconds after congestion was found.",
                                    *run.reaction_us));
    if (run.reaction_us && run.settled_us)
        lines.push_back(
            fmt::format("Throughput stayed near its mean from {:.0f} microseconds on.", *run.settled_us));
    std::vector<std::string> counts;
    counts.reserve(run.control_messages.size());
    for (const auto& [kind, count] : run.control_messages) counts.push_back(count_text(count) + " " + kind);
    if (!counts.empty()) lines.push_back(fmt::format("Control messages: {}.", fmt::join(counts, ", ")));
    if (setting.options.adaptive != nullptr || setting.options.congestion_control != "none")
        lines.push_back(fmt::format("{} of {} arrived out of order.", count_text(run.packets.reordered),
                                    counted(run.packets.delivered, "packet")));
    return lines.empty() ? "" : fmt::format("\n{}\n", fmt::join(lines, "\n"));
}

std::string root_lines(const Fabric& fabric, const NamedRun& run) {
    constexpr std::size_t kRootsListed = 5, kVictimsListed = 3;
    const std::vector<sim::CongestionRoot>& roots = run.result->roots;
    if (roots.empty()) return "";
    std::string text =
        fmt::format("\n{} at {}{}:\n", counted(roots.size(), "root of congestion", "roots of congestion"),
                    run.name, roots.size() > kRootsListed ? ", the worst first" : "");
    for (const sim::CongestionRoot& root : leading(roots, kRootsListed)) {
        text +=
            fmt::format("  {}: {} of the time, with up to {} behind it, and {} seen\n",
                        port_name(fabric, root.channel), percent_text(root.share_of_time),
                        counted(root.tree_links, "full buffer"), counted(root.victims.size(), "victim flow"));
        for (const sim::HostPair& victim : leading(root.victims, kVictimsListed))
            text += fmt::format("    {} to {}\n", endpoint_name(fabric, victim.source),
                                endpoint_name(fabric, victim.destination));
    }
    return text;
}

std::string blocked_port_lines(const Fabric& fabric, const NamedRun& run) {
    if (run.result->blocked_ports.empty()) return "\nNo switch port waited for credits.\n";
    std::string text = fmt::format("\nMost blocked switch ports at {}:\n  Blocked    Busy  Port\n", run.name);
    for (const sim::BlockedPort& port : leading(run.result->blocked_ports))
        text += fmt::format("  {:6.1f}% {:6.1f}%  {}\n", 100 * port.blocked, 100 * port.busy,
                            port_name(fabric, port.channel));
    return text;
}

}  // namespace

std::string findings_text(const SimSetting& setting, const std::vector<NamedRun>& runs) {
    std::string deadlock;
    std::string losses;
    for (const auto& [name, run] : runs) {
        if (run->deadlock && deadlock.empty()) {
            deadlock = fmt::format(
                "DEADLOCK at {}, within {:.0f} microseconds. Each lane is full and waits for the next, and "
                "the last for the first:\n{}\n",
                name, run->deadlock->seen_at_us, credit_loop_lines(setting.fabric, run->deadlock->cycle));
        }
        if (run->packets.lost > 0 && losses.empty()) {
            losses = fmt::format("LOST at {}: {} of {}. First causes:\n  {}\n\n", name,
                                 count_text(run->packets.lost), counted(run->packets.sent, "packet"),
                                 fmt::join(run->losses, "\n  "));
        }
    }
    std::string text =
        deadlock.empty() && losses.empty() ? "No deadlock, and no packet lost.\n\n" : deadlock + losses;
    if (!deadlock.empty() || setting.credit_loop.empty()) return text;
    if (setting.options.adaptive == nullptr)
        return text +
               "The tables have a credit loop that this run did not fill; `ibweave verify` shows it.\n\n";
    return text + fmt::format("The groups of ports have a credit loop that this run did not fill:\n{}\n",
                              credit_loop_lines(setting.fabric, setting.credit_loop));
}

std::string record_text(const nlohmann::ordered_json& record) {
    std::vector<std::string> settings;
    for (const auto& [key, value] : record.items()) {
        if (!value.is_null())
            settings.push_back(fmt::format(
                "{}={}", key, value.is_string() ? printable(value.get<std::string>()) : value.dump()));
    }
    return fmt::to_string(fmt::join(settings, " "));
}

std::string origin_words(const SimSetting& setting) {
    const auto text_of = [&](const char* key) {
        return printable(setting.record->at(key).get<std::string>());
    };
    return fmt::format("ibweave {} on {} (fabric {}, {})", text_of("version"), text_of("fabric"),
                       text_of("fabric_hash"), counted(setting.fabric.hosts().size(), "host"));
}

std::string model_text(const SimSetting& setting, const sim::SimResult& run) {
    const sim::SimOptions& options = setting.options;
    std::string text = fmt::format("Run      {}; seed {}\n", origin_words(setting), options.seed);
    text += fmt::format("Model    {}{}; {}-byte packets; {:g} KiB of buffer at each port\n",
                        counted(run.vl_count, "VL"),
                        options.fixed_sl ? fmt::format(", all on SL {}", raw(*options.fixed_sl)) : "",
                        options.packet_bytes, options.buffer_bytes / 1024.0);
    text += fmt::format("         queues: {}; flow control: {}; congestion control: {}\n", options.queues,
                        options.flow_control, options.congestion_control);
    if (options.adaptive == nullptr) return text;
    return text + fmt::format("         adaptive routing {}, {}\n",
                              options.silence_us > 0
                                  ? fmt::format("after {:g} microseconds of silence", options.silence_us)
                                  : "of each packet",
                              setting.has_own_groups
                                  ? "over the captured groups"
                                  : "over assumed groups, which stock OpenSM cannot program");
}

std::string congestion_text(const SimSetting& setting, const NamedRun& run) {
    return control_lines(setting, *run.result) + root_lines(setting.fabric, run) +
           blocked_port_lines(setting.fabric, run);
}

nlohmann::ordered_json setting_json(const SimSetting& setting, const sim::SimResult& first) {
    const sim::SimOptions& options = setting.options;
    nlohmann::ordered_json json{
        {"vl_count", first.vl_count},
        {"sl", options.fixed_sl ? nlohmann::ordered_json(raw(*options.fixed_sl)) : nullptr},
        {"packet_bytes", options.packet_bytes},
        {"buffer_bytes", options.buffer_bytes},
        {"seed", options.seed},
        {"queues", options.queues},
        {"flow_control", options.flow_control},
        {"congestion_control", options.congestion_control},
        {"adaptive", options.adaptive != nullptr},
        {"adaptive_silence_us", options.silence_us},
        {"tables_have_credit_loop", !setting.credit_loop.empty()}};
    json.update(size_json(setting.fabric));
    json.update({{"version", IBWEAVE_VERSION}, {"settings", *setting.record}});
    return json;
}

nlohmann::ordered_json network_json(const Fabric& fabric, const sim::SimResult& run) {
    Json json{{"packets",
               {{"sent", run.packets.sent},
                {"delivered", run.packets.delivered},
                {"lost", run.packets.lost},
                {"in_flight", run.packets.in_flight},
                {"hops", run.packets.hops},
                {"reordered", run.packets.reordered}}},
              {"losses", run.losses},
              {"deadlock", nullptr},
              {"control_messages", run.control_messages},
              {"control_hops", run.control_hops},
              {"reaction_us", number_or_null(run.reaction_us)},
              {"settled_us", number_or_null(run.settled_us)}};
    if (run.deadlock)
        json["deadlock"] = {{"seen_at_us", run.deadlock->seen_at_us},
                            {"cycle", credit_loop_json(fabric, run.deadlock->cycle)}};
    json["blocked_ports"] = json_of_each(leading(run.blocked_ports), [&](const sim::BlockedPort& port) {
        Json each = channel_json(fabric, port.channel);
        each.update({{"blocked", port.blocked}, {"busy", port.busy}});
        return each;
    });
    json["root_count"] = run.roots.size();
    json["roots"] =
        json_of_each(leading(run.roots, 10 * kSimLinesListed), [&](const sim::CongestionRoot& root) {
            Json each = channel_json(fabric, root.channel);
            each.update({{"share_of_time", root.share_of_time},
                         {"full_buffers", root.tree_links},
                         {"victim_count", root.victims.size()}});
            each["victims"] = json_of_each(leading(root.victims),
                                           [&](sim::HostPair pair) { return host_pair_json(fabric, pair); });
            return each;
        });
    return json;
}

nlohmann::ordered_json latency_json(const sim::Latency& time) {
    return {
        {"p50", time.p50}, {"p90", time.p90}, {"p99", time.p99}, {"p99.9", time.p999}, {"max", time.highest}};
}

nlohmann::ordered_json host_pair_json(const Fabric& fabric, sim::HostPair pair) {
    return {{"source", endpoint_json(fabric, pair.source)},
            {"destination", endpoint_json(fabric, pair.destination)}};
}

}  // namespace ibweave

#include "tools/cli/jobs/jobs_output.h"

#include <fmt/format.h>

#include "base/counts.h"
#include "fabric/names.h"
#include "tools/cli/common/json_parts.h"
#include "tools/cli/common/service_json.h"

namespace ibweave {
namespace {

using PatternOf = PatternService WorkloadService::*;

std::pair<CableEnd, CableEnd> ends_of(const Fabric& fabric, Way way) {
    const Channel& channel = fabric.channels()[way.port];
    const Cable& cable = fabric.cable_of(way.port);
    const bool starts_at_a =
        cable.a.node == fabric.switches()[channel.from].node && cable.a.port == channel.port;
    return starts_at_a != way.is_from_host ? std::pair(cable.a, cable.b) : std::pair(cable.b, cable.a);
}

std::vector<std::string> sharing_names(const JobsAnswer& answer, const PatternService& pattern,
                                       std::size_t job) {
    std::vector<std::string> names;
    for (const std::size_t other : pattern.sharing_with(job))
        names.push_back(answer.workload.jobs[other].name);
    return names;
}

std::string sharing_words(std::vector<std::string> names) {
    constexpr std::size_t kMostNamed = 8;
    if (names.empty()) return "no other job";
    const std::size_t count = names.size();
    names.resize(std::min(count, kMostNamed));
    for (std::string& name : names) name = printable(name);
    return fmt::format("job{} {}{}", count > 1 ? "s" : "", fmt::join(names, ", "),
                       count > kMostNamed ? fmt::format(" and {} more", count - kMostNamed) : "");
}

std::string pattern_lines(const JobsAnswer& answer, std::string_view title, PatternOf pattern,
                          std::size_t job) {
    const Service& service = (answer.now.*pattern).jobs[job];
    std::string text = fmt::format("  {:<10} {:>4}", title, percent_text(service.bandwidth));
    if (answer.if_routed)
        text += fmt::format("; routed for the jobs {}",
                            percent_text(((*answer.if_routed).*pattern).jobs[job].bandwidth));
    if (service.is_cut)
        return text + "\n    Some of its routes do not arrive; `ibweave verify` says where.\n";
    const auto [from, to] = ends_of(answer.fabric, service.busiest);
    return text + fmt::format(
                      "\n    Busiest cable: {} to {}\n    It is offered {:.2f} times its rate, and shared "
                      "with {}.\n",
                      cable_end_name(answer.fabric.plan(), from), cable_end_name(answer.fabric.plan(), to),
                      service.busiest_load, sharing_words(sharing_names(answer, answer.now.*pattern, job)));
}

nlohmann::ordered_json pattern_json(const JobsAnswer& answer, PatternOf pattern, std::size_t job) {
    const Service& service = (answer.now.*pattern).jobs[job];
    nlohmann::ordered_json json{{"bandwidth", service.bandwidth},
                                {"bandwidth_if_routed", nullptr},
                                {"routes_arrive", !service.is_cut},
                                {"busiest_cable", nullptr},
                                {"shared_with", sharing_names(answer, answer.now.*pattern, job)}};
    if (answer.if_routed) json["bandwidth_if_routed"] = ((*answer.if_routed).*pattern).jobs[job].bandwidth;
    if (service.ways.empty()) return json;
    const auto [from, to] = ends_of(answer.fabric, service.busiest);
    const auto& nodes = answer.fabric.plan().nodes;
    json["busiest_cable"] = {{"from", port_json(nodes[from.node], from.port)},
                             {"to", port_json(nodes[to.node], to.port)},
                             {"load", service.busiest_load}};
    return json;
}

}  // namespace

std::string jobs_text(const JobsAnswer& answer, std::size_t most_jobs) {
    std::string text = fmt::format("On these tables, {}.\n", answer.now.summary());
    if (answer.if_routed) text += fmt::format("Routed for them, {}.\n", answer.if_routed->summary());
    for (const std::size_t index : std::span(answer.shown).first(std::min(most_jobs, answer.shown.size()))) {
        const Job& job = answer.workload.jobs[index];
        const std::size_t rails = job.rails().size();
        text += fmt::format("\nJob {}: {}, {}\n", printable(job.name), counted(job.servers.size(), "server"),
                            rails == 0 ? "so nothing on the fabric" : counted(rails, "rail"));
        if (rails == 0) continue;
        text += pattern_lines(answer, "Ring", &WorkloadService::ring, index) +
                pattern_lines(answer, "All-to-all", &WorkloadService::all_to_all, index);
    }
    if (answer.shown.size() > most_jobs)
        text += fmt::format("\n{} no slower; --top lists more.\n",
                            counted(answer.shown.size() - most_jobs, "more job is", "more jobs are"));
    if (answer.rank_order)
        text += fmt::format("\nIn the order of the host file, its ring gets {}.\n",
                            percent_text(answer.rank_order->ring_bandwidth));
    for (const std::string& note : answer.notes) text += fmt::format("Note: {}.\n", note);
    return text;
}

nlohmann::ordered_json jobs_json(const JobsAnswer& answer) {
    nlohmann::ordered_json json{{"now", service_json(answer.now)}, {"if_routed", nullptr}};
    if (answer.if_routed) json["if_routed"] = service_json(*answer.if_routed);
    json["jobs"] = json_of_each(answer.shown, [&](std::size_t index) {
        const Job& job = answer.workload.jobs[index];
        return nlohmann::ordered_json{
            {"job", job.name},
            {"servers", job.servers.size()},
            {"rails", job.rails().size()},
            {"ring", pattern_json(answer, &WorkloadService::ring, index)},
            {"alltoall", pattern_json(answer, &WorkloadService::all_to_all, index)}};
    });
    if (answer.rank_order) {
        json["rank_order"] = {{"servers", json_of_each(answer.rank_order->job.servers,
                                                       [](const Server& server) { return server.name; })},
                              {"ring_bandwidth", answer.rank_order->ring_bandwidth}};
    }
    json["notes"] = answer.notes;
    return json;
}

}  // namespace ibweave

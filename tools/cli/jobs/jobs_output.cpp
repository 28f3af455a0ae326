#include "tools/cli/jobs/jobs_output.h"

#include <fmt/format.h>

#include "base/counts.h"
#include "fabric/names.h"
#include "tools/cli/common/findings_output.h"
#include "tools/cli/common/json_parts.h"
#include "tools/cli/common/service_json.h"

namespace ibweave {
namespace {

using nlohmann::ordered_json;

// One pattern, on the present tables and on those that would be fitted to the jobs.
struct Compared {
    const PatternService& now;
    const PatternService* if_routed;
};

std::array<Compared, 2> patterns_of(const JobsAnswer& answer) {
    const RunningJobs& running = answer.account.running;
    return {{{running.ring, answer.if_routed ? &answer.if_routed->ring : nullptr},
             {running.all_to_all, answer.if_routed ? &answer.if_routed->all_to_all : nullptr}}};
}

std::string pattern_lines(const Account& account, std::string_view title, Compared pattern, std::size_t job) {
    const Service& service = pattern.now.jobs[job];
    std::string text = fmt::format("  {:<10} {:>4}", title, percent_text(service.bandwidth));
    if (pattern.if_routed != nullptr && !service.is_barred)
        text += fmt::format("; routed for the jobs {}", percent_text(pattern.if_routed->jobs[job].bandwidth));
    if (service.is_cut) return text + '\n';
    const std::string others = account.running.sharing_words(pattern.now, service.busiest, job);
    return text +
           fmt::format(
               "\n    Busiest cable: {}\n    It is offered {:.2f} times its rate, and shared with {}.\n",
               way_name(*account.fabric, service.busiest), service.busiest_load,
               others.empty() ? "no other job" : others);
}

std::string verdict_lines(const JobVerdict& verdict, std::size_t most_causes) {
    std::string text = fmt::format("  {}.\n", verdict.headline());
    for (std::size_t i = 1; i < std::min(verdict.causes.size(), most_causes); ++i)
        text += fmt::format("  Then, {}: {}.\n", verdict.causes[i].is_at_node ? "node" : "fabric",
                            verdict.causes[i].words);
    if (verdict.causes.size() <= most_causes) return text;
    return text + fmt::format("  {}; --json lists all.\n",
                              counted(verdict.causes.size() - most_causes, "more cause"));
}

std::string job_lines(const JobsAnswer& answer, std::size_t index) {
    constexpr std::size_t kCausesOfOneJob = 20, kCausesAmongMany = 3;
    const RunningJobs& running = answer.account.running;
    const Job& job = running.jobs[index];
    const std::size_t rails = job.rails().size();
    std::string text =
        fmt::format("\nJob {}: {}, {}\n", printable(job.name), counted(job.servers.size(), "server"),
                    rails == 0 ? "so nothing on the fabric" : counted(rails, "rail"));
    if (rails == 0) return text;
    text +=
        verdict_lines(running.verdicts[index], answer.shown.size() == 1 ? kCausesOfOneJob : kCausesAmongMany);
    if (!running.knows_routes) return text;
    const auto [ring, all_to_all] = patterns_of(answer);
    return text + pattern_lines(answer.account, "Ring", ring, index) +
           pattern_lines(answer.account, "All-to-all", all_to_all, index);
}

ordered_json pattern_json(const Account& account, Compared pattern, std::size_t job) {
    if (!account.running.knows_routes) return nullptr;
    const Service& service = pattern.now.jobs[job];
    const std::vector<std::size_t> others = pattern.now.sharing_with(job);
    ordered_json json{
        {"bandwidth", service.bandwidth},
        {"bandwidth_if_routed", nullptr},
        {"routes_arrive", !service.is_cut},
        {"busiest_cable", nullptr},
        {"shared_with",
         json_of_each(others, [&](std::size_t other) { return account.running.jobs[other].name; })},
        {"their_loads", json_of_each(others, [&](std::size_t other) {
             return pattern.now.jobs[other].own_load_on(service.busiest);
         })}};
    if (pattern.if_routed != nullptr) json["bandwidth_if_routed"] = pattern.if_routed->jobs[job].bandwidth;
    if (service.ways.empty()) return json;
    const auto [from, to] = ends_of(*account.fabric, service.busiest);
    const auto& nodes = account.fabric->plan().nodes;
    json["busiest_cable"] = {{"from", port_json(nodes[from.node], from.port)},
                             {"to", port_json(nodes[to.node], to.port)},
                             {"load", service.busiest_load}};
    return json;
}

ordered_json job_json(const JobsAnswer& answer, std::size_t index) {
    constexpr std::array kPlaces{"node", "fabric", "unknown", "none"};
    constexpr std::array kKinds{"no_route",  "slow_link", "rail",  "bad_cable",
                                "slow_host", "neighbour", "routes"};
    const Job& job = answer.account.running.jobs[index];
    const JobVerdict& verdict = answer.account.running.verdicts[index];
    const auto cause_json = [&](const Cause& cause) {
        return ordered_json{{"kind", kKinds.at(raw(cause.kind))},
                            {"at", cause.is_at_node ? "node" : "fabric"},
                            {"text", cause.words}};
    };
    const auto [ring, all_to_all] = patterns_of(answer);
    return {{"job", job.name},
            {"servers", job.servers.size()},
            {"rails", job.rails().size()},
            {"verdict", kPlaces.at(raw(verdict.place))},
            {"causes", json_of_each(verdict.causes, cause_json)},
            {"ring", pattern_json(answer.account, ring, index)},
            {"alltoall", pattern_json(answer.account, all_to_all, index)}};
}

}  // namespace

std::string jobs_text(const JobsAnswer& answer, std::size_t most_jobs) {
    const RunningJobs& running = answer.account.running;
    std::string text =
        running.knows_routes
            ? fmt::format("On these tables, {}.\n",
                          WorkloadService(running.ring, running.all_to_all).summary())
            : "What the jobs get is not known, as their packets may take ports that are not.\n";
    if (answer.if_routed) text += fmt::format("Routed for them, {}.\n", answer.if_routed->summary());
    for (const Finding& finding : running.findings()) text += fmt::format("{}.\n", finding.title);
    for (const std::size_t index : std::span(answer.shown).first(std::min(most_jobs, answer.shown.size())))
        text += job_lines(answer, index);
    if (answer.shown.size() > most_jobs)
        text += fmt::format("\n{} no slower; --top lists more.\n",
                            counted(answer.shown.size() - most_jobs, "more job is", "more jobs are"));
    if (answer.rank_order)
        text += fmt::format("\nIn the order of the host file, its ring gets {}.\n",
                            percent_text(answer.rank_order->ring_bandwidth));
    text += also_found_text(answer.account.findings(), {Topic::Jobs}, "In the whole fabric");
    if (!running.unchecked.empty() || !answer.notes.empty()) text += '\n';
    for (const std::string& thing : running.unchecked) text += unchecked_line(thing) + '\n';
    for (const std::string& note : answer.notes) text += fmt::format("Note: {}.\n", note);
    return text;
}

ordered_json jobs_json(const JobsAnswer& answer) {
    const RunningJobs& running = answer.account.running;
    ordered_json json{{"now", nullptr}, {"if_routed", nullptr}};
    if (running.knows_routes) json["now"] = service_json({running.ring, running.all_to_all});
    if (answer.if_routed) json["if_routed"] = service_json(*answer.if_routed);
    json["jobs"] = json_of_each(answer.shown, [&](std::size_t index) { return job_json(answer, index); });
    if (answer.rank_order) {
        json["rank_order"] = {{"servers", json_of_each(answer.rank_order->job.servers,
                                                       [](const Server& server) { return server.name; })},
                              {"ring_bandwidth", answer.rank_order->ring_bandwidth}};
    }
    json["not_checked"] = running.unchecked;
    json["notes"] = answer.notes;
    json["findings"] = findings_json(answer.account.findings());
    return json;
}

}  // namespace ibweave

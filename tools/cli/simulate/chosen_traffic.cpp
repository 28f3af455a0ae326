#include "tools/cli/simulate/chosen_traffic.h"

#include "base/counts.h"
#include "topology/faults/recognise.h"

namespace ibweave {
namespace {

sim::Traffic listed_flows(const Fabric& fabric, const FlowList& list) {
    const auto refuse = [&](std::size_t line, const std::string& fault) {
        throw Error("{}:{}: {}", list.source, line, fault);
    };
    return sim::make_flow_traffic(fabric, find_flows(fabric, list, refuse));
}

std::vector<Job> named_or_all(const SimulateArguments& arguments, const Fabric& fabric, TrafficFiles& files) {
    if (arguments.jobs.name_any()) return files.jobs_on(fabric);
    Job all{"all", {}};
    for (const EndpointId host : sim::ranked_hosts(fabric, arguments.pattern))
        all.servers.push_back({"", {host}});
    return {all};
}

}  // namespace

TrafficFiles::TrafficFiles(const SimulateArguments& arguments) : job_flags_(arguments.jobs) {
    if (!arguments.goal.empty()) goal_ = std::make_shared<const sim::Goal>(sim::read_goal(arguments.goal));
    if (arguments.flows.empty()) return;
    flows_ = read_flow_list(arguments.flows, true);
    if (flows_.flows.empty())
        throw Error("{}: there are no flows; write SOURCE DESTINATION on each line", flows_.source);
}

const std::vector<Job>& TrafficFiles::jobs_on(const Fabric& fabric) {
    const auto [place, is_new] = jobs_.try_emplace(&fabric);
    if (is_new) place->second = load_workload(job_flags_, fabric).jobs;
    return place->second;
}

sim::Traffic chosen_traffic(const SimulateArguments& arguments, const Fabric& fabric, TrafficFiles& files) {
    if (!arguments.flows.empty()) return listed_flows(fabric, files.flows());
    if (arguments.jobs.name_any())
        return sim::make_job_traffic(chosen_jobs(arguments, fabric, files), arguments.pattern);
    sim::Pattern pattern = arguments.pattern;
    if (pattern.kind == sim::PatternKind::Tornado) pattern.coordinates = recognise_shape(fabric).coordinates;
    return sim::make_traffic(fabric, pattern);
}

std::string traffic_name(const SimulateArguments& arguments, const sim::Traffic& traffic) {
    const sim::Pattern& pattern = arguments.pattern;
    if (!arguments.flows.empty()) return counted(traffic.streams.size(), "flow");
    if (arguments.jobs.name_any()) return arguments.traffic + " within each job and rail";
    if (pattern.kind == sim::PatternKind::Shift) {
        return fmt::format("shift by {}", pattern.shift != 0 ? pattern.shift : traffic.streams.size() / 2);
    }
    if (pattern.kind != sim::PatternKind::HotSpot) return arguments.traffic;
    return fmt::format("{:g}% of the hosts to {}{}", 100 * pattern.hot_share,
                       counted(pattern.hot_hosts, "hot host"), pattern.hot_period > 0 ? ", in turn" : "");
}

std::vector<Job> chosen_jobs(const SimulateArguments& arguments, const Fabric& fabric, TrafficFiles& files) {
    std::vector<Job> jobs = named_or_all(arguments, fabric, files);
    std::erase_if(jobs, [](const Job& job) { return job.rails().empty(); });
    if (jobs.empty()) throw Error("no job has two servers in the fabric; list one that has");
    return jobs;
}

sim::RankPlaces chosen_places(const SimulateArguments& arguments, const Fabric& fabric, std::size_t ranks,
                              TrafficFiles& files) {
    const std::vector<Server> servers = named_or_all(arguments, fabric, files).front().servers;
    if (servers.size() < ranks) {
        throw Error("the schedule has {}, and there is room for {}; give a host for each",
                    counted(ranks, "rank"), count_text(servers.size()));
    }
    std::vector<std::vector<EndpointId>> adapters;
    for (const Server& server : std::span(servers).first(ranks))
        std::erase(adapters.emplace_back(server.adapters), EndpointId(kNone));
    sim::RankPlaces places;
    places.add_group(adapters);
    return places;
}

}  // namespace ibweave

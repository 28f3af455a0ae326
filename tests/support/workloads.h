// Seeded traffic to route for.
#pragma once

#include <algorithm>
#include <bit>

#include "base/shuffler.h"
#include "formats/lists/servers.h"

namespace ibweave {

// Each host sends to one other, at line rate.
inline Workload permutation_flows(const Fabric& fabric, std::uint64_t seed) {
    const std::vector<EndpointId>& hosts = fabric.hosts();
    const std::vector<unsigned> order = Shuffler(seed).permutation(hosts.size());
    Workload workload;
    for (std::size_t i = 0; i < order.size(); ++i)
        workload.flows.push_back({hosts[order[i]], hosts[order[(i + 1) % order.size()]]});
    return workload;
}

// Jobs of 2 servers up to a quarter of all, picked at random, fill the cluster.
inline JobList scattered_job_list(const Fabric& fabric, std::uint64_t seed) {
    std::vector<std::string> servers;
    for (const EndpointId id : fabric.hosts()) {
        const std::string& description = fabric.endpoint_node(id).description;
        servers.push_back(description.substr(0, description.find(' ')));
    }
    std::ranges::sort(servers);
    servers.erase(std::unique(servers.begin(), servers.end()), servers.end());
    Shuffler random(seed);
    std::vector<unsigned> free = random.permutation(servers.size());
    JobList list;
    while (free.size() >= 2) {
        const unsigned sizes = std::max<unsigned>(2, std::bit_width(servers.size() / 4)) - 1;
        const auto first = free.end() - std::min<long>(std::ssize(free), 2L << random.below(sizes));
        std::sort(first, free.end());
        JobLine& job = list.jobs.emplace_back(JobLine{0, std::to_string(100 + list.jobs.size()), {}});
        for (auto server = first; server != free.end(); ++server) job.servers.push_back(servers[*server]);
        free.erase(first, free.end());
    }
    return list;
}

inline Workload scattered_jobs(const Fabric& fabric, std::uint64_t seed) {
    Warnings warnings;
    return {find_jobs(fabric, scattered_job_list(fabric, seed), warnings)};
}

inline std::string job_list_text(const JobList& list) {
    std::string text;
    for (const JobLine& job : list.jobs) {
        text += job.name;
        for (const std::string& server : job.servers)
            text += (&server == job.servers.data() ? ' ' : ',') + server;
        text += '\n';
    }
    return text;
}

}  // namespace ibweave

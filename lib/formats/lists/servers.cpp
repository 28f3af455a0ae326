#include "formats/lists/servers.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/counts.h"
#include "fabric/names.h"
#include "fabric/rails.h"

namespace ibweave {
namespace {

std::string without_domain(const std::string& name) {
    return name.substr(0, name.find('.'));
}

class ServerIndex {
public:
    explicit ServerIndex(const Fabric& fabric) : fabric_(fabric) {
        std::vector<EndpointId> hosts = fabric.hosts();
        std::erase_if(hosts, [&](EndpointId id) { return fabric.endpoints()[id].lid_count == 0; });
        std::ranges::sort(hosts, [&](EndpointId a, EndpointId b) { return comes_first(a, b); });
        for (const EndpointId id : hosts) {
            const Node& node = fabric.endpoint_node(id);
            for (const std::string* name : {&node.description, &node.own_description}) {
                const std::string key = in_lower_case(Scanner(*name).word());
                if (key.empty()) continue;
                add_once(by_name_[key], id);
                add_once(by_short_name_[without_domain(key)], id);
            }
        }
        for (InferredServer& server : infer_servers(fabric)) {
            if (server.lacks_a_rail())
                short_of_rails_[std::ranges::min(server.adapters)] = std::move(server.adapters);
        }
    }

    // In order of rail; null if there is no such server.
    const std::vector<EndpointId>* adapters_of(std::string_view name) const {
        const std::string key = in_lower_case(name);
        if (const auto found = by_name_.find(key); found != by_name_.end()) return &found->second;
        // Only one side may lack the domain: two that differ in it are two servers.
        const bool has_domain = key.find('.') != std::string::npos;
        const auto& names = has_domain ? by_name_ : by_short_name_;
        const auto found = names.find(without_domain(key));
        return found == names.end() ? nullptr : &found->second;
    }

    // The adapter after one that is lost takes its traffic too, as the ranks that have none share another's.
    std::vector<EndpointId> with_stand_ins(const std::vector<EndpointId>& own) const {
        const auto found = short_of_rails_.find(std::ranges::min(own));
        if (found == short_of_rails_.end()) return own;
        const std::vector<EndpointId>& left = found->second;
        std::vector<EndpointId> filled = left;
        for (std::size_t rail = 0; rail < left.size(); ++rail) {
            for (std::size_t next = rail; filled[rail] == kNone; ++next)
                filled[rail] = left[next % left.size()];
        }
        return filled;
    }

    // Leaves gaps where a server lacks a device that `fullest` has.
    std::vector<EndpointId> on_rails_of(const std::vector<EndpointId>& fullest,
                                        const std::vector<EndpointId>& own) const {
        if (own.size() == fullest.size()) return own;
        std::vector<EndpointId> placed(fullest.size(), kNone);
        std::size_t rail = 0;
        for (const EndpointId id : own) {
            while (rail < fullest.size() && device_of(fullest[rail]) != device_of(id)) ++rail;
            if (rail == fullest.size()) return own;
            placed[rail++] = id;
        }
        return placed;
    }

private:
    static void add_once(std::vector<EndpointId>& ids, EndpointId id) {
        if (ids.empty() || ids.back() != id) ids.push_back(id);
    }

    Device device_of(EndpointId id) const { return ibweave::device_of(fabric_, id); }

    bool comes_first(EndpointId a, EndpointId b) const {
        const auto first = device_of(a), second = device_of(b);
        if (first.first != second.first) return in_name_order(first.first, second.first);
        return std::pair(fabric_.endpoint_node(a).guid, first.second) <
               std::pair(fabric_.endpoint_node(b).guid, second.second);
    }

    const Fabric& fabric_;
    std::unordered_map<std::string, std::vector<EndpointId>> by_name_, by_short_name_;
    std::unordered_map<EndpointId, std::vector<EndpointId>> short_of_rails_;  // by its lowest adapter
};

}  // namespace

std::vector<Job> find_jobs(const Fabric& fabric, const JobList& list, Warnings& warnings) {
    const ServerIndex index(fabric);
    LineWarnings unknown_servers(list.source, warnings);
    std::vector<Job> jobs;
    for (const JobLine& line : list.jobs) {
        Job job{line.name, {}};
        std::vector<std::string_view> unknown;
        std::unordered_set<EndpointId> seen;
        std::vector<EndpointId> fullest;
        for (const std::string& name : line.servers) {
            const std::vector<EndpointId>* adapters = index.adapters_of(name);
            if (adapters == nullptr) {
                unknown.push_back(name);
            } else if (seen.insert(adapters->front()).second) {
                job.servers.push_back({name, index.with_stand_ins(*adapters)});
                if (job.servers.back().adapters.size() > fullest.size())
                    fullest = job.servers.back().adapters;
            }
        }
        if (!unknown.empty()) {
            unknown_servers.add(
                line.line,
                fmt::format("no adapter's description starts with \"{}\"{}, so it is left out; name the "
                            "adapters after their servers, or list them in the node name map",
                            printable(unknown.front()),
                            unknown.size() > 1 ? fmt::format(" (nor with {} more of the list)",
                                                             count_text(unknown.size() - 1))
                                               : ""));
        }
        if (fullest.empty()) continue;
        for (Server& server : job.servers) server.adapters = index.on_rails_of(fullest, server.adapters);
        jobs.push_back(std::move(job));
    }
    return jobs;
}

}  // namespace ibweave

#include "counters/trees.h"

#include <algorithm>
#include <set>

namespace ibweave::counters {
namespace {

// Returns what enters the tree at its tips.
double grow_tree(const FlowView& view, Root& root) {
    std::vector<bool> is_met(view.sides.size());
    is_met[root.port] = true;
    std::vector<SideId> ports{root.port};
    double entering = 0;
    root.lost_gbps = 0;
    for (std::size_t next = 0; next < ports.size(); ++next) {
        const SideId port = ports[next];
        const EndpointId host = view.sides.host(port);
        const std::vector<SideId> feeders =
            host == kNone ? view.waiting_feeders(port) : std::vector<SideId>();
        if (host != kNone) root.senders.push_back(host);
        if (feeders.empty()) entering += view.gbps(port);
        for (const SideId in : feeders) {
            if (is_met[in]) continue;
            is_met[in] = true;
            ports.push_back(in);
            root.lost_gbps += view.waiting(in) * view.sides.gbps(in);
        }
    }
    root.tree.assign(ports.begin() + 1, ports.end());
    return entering;
}

void find_victims(const FlowView& view, Root& root) {
    const ChannelId hot = view.sides.channel(root.port);
    std::vector<std::pair<SwitchId, Port>> shared;
    for (const SideId port : root.tree) {
        if (const ChannelId id = view.sides.channel(port); id != kNone)
            shared.emplace_back(view.fabric.channels()[id].from, view.fabric.channels()[id].port);
    }
    for (const EndpointId host : view.fabric.hosts()) {
        const Lid lid = view.fabric.endpoints()[host].lid;
        if (host == root.host || raw(lid) >= view.tables->lid_count() || !view.receives(host)) continue;
        const std::span<const Port> tree = view.tables->toward(lid);
        const auto is_held_up_at = [&](const std::pair<SwitchId, Port>& out) {
            return tree[out.first] == out.second && !view.crosses(out.first, host, hot);
        };
        if (std::ranges::any_of(shared, is_held_up_at)) root.victims.push_back(host);
    }
}

std::vector<EndpointId> adapters_of(const Job& job) {
    std::vector<EndpointId> adapters;
    for (const Server& server : job.servers) {
        std::ranges::copy_if(server.adapters, std::back_inserter(adapters),
                             [](EndpointId id) { return id != kNone; });
    }
    return adapters;
}

}  // namespace

void grow_trees(const FlowView& view, std::span<Root> roots) {
    std::vector<std::bitset<kMostTrees>> trees_at(view.sides.size());
    for (std::size_t i = 0; i < roots.size(); ++i) {
        roots[i].victim_gbps = grow_tree(view, roots[i]);
        for (const SideId port : roots[i].tree) trees_at[port][i] = true;
        if (view.tables != nullptr) find_victims(view, roots[i]);
    }
    // What enters a tree may leave by any root that shares a part of it.
    for (Root& root : roots) {
        std::bitset<kMostTrees> sharing;
        for (const SideId port : root.tree) sharing |= trees_at[port];
        for (std::size_t i = 0; i < roots.size(); ++i)
            root.victim_gbps -= sharing[i] ? view.gbps(roots[i].port) : 0;
        root.victim_gbps = roots.size() < kMostTrees ? std::max(0.0, root.victim_gbps) : 0;
    }
}

RootJobs jobs_at(const FlowView& view, const Root& root, const std::vector<Job>& jobs) {
    const std::set<EndpointId> senders(root.senders.begin(), root.senders.end());
    const ChannelId channel = view.sides.channel(root.port);
    const Channel& at = view.fabric.channels()[channel];
    RootJobs found;
    for (std::size_t job = 0; job < jobs.size(); ++job) {
        const std::vector<EndpointId> adapters = adapters_of(jobs[job]);
        std::set<SwitchId> waiting_at;
        for (const EndpointId host : adapters) {
            if (senders.contains(host)) waiting_at.insert(view.fabric.endpoints()[host].at);
        }
        const auto is_behind_root = [&](EndpointId to) {
            if (root.host != kNone || view.tables == nullptr) return to == root.host;
            return view.receives(to) &&
                   view.tables->port(at.from, view.fabric.endpoints()[to].lid) == at.port &&
                   std::ranges::any_of(waiting_at,
                                       [&](SwitchId from) { return view.crosses(from, to, channel); });
        };
        if (std::ranges::any_of(adapters, is_behind_root)) {
            found.causing.push_back(job);
        } else if (!waiting_at.empty()) {
            found.held_up.push_back(job);
        }
    }
    return found;
}

}  // namespace ibweave::counters

#include "counters/trees.h"

#include <algorithm>
#include <set>

namespace ibweave::counters {
namespace {

using TreeSet = std::bitset<kMostTrees>;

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

// Trees overlap, so each route is followed once, and not for each of them.
void find_victims(const FlowView& view, const std::vector<TreeSet>& trees_at, std::span<Root> roots) {
    const Fabric& fabric = view.fabric;
    std::vector<TreeSet> trees_on(fabric.channels().size()), rooted_at(trees_on.size());
    for (SideId side{0}; side < view.sides.size(); ++side) {
        if (const ChannelId id = view.sides.channel(side); id != kNone) trees_on[id] = trees_at[side];
    }
    for (std::size_t i = 0; i < roots.size(); ++i) rooted_at[view.sides.channel(roots[i].port)][i] = true;
    for (const EndpointId host : fabric.hosts()) {
        if (!view.receives(host)) continue;
        const std::span<const Port> tree = view.tree_toward(fabric.endpoints()[host].lid);
        const auto channel_from = [&](SwitchId at) -> ChannelId {
            if (at == kNone || raw(tree[at]) > fabric.switches()[at].port_count) return kNone;
            return fabric.channel_id(at, tree[at]);
        };
        TreeSet holding_up;
        for (SwitchId at{0}; at < tree.size(); ++at) {
            ChannelId channel = channel_from(at);
            // Those that the route enters here, less those whose root it takes.
            TreeSet met = channel == kNone ? TreeSet() : trees_on[channel] & ~holding_up;
            for (unsigned hops = 0; met.any() && channel != kNone && hops < kMaxHops; ++hops) {
                met &= ~rooted_at[channel];
                channel = channel_from(fabric.channels()[channel].to);
            }
            holding_up |= met;
        }
        for (std::size_t i = 0; i < roots.size(); ++i) {
            if (holding_up[i] && host != roots[i].host) roots[i].victims.push_back(host);
        }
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
    std::vector<TreeSet> trees_at(view.sides.size());
    for (std::size_t i = 0; i < roots.size(); ++i) {
        roots[i].victim_gbps = grow_tree(view, roots[i]);
        for (const SideId port : roots[i].tree) trees_at[port][i] = true;
    }
    if (view.tables != nullptr && !roots.empty()) find_victims(view, trees_at, roots);
    // What enters a tree may leave by any root that shares a part of it.
    for (Root& root : roots) {
        TreeSet sharing;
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

// Slow and obvious answers, found by walking each route, for lib/routing's quick ones to be held against.
#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <functional>
#include <optional>
#include <set>

#include "base/shuffler.h"
#include "routing/rules/switch_orders.h"
#include "routing/trees/routes.h"
#include "tests/support/sketch.h"

namespace ibweave::oracle {

using Walk = std::vector<ChannelId>;

// Connected, with parallel cables, mixed rates, switches without hosts and, for odd seeds, two LIDs for each
// host.
inline Fabric any_fabric(unsigned seed, unsigned switches = 8) {
    Shuffler random(seed);
    const auto name = [](std::size_t i) { return fmt::format("s{}", i); };
    Sketch sketch;
    for (unsigned i = 0; i < switches; ++i) sketch.hosts(name(i), i < 2 ? 2 : random.below(3));
    for (unsigned i = 1; i < switches; ++i) sketch.cable(name(i), name(random.below(i)));
    for (unsigned extra = 0; extra < switches; ++extra) {
        const std::size_t a = random.below(switches), b = (a + 1 + random.below(switches - 1)) % switches;
        sketch.cable(name(a), name(b), {.width = static_cast<std::uint8_t>(random.below(4) == 0 ? 1 : 4)});
    }
    return sketch.build(seed % 2);
}

// Up/down from a root that the seed picks; for some seeds, on two layers.
inline TurnRule any_rule(const SwitchGraph& graph, unsigned seed) {
    const TurnRule rule = up_down_rule(graph, adjacency_order(graph, SwitchId(seed % graph.size())));
    return seed % 3 == 0 ? with_free_first_hop(graph, rule) : rule;
}

// A fabric, its problem and routes under a rule, for a test that runs once for each seed.
class OnAnyFabric : public testing::TestWithParam<unsigned> {
protected:
    const Fabric fabric = any_fabric(GetParam());
    const Problem problem{fabric, {}, 2, 1};
    const SwitchGraph& graph = problem.graph;
    const HostClass& hosts = problem.classes.front();
    Routes routes{problem, any_rule(graph, GetParam())};
};

inline auto seeds() {
    return testing::Range(1U, 13U);
}

// Nothing if the entries do not lead there.
inline std::optional<Walk> walk(const SwitchGraph& graph, ConstTree tree, SwitchId from, SwitchId to) {
    Walk taken;
    for (SwitchId at = from; at != to; at = graph.target(taken.back())) {
        if (taken.size() > graph.size() || raw(tree[at]) > graph.fabric().switches()[at].port_count)
            return std::nullopt;
        taken.push_back(graph.channel(at, tree[at]));
        if (graph.target(taken.back()) == kNone) return std::nullopt;
    }
    return taken;
}

// The definition of a legal route: each channel ranks above the one before.
inline bool climbs(const TurnRule& rule, const Walk& route) {
    Rank last = kClosed;
    unsigned arrival_class = 0;
    for (const ChannelId channel : route) {
        if (rule.rank(channel, arrival_class) <= last) return false;
        last = rule.rank(channel, arrival_class);
        arrival_class = rule.arrival(channel);
    }
    return true;
}

// Every walk that meets no switch twice.
inline std::vector<Walk> all_walks(const SwitchGraph& graph, SwitchId from, SwitchId to) {
    std::vector<Walk> found;
    std::set<SwitchId> met;
    Walk taken;
    const std::function<void(SwitchId)> go_on = [&](SwitchId at) {
        if (at == to) return found.push_back(taken);
        met.insert(at);
        for (const Link& link : graph.links(at)) {
            if (met.contains(link.to)) continue;
            taken.push_back(link.channel);
            go_on(link.to);
            taken.pop_back();
        }
        met.erase(at);
    };
    go_on(from);
    return found;
}

inline testing::AssertionResult all_arrive_legally(const Routes& routes, const HostClass& destinations) {
    for (const Destination& to : destinations) {
        for (SwitchId from{0}; from < routes.graph().size(); ++from) {
            const std::optional<Walk> route = walk(routes.graph(), routes.tree(to), from, to.at);
            if (route && climbs(routes.rule, *route) && routes.tree(to)[to.at] == to.exit) continue;
            return testing::AssertionFailure() << "from switch " << from << " to LID " << raw(to.lid);
        }
    }
    return testing::AssertionSuccess();
}

// One host pair at a time.
inline Loads count_loads(const Routes& routes, const HostClass& hosts) {
    const Fabric& fabric = routes.problem->fabric();
    Loads loads(fabric.channels().size());
    for (const Destination& to : hosts) {
        for (const EndpointId from : fabric.hosts()) {
            const Walk route =
                walk(routes.graph(), routes.tree(to), fabric.endpoints()[from].at, to.at).value();
            for (const ChannelId channel : route) loads[channel] += 1.0 / to.lid_count;
        }
    }
    return loads;
}

// Tries every port of every entry, with no turn rule. For a handful of switches and hosts only.
inline double lowest_peak(Routes routes, const HostClass& hosts) {
    const SwitchGraph& graph = routes.graph();
    double lowest = std::numeric_limits<double>::infinity();
    const std::function<void(std::size_t, SwitchId)> choose = [&](std::size_t host, SwitchId at) {
        if (host == hosts.size()) {
            lowest = std::min(lowest, routes.problem->model.peak(count_loads(routes, hosts)));
            return;
        }
        const Destination& to = hosts[host];
        if (at == graph.size()) {
            for (SwitchId from{0}; from < graph.size(); ++from) {
                if (!walk(graph, routes.tree(to), from, to.at)) return;
            }
            return choose(host + 1, SwitchId{0});
        }
        if (at == to.at) return choose(host, at + 1);
        for (const Link& link : graph.links(at)) {
            routes.tree(to)[at] = link.port;
            choose(host, at + 1);
        }
    };
    choose(0, SwitchId{0});
    return lowest;
}

}  // namespace ibweave::oracle

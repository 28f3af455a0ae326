#include "engines/tree/dmodk_formula.h"

#include <algorithm>
#include <bitset>
#include <tuple>

#include "routing/trees/next_hops.h"

namespace ibweave {
namespace {

using PortSet = std::bitset<kMaxPorts + 1>;

// The ports that hosts use on any leaf, if all leaves are cabled alike; otherwise none.
PortSet common_host_ports(const Fabric& fabric, const FatTree& tree,
                          const std::vector<std::vector<EndpointId>>& at) {
    PortSet ports;
    for (const SwitchId leaf : tree.leaves) {
        for (const EndpointId host : at[leaf]) ports.set(raw(fabric.endpoints()[host].switch_port));
    }
    for (const SwitchId leaf : tree.leaves) {
        for (const Channel& channel : fabric.ports(leaf)) {
            const bool is_uplink = channel.joins_switches() && tree.shape.level[channel.to] > 0;
            if (is_uplink && ports[raw(channel.port)]) return {};
        }
    }
    return ports;
}

class DmodkWriter {
public:
    DmodkWriter(Routes& routes, const FatTree& tree)
        : routes_(routes), tree_(tree), slot_(routes.graph().channel_count()) {
        const SwitchGraph& graph = routes.graph();
        for (SwitchId at{0}; at < graph.size(); ++at) {
            unsigned cable = 0;
            SwitchId last = kNone;
            for (const Link& link : graph.links(at)) {
                cable = link.to == last ? cable + 1 : 0;
                last = link.to;
                if (level(link.to) != level(at) + 1) continue;
                slot_[link.channel] = tree.plane[link.to] + cable * tree.planes_above[level(at)];
                slot_[link.reverse] = cable;
            }
        }
    }

    // All `hosts` are on one switch.
    void write(std::span<const Destination> hosts, const std::vector<std::uint64_t>& number,
               NextHops& next) const {
        next.aim_at(hosts.front().at);
        std::vector<Digits> digits(hosts.size() * tree_.height);
        std::vector<Port*> trees;
        trees.reserve(hosts.size());
        for (std::size_t i = 0; i < hosts.size(); ++i) {
            trees.emplace_back(routes_.tree(hosts[i]).data())[hosts[i].at] = hosts[i].exit;
            std::uint64_t rest = number[hosts[i].endpoint] + hosts[i].offset;
            for (unsigned l = 0; l < tree_.height; ++l) {
                const unsigned up = rest % width(l);
                rest /= tree_.planes_above[l];
                digits[l * hosts.size() + i] = {up, up / tree_.planes_above[l], static_cast<unsigned>(rest)};
            }
        }
        std::vector<Port> port_in_slot;
        for (const SwitchId at : next.switches()) {
            const std::span<const Link> choices = next.of(at);
            if (choices.size() == 1) {
                const Port only = choices[0].port;
                for (Port* tree : trees) tree[at] = only;
                continue;
            }
            const auto climbs = [&](const Link& link) { return level(link.to) == level(at) + 1; };
            const bool up = level(at) == 0 || std::any_of(choices.begin(), choices.end(), climbs);
            const unsigned lower = up ? level(at) : level(at) - 1;
            // Going down to several children is a detour round a fault, for which the formula has no answer.
            const bool by_formula = up || choices.front().to == choices.back().to;
            port_in_slot.assign(width(lower), kNoPort);
            for (const Link& link : choices) {
                if (by_formula && climbs(link) == up && slot_[link.channel] < port_in_slot.size()) {
                    port_in_slot[slot_[link.channel]] = link.port;
                }
            }
            for (std::size_t i = 0; i < hosts.size(); ++i) {
                const Digits& digit = digits[lower * hosts.size() + i];
                const Port port = port_in_slot[up ? digit.up : digit.down];
                trees[i][at] = port != kNoPort ? port : choices[(at + digit.rest) % choices.size()].port;
            }
        }
    }

private:
    // What the formula says for one destination, between one level and the next.
    struct Digits {
        unsigned up;
        unsigned down;
        unsigned rest;
    };

    unsigned level(SwitchId at) const { return tree_.shape.level[at]; }
    unsigned width(unsigned lower) const { return tree_.planes_above[lower] * tree_.cables_above[lower]; }

    Routes& routes_;
    const FatTree& tree_;
    std::vector<unsigned> slot_;  // by channel: which digit of the formula selects it
};

// A stand-in for a missing cable may coincide with the route to another LID of the same port.
void separate_lids(Routes& routes, std::span<const Destination> hosts, const NextHops& next) {
    for (const Destination& to : hosts) {
        if (to.lid_count == 1) continue;
        for (const SwitchId at : next.switches()) {
            const std::span<const Link> choices = next.of(at);
            Port& entry = routes.tree(to)[at];
            unsigned least = routes.overlap(to, at, routes.graph().channel(at, entry));
            for (std::size_t i = 0; i < choices.size() && least > 0; ++i) {
                const Link& link = choices[(i + to.endpoint + at) % choices.size()];
                const unsigned overlap = routes.overlap(to, at, link.channel);
                if (overlap < least) std::tie(least, entry) = std::pair(overlap, link.port);
            }
        }
    }
}

}  // namespace

std::vector<EndpointId> number_hosts(const Problem& problem, const FatTree& tree, const HostClass& hosts) {
    const Fabric& fabric = problem.fabric();
    std::vector<bool> is_listed(fabric.endpoints().size());
    for (const EndpointId id : problem.roles.routed_first) is_listed[id] = true;
    std::vector<EndpointId> order;
    std::vector<std::vector<EndpointId>> at(problem.graph.size());
    std::size_t most = 0;
    for (const Destination& to : hosts) {
        if (to.offset > 0) continue;
        (is_listed[to.endpoint] ? order : at[to.at]).push_back(to.endpoint);
        most = std::max(most, at[to.at].size());
    }
    // Gaps would only unbalance a class that is strewn thinly over the leaves, such as storage.
    const bool keeps_gaps = &hosts == &problem.classes.front() && order.empty();
    const PortSet ports = common_host_ports(fabric, tree, at);
    for (const SwitchId leaf : tree.leaves) {
        const std::size_t first = order.size();
        if (keeps_gaps) order.resize(first + (ports.any() ? ports.count() : most), kNone);
        for (std::size_t i = 0; i < at[leaf].size(); ++i) {
            const unsigned port = raw(fabric.endpoints()[at[leaf][i]].switch_port);
            const std::size_t place = keeps_gaps && ports.any() ? ports.count() - (ports >> port).count() : i;
            order.resize(std::max(order.size(), first + place + 1));
            order[first + place] = at[leaf][i];
        }
        at[leaf].clear();
    }
    for (const std::vector<EndpointId>& on_spine : at)
        order.insert(order.end(), on_spine.begin(), on_spine.end());
    return order;
}

void apply_dmodk(Routes& routes, const FatTree& tree, const HostClass& hosts) {
    const Problem& problem = *routes.problem;
    std::vector<std::uint64_t> number(problem.fabric().endpoints().size());
    const std::vector<EndpointId> order = number_hosts(problem, tree, hosts);
    for (std::size_t i = 0; i < order.size(); ++i) {
        if (order[i] != kNone) number[order[i]] = i;
    }
    std::vector<HostClass> on_switch(problem.graph.size());
    for (const Destination& to : hosts) on_switch[to.at].push_back(to);
    const DmodkWriter writer(routes, tree);
    std::vector<NextHops> next(problem.workers.count(), NextHops(routes));
    problem.workers.for_each(on_switch.size(), [&](std::size_t at, unsigned worker) {
        if (on_switch[at].empty()) return;
        writer.write(on_switch[at], number, next[worker]);
        separate_lids(routes, on_switch[at], next[worker]);
    });
}

}  // namespace ibweave

#include "routing/balance/tree_trading.h"

#include <algorithm>

#include "routing/balance/loads.h"

namespace ibweave {
namespace {

using PortLids = std::span<const Destination>;

std::vector<PortLids> ports_of(const HostClass& hosts) {
    std::vector<PortLids> ports;
    for (const Destination& to : hosts) {
        if (to.offset == 0) ports.emplace_back(&to, to.lid_count);
    }
    return ports;
}

class TreeTrader {
public:
    explicit TreeTrader(Routes& routes)
        : routes_(routes), flow_(*routes.problem), open_(routes.graph().size()) {
        for (const HostClass& hosts : routes.problem->classes) {
            for (const PortLids port : ports_of(hosts)) open_[port.front().at].push_back(port);
        }
    }

    // Each host takes the tree that meets the least traffic of its class; on a tie, its own.
    void spread(const HostClass& hosts) {
        Loads loads(routes_.graph().channel_count());
        for (const PortLids port : ports_of(hosts)) {
            std::vector<PortLids>& open = open_[port.front().at];
            std::erase_if(open, [&](PortLids other) { return other.data() == port.data(); });
            PortLids best = port;
            double least = traffic_met(port, loads);
            for (const PortLids other : open) {
                const double met = other.size() == port.size() ? traffic_met(other, loads) : least;
                if (met >= least) continue;
                least = met;
                best = other;
            }
            if (best.data() != port.data()) trade_trees(routes_, port.front(), best.front());
            for_each_load(port, [&](ChannelId channel, double load) { loads[channel] += load; });
        }
    }

private:
    template <class Visit>
    void for_each_load(PortLids port, const Visit& visit) {
        for (const Destination& to : port) {
            const ConstTree tree = routes_.tree(to);
            flow_.trace(tree, to);
            for (const SwitchId at : flow_.carriers())
                visit(routes_.graph().channel(at, tree[at]), to.share() * flow_.weight_behind(at));
        }
    }

    double traffic_met(PortLids port, const Loads& loads) {
        double met = 0;
        for_each_load(port, [&](ChannelId channel, double load) {
            met += load * routes_.problem->model.scaled(channel, loads[channel]);
        });
        return met;
    }

    Routes& routes_;
    TreeFlow flow_;
    std::vector<std::vector<PortLids>> open_;  // by switch: the ports that have not chosen yet
};

}  // namespace

void trade_trees_between_classes(Routes& routes) {
    const std::vector<HostClass>& classes = routes.problem->classes;
    const HostClass& largest = *std::ranges::max_element(classes, {}, &HostClass::size);
    TreeTrader trader(routes);
    for (const HostClass& hosts : classes) {
        if (&hosts != &largest) trader.spread(hosts);
    }
}

void trade_trees(Routes& routes, const Destination& one, const Destination& other) {
    const auto& ports = routes.problem->fabric().endpoints();
    for (unsigned offset = 0;
         offset < std::min(ports[one.endpoint].lid_count, ports[other.endpoint].lid_count); ++offset) {
        const Tree a = routes.tables.toward(one.sibling(offset)),
                   b = routes.tables.toward(other.sibling(offset));
        std::swap_ranges(a.begin(), a.end(), b.begin());
        std::swap(a[one.at], b[one.at]);
    }
}

}  // namespace ibweave

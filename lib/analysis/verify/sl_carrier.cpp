#include "analysis/verify/sl_carrier.h"

#include "base/parallel.h"

namespace ibweave::analysis {
namespace {

Traffic class_of(const Endpoint& source, bool to_host) {
    if (source.lid_count == 0) return 0;
    return source.is_host() && to_host ? kHostTraffic : kManagementTraffic;
}

}  // namespace

SlCarrier::SlCarrier(const Fabric& fabric, UsedTurns& turns, SlSet sls, PathSls granted, unsigned threads)
    : fabric_(fabric),
      turns_(turns),
      sl2vl_(turns.sl2vl()),
      sls_(sls),
      granted_(std::move(granted)),
      starting_(fabric.channels().size() * sl2vl_.depth()),
      first_hops_(fabric.channels().size()),
      leaving_(worker_count(threads)) {
    for (EndpointId id{0}; id < fabric.endpoints().size(); ++id) {
        const Endpoint& source = fabric.endpoints()[id];
        const Traffic sent = class_of(source, true) & traffic_on(sls & sl2vl_.injection(id).passed);
        for (const Channel& channel : fabric.ports(source.at)) {
            const ChannelId out = fabric.channel_id(source.at, channel.port);
            const unsigned number = sl2vl_.map_number(sl2vl_.turn(source.switch_port, out));
            starting_[out * sl2vl_.depth() + number] |= sent & traffic_on(sl2vl_.map(out, number).passed);
        }
    }
}

std::span<const Endpoint> SlCarrier::endpoints_at(SwitchId at) const {
    return {&fabric_.endpoints()[fabric_.switches()[at].self], fabric_.switches()[at].endpoint_count};
}

// Records a route's first turn, and returns the traffic that comes as far as it.
Traffic SlCarrier::enter(const Endpoint& source, ChannelId out, Traffic traffic) {
    add_traffic(sent_, traffic);
    const Traffic entering = turns_.send(EndpointId(&source - fabric_.endpoints().data()), traffic);
    turns_.add({source.switch_port, out, 0, entering});
    return entering;
}

void SlCarrier::start_alike(const RouteTree& tree, std::vector<Traffic>& leaving) {
    const bool to_host = tree.destination().is_host();
    const unsigned depth = sl2vl_.depth();
    for (const std::uint16_t at : tree.arriving()) {
        const ChannelId out = tree.step(at).channel;
        add_traffic(first_hops_[out], to_host ? kHostTraffic : kManagementTraffic);
        for (unsigned number = 0; number < depth; ++number) {
            const Traffic starting = starting_[out * depth + number];
            leaving[at * depth + number] =
                to_host ? starting : traffic_on(sls_of(starting)) & kManagementTraffic;
        }
    }
}

void SlCarrier::start_granted(const RouteTree& tree, std::vector<Traffic>& leaving) {
    const Endpoint& destination = tree.destination();
    std::fill(leaving.begin(), leaving.end(), 0);
    for (const std::uint16_t at : tree.arriving()) {
        const ChannelId out = tree.step(at).channel;
        for (const Endpoint& source : endpoints_at(SwitchId(at))) {
            if (&source == &destination) continue;
            SlSet sls = 0;
            for (unsigned offset = 0; offset < source.lid_count; ++offset) {
                sls |= only(granted_(source.lid_at(offset), tree.lid()));
            }
            const Traffic entering =
                enter(source, out, class_of(source, destination.is_host()) & traffic_on(sls));
            const unsigned number = sl2vl_.map_number(sl2vl_.turn(source.switch_port, out));
            leaving[at * sl2vl_.depth() + number] |= entering & traffic_on(sl2vl_.map(out, number).passed);
        }
    }
}

void SlCarrier::carry(const RouteTree& tree, unsigned worker) {
    const unsigned depth = sl2vl_.depth();
    std::vector<Traffic>& leaving = leaving_[worker];
    leaving.resize(fabric_.switches().size() * depth);
    granted_ ? start_granted(tree, leaving) : start_alike(tree, leaving);
    const std::span<Traffic> cells = turns_.cells();
    const std::span<const std::uint16_t> order = tree.arriving();
    for (std::size_t rank = order.size(); rank-- > 1;) {
        const RouteTree::Step& step = tree.step(order[rank]);
        const ChannelId out = tree.step(step.next).channel;
        const std::size_t turn = sl2vl_.turn(step.enters, out);
        Traffic entering = 0;
        for (unsigned came_by = 0; came_by < depth; ++came_by) {
            const Traffic traffic = leaving[order[rank] * depth + came_by];
            add_traffic(cells[turn * depth + came_by], traffic);
            entering |= traffic;
        }
        const unsigned number = sl2vl_.map_number(turn);
        leaving[step.next * depth + number] |= entering & traffic_on(sl2vl_.map(out, number).passed);
    }
}

VlSet SlCarrier::vls_leaving(const RouteTree& tree, unsigned worker, SwitchId at, Traffic which) const {
    VlSet vls = 0;
    for (unsigned number = 0; number < sl2vl_.depth(); ++number) {
        const Traffic traffic = leaving_[worker][at * sl2vl_.depth() + number] & which;
        if (traffic != 0) vls |= sl2vl_.map(tree.step(at).channel, number).vls(sls_of(traffic));
    }
    return vls;
}

Traffic SlCarrier::finish() {
    for (ChannelId out{0}; out < first_hops_.size(); ++out) {
        const Channel& channel = fabric_.channels()[out];
        for (const Endpoint& source : endpoints_at(channel.from)) {
            if (source.switch_port == channel.port) continue;
            Traffic traffic = 0;
            if ((first_hops_[out] & kHostTraffic) != 0) traffic |= class_of(source, true);
            if ((first_hops_[out] & kManagementTraffic) != 0) traffic |= class_of(source, false);
            enter(source, out, traffic & traffic_on(sls_));
        }
    }
    return sent_;
}

}  // namespace ibweave::analysis

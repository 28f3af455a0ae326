#include "analysis/verify/route_tree.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include "base/error.h"
#include "base/parallel.h"

namespace ibweave::analysis {

RouteTree::RouteTree(const Fabric& fabric, const ForwardingTables& tables)
    : fabric_(&fabric),
      tables_(&tables),
      no_entries_(fabric.switches().size(), kNoPort),
      steps_(fabric.switches().size()),
      depths_(steps_.size() + 1, kDropped),
      order_(steps_.size()),
      last_order_(steps_.size()) {
    if (tables.lid_count() > 0 && tables.toward(kNoLid).size() != steps_.size()) {
        throw Error("the tables are for {} switches, but the fabric has {}; use the tables' own fabric",
                    tables.toward(kNoLid).size(), steps_.size());
    }
    for (const Switch& at : fabric.switches()) ports_.push_back({at.first_channel, at.port_count});
    for (const Channel& channel : fabric.channels()) {
        const std::size_t next = channel.joins_switches() ? channel.to : steps_.size();
        steps_by_channel_.push_back({fabric.channel_id(channel.from, channel.port),
                                     static_cast<std::uint16_t>(next), channel.peer_port});
    }
    std::iota(order_.begin(), order_.end(), 0);
}

void RouteTree::follow(Lid lid) {
    lid_ = lid;
    const std::span<const Port> ports = raw(lid) < tables_->lid_count() ? tables_->toward(lid) : no_entries_;
    const Endpoint& target = destination();
    const bool delivered = ports[target.at] == target.switch_port;
    const bool same_depths = read_steps(ports);
    if (!same_depths || !delivered || depths_[target.at] != 0) rebuild(delivered);
}

// True if all switches but one are still one step deeper than their next, as is usual from one LID of a
// switch to another.
bool RouteTree::read_steps(std::span<const Port> ports) {
    const Ports* ranges = ports_.data();
    const Step* by_channel = steps_by_channel_.data();
    const std::uint16_t* depths = depths_.data();
    Step* steps = steps_.data();
    unsigned misfits = 0;
    for (std::size_t at = 0; at < ports.size(); ++at) {
        // Port 0 leads to no switch either, so it stands in for a port that is not there.
        const unsigned port = raw(ports[at]) <= ranges[at].count ? raw(ports[at]) : 0;
        const Step& step = by_channel[ranges[at].first + port];
        misfits += depths[step.next] + 1 != depths[at];
        steps[at] = step;
    }
    return misfits == 1 && lost_count_ == 0;
}

// Visits in the last LID's order, in which a switch's next is nearly always known already.
void RouteTree::rebuild(bool delivered) {
    order_.swap(last_order_);
    std::fill(depths_.begin(), depths_.end() - 1, kUnknown);
    arriving_count_ = lost_count_ = 0;
    if (delivered) {
        depths_[destination().at] = 0;
        order_[arriving_count_++] = destination().at;
    }
    for (const std::uint16_t at : last_order_) {
        if (depths_[at] != kUnknown) continue;
        if (const std::uint16_t ahead = depths_[steps_[at].next]; ahead < kLoops) {
            depths_[at] = ahead + 1;
            order_[arriving_count_++] = at;
        } else {
            walk_from(at);
        }
    }
    sort_by_depth();
}

// Any tree with the same depths can then keep the order.
void RouteTree::sort_by_depth() {
    const auto shallower = [&](std::uint16_t a, std::uint16_t b) { return depths_[a] < depths_[b]; };
    const std::span<const std::uint16_t> unsorted = arriving();
    if (!std::is_sorted(unsorted.begin(), unsorted.end(), shallower)) {
        starts_.assign(depths_[*std::max_element(unsorted.begin(), unsorted.end(), shallower)] + 2, 0);
        for (const std::uint16_t at : unsorted) ++starts_[depths_[at] + 1];
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        last_order_ = order_;
        for (const std::uint16_t at : unsorted) last_order_[starts_[depths_[at]]++] = at;
        order_.swap(last_order_);
    }
}

void RouteTree::walk_from(std::uint16_t start) {
    std::uint16_t at = start;
    for (; depths_[at] == kUnknown; at = steps_[at].next) {
        depths_[at] = kOnTrail;
        trail_.push_back(at);
    }
    std::uint16_t depth = depths_[at] == kOnTrail ? kLoops : depths_[at];
    for (; !trail_.empty(); trail_.pop_back()) {
        const bool lost = depth >= kLoops;
        depths_[trail_.back()] = lost ? depth : ++depth;
        order_[lost ? order_.size() - ++lost_count_ : arriving_count_++] = trail_.back();
    }
}

void for_each_tree(const Fabric& fabric, const ForwardingTables& tables, Destinations which, unsigned threads,
                   const std::function<void(const RouteTree&, unsigned)>& visit) {
    std::vector<std::optional<RouteTree>> trees(worker_count(threads));
    parallel_for(fabric.switches().size(), threads, [&](std::size_t id, unsigned worker) {
        RouteTree& tree = trees[worker] ? *trees[worker] : trees[worker].emplace(fabric, tables);
        const Switch& at = fabric.switches()[id];
        for (const Endpoint& endpoint : std::span(&fabric.endpoints()[at.self], at.endpoint_count)) {
            if (which == Destinations::Hosts && !endpoint.is_host()) continue;
            for (unsigned offset = 0; offset < endpoint.lid_count; ++offset) {
                tree.follow(endpoint.lid_at(offset));
                visit(tree, worker);
            }
        }
    });
}

std::vector<unsigned> addressed_hosts(const Fabric& fabric) {
    std::vector<unsigned> counts(fabric.switches().size());
    for (const Endpoint& endpoint : fabric.endpoints()) {
        counts[endpoint.at] += endpoint.is_host() && endpoint.lid_count > 0;
    }
    return counts;
}

}  // namespace ibweave::analysis

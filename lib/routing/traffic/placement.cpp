#include "routing/traffic/placement.h"

#include <algorithm>

namespace ibweave {

Placement::Placement(Routes& routes, const KnownTraffic& traffic, const ForwardingTables& pinned,
                     double least_weight)
    : routes_(routes),
      graph_(routes.graph()),
      traffic_(traffic),
      pinned_(pinned),
      least_weight_(least_weight),
      loads_(graph_.channel_count()),
      per_weight_(loads_.size()),
      toll_(loads_.size(), 1),
      has_tolls_at_(graph_.size(), true),
      weight_behind_(graph_.size()) {
    for (const Link& link : graph_.all_links())
        per_weight_[link.channel] = routes.problem->model.scaled(link.channel, 1 / kFullLink);
    for (const Sink& sink : traffic.sinks()) {
        focus(sink);
        for (const SwitchId at : carriers_) loads_[graph_.channel(at, tree_[at])] += weight_behind_[at];
    }
}

void Placement::set_costs(std::vector<float> tolls, double aim) {
    toll_ = std::move(tolls);
    for (SwitchId at{0}; at < graph_.size(); ++at)
        has_tolls_at_[at] =
            std::ranges::any_of(graph_.links(at), [&](const Link& link) { return has_toll(link.channel); });
    aim_ = aim * kJustFull;
}

void Placement::focus(const Sink& sink) {
    for (std::vector<SwitchId>* list : {&carriers_, &newly_reached_}) {
        for (const SwitchId at : *list) weight_behind_[at] = 0;
        list->clear();
    }
    sources_.clear();
    to_ = &sink.to;
    tree_ = routes_.tree(sink.to);
    pins_ = pinned_.toward(sink.to.lid);
    for (const Inflow& inflow : sink.inflows) {
        work_ += inflow.sender_count;
        for (const Sender& sender : traffic_.senders(inflow)) {
            if (sender.weight < least_weight_ || sender.at == sink.to.at || tree_[sender.at] == kNoPort)
                continue;
            sources_.push_back(sender.at);
            walk_route(graph_, tree_, sender.at, sink.to.at, [&](SwitchId at, ChannelId) {
                if (weight_behind_[at] == 0) carriers_.push_back(at);
                weight_behind_[at] += sender.weight;
                ++work_;
                return true;
            });
        }
    }
}

SwitchPath Placement::route_from(SwitchId at) const {
    SwitchPath route;
    walk_route(graph_, tree_, at, to_->at, [&](SwitchId, ChannelId channel) {
        route.channels[route.length++] = channel;
        return route.length < kMaxSwitchHops;
    });
    return route;
}

double Placement::weight_on(const SwitchPath& route) const {
    return weight_behind_[graph_.fabric().channels()[route.channels[0]].from];
}

void Placement::shift(const SwitchPath& route, double weight) {
    work_ += route.length;
    for (const ChannelId channel : route) {
        if (is_in_trial_) old_loads_.emplace_back(channel, loads_[channel]);
        loads_[channel] += weight;
        const SwitchId next = graph_.target(channel);
        if (next == to_->at) break;
        if (weight_behind_[next] == 0) newly_reached_.push_back(next);
        weight_behind_[next] += weight;
    }
}

double Placement::lift(const SwitchPath& route) {
    const double weight = weight_on(route);
    shift(route, -weight);
    double saved = 0;
    for (const ChannelId channel : route) saved += price(channel, weight);
    return saved;
}

double Placement::lay(const SwitchPath& route) {
    const double weight = weight_on(route);
    double cost = 0;
    for (const ChannelId channel : route) {
        cost += price(channel, weight);
        const Channel& out = graph_.fabric().channels()[channel];
        if (is_in_trial_) {
            old_entries_.set(tree_[out.from], out.port);
        } else {
            tree_[out.from] = out.port;
        }
    }
    shift(route, weight);
    return cost;
}

void Placement::begin_trial() {
    is_in_trial_ = true;
    old_entries_.commit();
    old_loads_.clear();
}

void Placement::roll_back() {
    old_entries_.roll_back();
    for (; !old_loads_.empty(); old_loads_.pop_back())
        loads_[old_loads_.back().first] = old_loads_.back().second;
}

}  // namespace ibweave

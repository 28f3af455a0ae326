#include "routing/traffic/chains.h"

#include <algorithm>

namespace ibweave {
namespace {

// Costs that differ by less are equal.
constexpr double kSameCost = 1e-4;

}  // namespace

Chains::Chains(Placement& placement, bool detours)
    : placement_(placement),
      graph_(placement.routes().graph()),
      finder_(placement, RouteFinder::Reach::IdleEntries, detours),
      users_(graph_.channel_count()) {
    for (const Sink& sink : placement.traffic().sinks()) {
        placement.focus(sink);
        for (const SwitchId at : placement.carriers()) {
            if (!placement.is_pinned(at)) users_[graph_.channel(at, placement.tree()[at])].push_back(&sink);
        }
    }
}

bool Chains::relieve(std::size_t longest) {
    const Budget& budget = placement_.routes().problem->budget;
    patience_ = budget.chain_patience_for_each_link * graph_.link_count();
    last_work_ = placement_.work() + budget.chain_effort;
    most_work_ = std::min(last_work_, placement_.work() + patience_);
    for (std::size_t length = 1, idle = 0; idle < budget.idle_chain_sweeps && has_effort_left();) {
        if (sweep(length)) {
            idle = 0;
        } else {
            idle += length == longest;
            length = std::min(2 * length, longest);
        }
    }
    return std::ranges::any_of(graph_.all_links(),
                               [&](const Link& link) { return placement_.is_overloaded(link.channel); });
}

bool Chains::sweep(std::size_t length) {
    bool has_gained = false;
    placement_.count_work(graph_.link_count());
    for (const Link& link : graph_.all_links()) {
        while (placement_.is_overloaded(link.channel) && has_effort_left() &&
               try_chain(link.channel, length)) {
            has_gained = true;
            most_work_ = std::min(last_work_, placement_.work() + patience_);
        }
    }
    return has_gained;
}

bool Chains::try_chain(ChannelId channel, std::size_t length) {
    placement_.begin_trial();
    left_routes_.clear();
    double gain = 0;
    while (left_routes_.size() < length && channel != kNone) {
        const SwitchId source = focus_on_a_user(channel, left_routes_.empty() ? nullptr : in_focus_);
        if (source == kNone) break;
        const SwitchPath& old = left_routes_.emplace_back(in_focus_, placement_.route_from(source)).second;
        gain += placement_.lift(old);
        const bool is_last = left_routes_.size() == length;
        const std::optional<SwitchPath> route =
            finder_.cheapest(old, channel, gain + (is_last ? -kSameCost : kSameCost));
        if (!route) break;
        channel = dearest_on(*route, placement_.weight_behind(source));
        gain -= placement_.lay(*route);
        for (const ChannelId taken : *route) note_user(*in_focus_, taken);
        if (gain > kSameCost) return true;
    }
    placement_.roll_back();
    for (const auto& [sink, route] : left_routes_) {
        for (const ChannelId taken : route) note_user(*sink, taken);
    }
    return false;
}

// Returns a source whose route crosses the channel and may move, or kNone.
SwitchId Chains::focus_on_a_user(ChannelId channel, const Sink* spared) {
    const Channel& out = graph_.fabric().channels()[channel];
    std::vector<const Sink*>& users = users_[channel];
    for (std::size_t untried = users.size(); untried > 0;) {
        std::swap(users[random_.below(untried)], users[untried - 1]);
        in_focus_ = users[--untried];
        if (in_focus_ == spared) continue;
        placement_.focus(*in_focus_);
        if (placement_.weight_behind(out.from) == 0 || placement_.tree()[out.from] != out.port) {
            users.erase(users.begin() + static_cast<long>(untried));
            continue;
        }
        const std::vector<SwitchId>& sources = placement_.sources();
        for (std::size_t i = 0, first = random_.below(sources.size()); i < sources.size(); ++i) {
            const SwitchId source = sources[(first + i) % sources.size()];
            if (!placement_.is_pinned(out.from) &&
                std::ranges::count(placement_.route_from(source), channel) > 0)
                return source;
        }
    }
    return kNone;
}

void Chains::note_user(const Sink& sink, ChannelId channel) {
    std::vector<const Sink*>& users = users_[channel];
    placement_.count_work(1 + users.size() / 8);
    if (std::ranges::find(users, &sink) == users.end()) users.push_back(&sink);
}

// kNone if the weight fits on all of them.
ChannelId Chains::dearest_on(const SwitchPath& route, double weight) {
    ChannelId dearest = kNone;
    double highest = 0;
    for (unsigned i = 0, first = random_.below(route.length); i < route.length; ++i) {
        const ChannelId channel = route.channels[(first + i) % route.length];
        if (const double price = placement_.price(channel, weight); price > highest) {
            highest = price;
            dearest = channel;
        }
    }
    return dearest;
}

}  // namespace ibweave

// Depth first, giving up a route once it costs as much as the best, or as another to the same switch.
#include "routing/traffic/route_finder.h"

#include <algorithm>
#include <utility>

#include "routing/trees/legal_entry.h"

namespace ibweave {

RouteFinder::RouteFinder(Placement& placement, Reach reach, bool detours)
    : placement_(placement),
      graph_(placement.routes().graph()),
      rule_(placement.routes().rule),
      reach_(reach),
      detours_(detours),
      visits_(graph_.size()) {}

std::optional<SwitchPath> RouteFinder::cheapest(const SwitchPath& old, ChannelId avoided, double most) {
    const Tuning& tuning = placement_.routes().problem->tuning;
    const SwitchId start = graph_.fabric().channels()[old.channels[0]].from;
    hops_ = placement_.routes().shortest.hops(placement_.to().at);
    avoided_ = avoided;
    weight_ = placement_.weight_behind(start);
    const bool may_detour = detours_ && hops_[start] < tuning.longest_detoured;
    longest_ = may_detour ? std::max(old.length, hops_[start] + tuning.hops_added) : old.length;
    hop_toll_ = may_detour ? tuning.hop_toll * weight_ / kFullLink : 0;
    least_ = most + hop_toll_ * old.length;
    steps_ = path_.length = best_.length = 0;
    visits_[start] = {++search_, 0};
    go_on(start, 0);
    placement_.count_work(steps_);
    return best_.length > 0 ? std::optional(best_) : std::nullopt;
}

// Most steps end here.
inline void RouteFinder::step(ChannelId channel, double cost) {
    const SwitchId next = graph_.target(channel);
    ++steps_;
    if (channel == avoided_ || next == kNone || path_.length >= longest_) return;
    cost += placement_.price(channel, weight_) + hop_toll_;
    if (cost + hop_toll_ * hops_[next] < least_) enter(channel, next, cost);
}

// The present entry goes first, so that it stays if it does as well as any. Among channels that cost nothing
// there is nothing to choose.
void RouteFinder::go_on(SwitchId at, double cost) {
    const Port present = placement_.tree()[at];
    if (present != kNoPort) step(graph_.channel(at, present), cost);
    const auto is_idle = [&] { return placement_.weight_behind(at) == 0 && !placement_.is_pinned(at); };
    if (path_.length > 0 && !(reach_ == Reach::IdleEntries && is_idle())) return;
    const std::span<const Link> links = graph_.links(at);
    if (!placement_.has_tolls_at(at)) return;
    const std::size_t most_steps = placement_.routes().problem->budget.steps_for_one_route;
    const std::size_t first = random_.below(links.size());
    for (const std::span<const Link> part : {links.subspan(first), links.first(first)}) {
        for (const Link& link : part) {
            if (cost >= least_ || ++steps_ > most_steps) return;
            if (path_.length + hops_[link.to] < longest_ && link.port != present &&
                placement_.has_toll(link.channel))
                step(link.channel, cost);
        }
    }
}

void RouteFinder::enter(ChannelId channel, SwitchId next, double cost) {
    if (visits_[next].search == search_ && visits_[next].cost <= cost) return;

    Rank climbed = kClosed;
    unsigned arrival = 0;
    if (path_.length > 0) {
        const ChannelId last = path_.channels[path_.length - 1];
        climbed = rule_.rank(last, path_.length > 1 ? rule_.arrival(path_.channels[path_.length - 2]) : 0);
        arrival = rule_.arrival(last);
    }
    if (rule_.rank(channel, 0) == kClosed || rule_.rank(channel, arrival) <= climbed) return;

    path_.channels[path_.length++] = channel;
    if (next != placement_.to().at) {
        visits_[next] = {search_, cost};
        go_on(next, cost);
    } else if (suits_those_behind()) {
        least_ = cost;
        best_ = path_;
    }
    --path_.length;
}

// Whether the route is also legal for all packets that its switches are sent.
bool RouteFinder::suits_those_behind() {
    const Tree tree = placement_.tree();
    std::array<Port, kMaxSwitchHops> present;
    const auto out = [&](unsigned i) -> const Channel& {
        return graph_.fabric().channels()[path_.channels[i]];
    };
    for (unsigned i = 0; i < path_.length; ++i) present[i] = std::exchange(tree[out(i).from], out(i).port);

    const auto is_bound = [&](SwitchId at) { return rule_.binds_management || has_hosts_behind(at); };
    Ceiling ceiling = kAtDestination;
    bool is_legal = true, has_changed = false;
    for (unsigned i = path_.length; is_legal && i-- > 0;) {
        ceiling = rule_.through(path_.channels[i], ceiling);
        has_changed |= present[i] != out(i).port;
        if (!has_changed) continue;
        is_legal = is_legal_entry(graph_, rule_, tree, out(i).from, ceiling, is_bound);
        steps_ += graph_.links(out(i).from).size() / 2;
    }
    for (unsigned i = 0; i < path_.length; ++i) tree[out(i).from] = present[i];
    return is_legal;
}

bool RouteFinder::has_hosts_behind(SwitchId at) const {
    return graph_.hosts(at) > 0 || std::ranges::any_of(graph_.links(at), [&](const Link& link) {
               return placement_.tree()[link.to] == link.peer_port && has_hosts_behind(link.to);
           });
}

}  // namespace ibweave

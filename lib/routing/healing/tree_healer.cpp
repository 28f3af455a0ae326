#include "routing/healing/tree_healer.h"

#include <algorithm>
#include <utility>

#include "routing/problem.h"
#include "routing/repair/tree_audit.h"

namespace ibweave {
namespace {

// The fewest blocks would send all that a lost switch has carried over one detour, and that would hold up
// routes that work. So a channel gets more than this times the peak load only where there is no other way.
constexpr double kMostCrowding = 2;

}  // namespace

TreeHealer::TreeHealer(const SwitchGraph& graph, const std::vector<bool>& is_dead, TurnOrder& order,
                       std::vector<double> load, bool may_add_turns)
    : graph_(graph),
      fabric_(graph.fabric()),
      is_dead_(is_dead),
      order_(order),
      load_(std::move(load)),
      crowded_above_(kMostCrowding * std::ranges::max(load_)),
      may_add_turns_(may_add_turns),
      state_(graph.size()) {}

bool TreeHealer::heal(Lid lid, std::span<const Port> entries, std::span<const SwitchId> breaks,
                      HealingStages& stages) {
    lid_ = lid;
    to_ = &fabric_.endpoints()[fabric_.endpoint_of(lid)];
    stages_ = &stages;
    tree_.assign(entries.begin(), entries.end());
    for (; !touched_.empty(); touched_.pop_back()) state_[touched_.back()] = {};
    last_stage_ = 0;
    broken_.assign(breaks.begin(), breaks.end());
    break_behind(broken_);
    if (to_->is_host()) {
        is_for_hosts_ = true;
        count_senders(broken_);
        if (!heal_senders()) return false;
    }
    // What has no way here is left to the sweep.
    is_for_hosts_ = false;
    for (const SwitchId at : touched_) state_[at].after = 0;
    count_senders(broken_);
    while (heal_all(order_.binds_management() ? Leeway::Legal : Leeway::Any, true)) continue;
    return true;
}

// Those whose entry leads to `at`, by a cable that works.
template <class Visit>
void TreeHealer::for_each_child(SwitchId at, const Visit& visit) const {
    for (const Link& link : graph_.links(at)) {
        if (tree_[link.to] == link.peer_port && !is_dead_[link.channel]) visit(link);
    }
}

template <class Visit>
void TreeHealer::for_each_broken_child(SwitchId at, const Visit& visit) const {
    for_each_child(at, [&](const Link& child) {
        if (state_[child.to].is_broken) visit(child);
    });
}

// kNone at a break, and at a switch that gives way.
SwitchId TreeHealer::broken_parent(SwitchId at) const {
    const SwitchId parent = next_switch(graph_, at, tree_[at]);
    return parent != kNone && !is_dead_[out_of(at)] && state_[parent].is_broken ? parent : kNone;
}

// Adds those whose route meets one of `switches`, each after its parent, and marks them all as broken.
void TreeHealer::break_behind(std::vector<SwitchId>& switches) {
    for (std::size_t next = 0; next < switches.size(); ++next) {
        state_[switches[next]].is_broken = true;
        for_each_child(switches[next], [&](const Link& child) { switches.push_back(child.to); });
    }
    touched_.insert(touched_.end(), switches.begin(), switches.end());
}

bool TreeHealer::has_senders() const {
    return std::ranges::any_of(broken_, [&](SwitchId at) { return state_[at].senders > 0; });
}

// The senders are the hosts, or else the switches themselves.
void TreeHealer::count_senders(const std::vector<SwitchId>& switches) {
    for (const SwitchId at : switches) {
        state_[at].height = 0;
        if (state_[at].is_broken) state_[at].senders = is_for_hosts_ ? graph_.hosts(at) : 1;
    }
    for (auto at = switches.rbegin(); at != switches.rend(); ++at) {
        const State& own = state_[*at];
        if (!own.is_broken || broken_parent(*at) == kNone) continue;
        State& parent = state_[broken_parent(*at)];
        parent.senders += own.senders;
        parent.height = std::max(parent.height, own.height + 1);
    }
}

// Each step comes only when those before it are stuck: a switch without senders costs a block, one that gives
// way moves routes that work, and a new turn limits all later ones.
bool TreeHealer::heal_senders() {
    const auto heal_some = [&](Leeway leeway) {
        return heal_all(leeway, true) || heal_all(leeway, false) ||
               std::ranges::any_of(broken_, [&](SwitchId at) { return heal_by_making_way(at, leeway); });
    };
    while (has_senders()) {
        if (heal_all(Leeway::Uncrowded, true)) continue;
        if (!heal_some(Leeway::Legal) && !(may_add_turns_ && heal_some(Leeway::NewTurns))) return false;
    }
    return true;
}

// Whether it has healed any. One new turn may serve many, so it ends after the first.
bool TreeHealer::heal_all(Leeway leeway, bool with_senders) {
    bool has_healed = false;
    for (SwitchId at : broken_) {
        if (!state_[at].is_broken || (state_[at].senders > 0) != with_senders) continue;
        const auto needs_it = [&](const Link& link) { return state_[link.to].senders > 0; };
        if (leeway == Leeway::NewTurns && !with_senders && std::ranges::none_of(graph_.links(at), needs_it))
            continue;
        // Its parent may now go by it, and so heal all its siblings with one write.
        for (Leeway allowed = leeway; at != kNone && (state_[at].senders > 0) == with_senders;) {
            const SwitchId parent = broken_parent(at);
            if (!heal_switch(at, allowed)) break;
            has_healed = true;
            at = parent;
            if (allowed == Leeway::NewTurns) allowed = Leeway::Legal;
        }
        if (has_healed && leeway == Leeway::NewTurns) break;
    }
    return has_healed;
}

// A neighbour's route may work for its own packets, and yet take no others. It then moves to one that does.
bool TreeHealer::heal_by_making_way(SwitchId at, Leeway leeway) {
    if (state_[at].senders == 0) return false;
    for (const Link& link : graph_.links(at)) {
        if (is_dead_[link.channel] || state_[link.to].is_broken || link.to == to_->at) continue;
        find_arrivals(at);
        std::vector<Arrival> guests;
        const auto can_leave = [&](const Arrival& arrival) {
            const TurnOrder::Lane lane = order_.lane(link.channel, arrival.arrival_class);
            guests.push_back({lane, order_.arrival(link.channel)});
            return lane != kNone && (arrival.lane == kNone || order_.is_free({arrival.lane, lane}));
        };
        if (std::ranges::all_of(arrivals_, can_leave) && give_way(link.to, guests, leeway) &&
            heal_switch(at, Leeway::Legal))
            return true;
    }
    return false;
}

bool TreeHealer::give_way(SwitchId at, const std::vector<Arrival>& guests, Leeway leeway) {
    std::vector<SwitchId> moving{at};
    break_behind(moving);
    count_senders(moving);
    find_arrivals(at);
    arrivals_.insert(arrivals_.end(), guests.begin(), guests.end());
    // Any route that has been made so far may have passed here.
    const unsigned after = std::exchange(state_[at].after, last_stage_);
    if (take_best_way(at, leeway)) return true;
    state_[at].after = after;
    for (const SwitchId id : moving) state_[id] = {.after = state_[id].after};
    return false;
}

bool TreeHealer::heal_switch(SwitchId at, Leeway leeway) {
    find_arrivals(at);
    return take_best_way(at, leeway);
}

bool TreeHealer::take_best_way(SwitchId at, Leeway leeway) {
    ways_.clear();
    for (const Link& link : graph_.links(at)) {
        if (is_dead_[link.channel] || state_[link.to].is_broken) continue;
        if (const std::optional<Way> way = way_by(at, link, leeway)) ways_.push_back(*way);
    }
    std::ranges::sort(ways_, {}, &Way::key);
    for (const Way& way : ways_) {
        if (way.link->port == tree_[at] ||
            (is_for_hosts_ && !(way_by(at, *way.link, leeway) && order_.add(turns_))))
            continue;
        take(at, *way.link);
        return true;
    }
    return false;
}

void TreeHealer::find_arrivals(SwitchId at) {
    arrivals_.assign(1, {kNone, 0});
    for_each_broken_child(at, [&](const Link& child) {
        if (state_[child.to].senders == 0) return;
        const auto add = [&](unsigned class_at_child) {
            const Arrival arrival{order_.lane(child.reverse, class_at_child), order_.arrival(child.reverse)};
            if (arrival != arrivals_.back()) arrivals_.push_back(arrival);
        };
        add(0);
        if (!order_.has_layers()) return;
        for_each_broken_child(child.to, [&](const Link& grandchild) {
            if (state_[grandchild.to].senders > 0) add(order_.arrival(grandchild.reverse));
        });
    });
}

// Leaves its turns in `turns_`.
std::optional<TreeHealer::Way> TreeHealer::way_by(SwitchId at, const Link& link, Leeway leeway) {
    Way way{.hops = 1, .load = load_[link.channel], .link = &link};
    turns_.clear();
    const auto can_turn = [&](TurnOrder::Lane from, TurnOrder::Lane to) {
        if (from == kNone || to == kNone) return leeway == Leeway::Any;
        turns_.push_back({from, to});
        way.new_turns += !order_.is_free(turns_.back());
        return way.new_turns == 0 || leeway > Leeway::Legal;
    };
    // Routes for management may have been lost before.
    const auto next_lane = [&](ChannelId in) {
        const SwitchId on = graph_.target(in);
        return next_switch(graph_, on, tree_[on]) != kNone ? order_.lane(out_of(on), order_.arrival(in))
                                                           : kNone;
    };
    TurnOrder::Lane lane = next_lane(link.channel);
    for (const auto& [holder, arrival_class] : arrivals_) {
        const TurnOrder::Lane first = order_.lane(link.channel, arrival_class);
        if ((first == kNone && leeway != Leeway::Any) || (holder != kNone && !can_turn(holder, first)) ||
            (link.to != to_->at && !can_turn(first, lane)))
            return std::nullopt;
    }
    for (SwitchId on = link.to; on != to_->at; ++way.hops) {
        const SwitchId next = next_switch(graph_, on, tree_[on]);
        if (next == kNone || way.hops + state_[at].height >= kMaxSwitchHops) return std::nullopt;
        way.load = std::max(way.load, load_[out_of(on)]);
        const TurnOrder::Lane before = std::exchange(lane, next_lane(out_of(on)));
        if (next != to_->at && !can_turn(before, lane)) return std::nullopt;
        on = next;
    }
    if (leeway == Leeway::Uncrowded && way.load + pairs_of(at) > crowded_above_) return std::nullopt;
    // Detours that meet leave the most room for those that follow.
    if (is_for_hosts_ && way.new_turns > 0) way.load = 0;
    return way;
}

void TreeHealer::take(SwitchId at, const Link& link) {
    const double pairs = pairs_of(at);
    const unsigned senders = state_[at].senders,
                   stage = 1 + std::max(state_[at].after, state_[link.to].after);
    // Until this write, its packets would follow the new entries of those ahead of it.
    for (SwitchId on = broken_parent(at); on != kNone && senders > 0; on = broken_parent(on)) {
        state_[on].senders -= senders;
        state_[on].after = std::max(state_[on].after, stage);
    }
    for (behind_.assign(1, at); !behind_.empty();) {
        const SwitchId healed = behind_.back();
        behind_.pop_back();
        for_each_broken_child(healed, [&](const Link& child) { behind_.push_back(child.to); });
        state_[healed] = {.after = stage};
    }
    tree_[at] = link.port;
    last_stage_ = std::max(last_stage_, stage);

    std::vector<Stage>& stages = is_for_hosts_ ? stages_->for_hosts : stages_->for_management;
    stages.resize(std::max<std::size_t>(stages.size(), stage));
    stages[stage - 1].writes.push_back({lid_, link.port, at});
    if (!is_for_hosts_) return;
    stages_->pairs[at] += pairs;
    for (SwitchId on = at; on != to_->at; on = graph_.target(out_of(on))) load_[out_of(on)] += pairs;
}

}  // namespace ibweave

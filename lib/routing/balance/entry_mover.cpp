#include "routing/balance/entry_mover.h"

#include <algorithm>
#include <limits>

#include "routing/trees/legal_entry.h"

namespace ibweave {

EntryMover::EntryMover(Routes& routes, Loads& loads, const PeakLimits& limits)
    : routes_(routes),
      graph_(routes.graph()),
      model_(routes.problem->model),
      loads_(loads),
      limits_(limits),
      flow_(*routes.problem),
      toll_(graph_.size()),
      met_(graph_.size()) {}

void EntryMover::begin(const Destination& to, double aim, const Loads& seen) {
    seen_ = seen;
    to_ = &to;
    tree_ = routes_.tree(to);
    aim_ = aim;
    flow_.trace(tree_, to);
    work_ += flow_.carriers().size();
}

float EntryMover::set_toll(SwitchId at) {
    const ChannelId channel = graph_.channel(at, tree_[at]);
    return toll_[at] = toll_of(channel) + toll_[graph_.target(channel)];
}

void EntryMover::set_tolls(Moves moves) {
    toll_[to_->at] = met_[to_->at] = 0;
    for (auto at = flow_.inwards().rbegin(); at != flow_.inwards().rend(); ++at) {
        const SwitchId next = flow_.next_when_traced(*at);
        if (next >= graph_.size()) continue;
        const ChannelId channel = graph_.channel(*at, tree_[*at]);
        toll_[*at] = toll_of(channel) + toll_[next];
        if (moves != Moves::Choosy) continue;
        const double others = seen_[channel] - to_->share() * flow_.weight_behind(*at);
        met_[*at] = static_cast<float>(model_.scaled(channel, others)) + met_[next];
    }
}

bool EntryMover::may_move(SwitchId at) {
    return flow_.weight_behind(at) > 0 && (to_->offset > 0 || !limits_.keeps_first_lids) &&
           (limits_.keep == nullptr || limits_.keep->toward(to_->lid)[at] != tree_[at]);
}

// Nearest the destination first: moving a whole branch keeps its routes merged.
void EntryMover::lower_peak_in(const Destination& to, Pass& pass) {
    begin(to, pass.busy.aim() - pass.slack, loads_);
    set_tolls(pass.moves);
    for (const SwitchId at : flow_.carriers()) {
        if (set_toll(at) > pass.slack && may_move(at) && shortlist(at, pass.moves) && try_to_move(at, pass))
            set_toll(at);
    }
}

void EntryMover::scout(const Destination& to, double aim, Moves moves, const Loads& seen) {
    begin(to, aim, seen);
    set_tolls(moves);
    scouted_.clear();
    for (const SwitchId at : flow_.carriers()) {
        if (toll_[at] == 0 || !may_move(at) || !shortlist(at, moves)) continue;
        for (const Link* link : shortlist_) scouted_.emplace_back(at, link);
    }
}

void EntryMover::move_scouted(Pass& pass) {
    for (auto next = scouted_.begin(); next != scouted_.end();) {
        const SwitchId at = next->first;
        shortlist_.clear();
        for (; next != scouted_.end() && next->first == at; ++next) shortlist_.push_back(next->second);
        if (may_move(at)) try_to_move(at, pass);
    }
}

// The excess cost is convex, so only a route with a lower toll can lower it.
bool EntryMover::shortlist(SwitchId at, Moves moves) {
    shortlist_.clear();
    const Tuning& tuning = routes_.problem->tuning;
    const float most = toll_[at] * tuning.excess_left;
    const float most_met = moves == Moves::Choosy ? static_cast<float>(tuning.choosy_traffic_met) * met_[at]
                                                  : std::numeric_limits<float>::infinity();
    work_ += graph_.links(at).size() / 4;
    // First without a branch, as which links pass is all but random.
    std::array<const Link*, kMaxPorts + 1> cheap;
    std::size_t count = 0;
    for (const Link& link : graph_.links(at)) {
        cheap[count] = &link;
        count += int{toll_[link.to] < most} & int{met_[link.to] <= most_met};
    }
    std::size_t kept = 0;
    for (const Link* link : std::span(cheap).first(count)) {
        cheap[kept] = link;
        kept += int{toll_[link->to] + toll_of(link->channel) < most} &
                int{met_[link->to] + model_.scaled(link->channel, seen_[link->channel]) <= most_met};
    }
    for (const Link* link : std::span(cheap).first(kept)) {
        if (can_turn(*link) && link->port != tree_[at]) shortlist_.push_back(link);
    }
    return !shortlist_.empty();
}

// Outwards from the links. A switch without traffic turns towards them just in case, and back if none
// follows.
void EntryMover::draw_onto(const std::vector<Link>& links, const Destination& to, double aim) {
    begin(to, aim, loads_);
    UndoLog undo;
    std::vector<bool> crosses(graph_.size());
    std::vector<Link> offers = links;
    bool has_moved_traffic = false;
    for (std::size_t i = 0; i < offers.size(); ++i) {
        const Link link = offers[i];
        const SwitchId at = graph_.origin(link);
        if (at == to.at || tree_[at] == kNoPort || (crosses[at] && i >= links.size())) continue;
        if (tree_[at] != link.port) {
            if (!try_link(at, link, undo)) continue;
            has_moved_traffic |= flow_.weight_behind(at) > 0;
        }
        crosses[at] = true;
        for (const Link& out : graph_.links(at)) {
            if (!crosses[out.to] && out.to != link.to) offers.push_back(out.turned(at));
        }
    }
    if (!has_moved_traffic) undo.roll_back();
}

bool EntryMover::try_link(SwitchId at, const Link& link, UndoLog& undo) {
    const auto anyhow = [](ChannelId, SwitchId) { return true; };
    const ChannelId present = graph_.channel(at, tree_[at]);
    const int weight = static_cast<int>(flow_.weight_behind(at));
    SwitchPath old_path, path;
    if (!follow(present, at, kMaxSwitchHops, old_path, anyhow) ||
        !follow(link.channel, at, weight > 0 ? longest_after(old_path) : old_path.length, path, anyhow) ||
        routes_.overlap(*to_, at, link.channel) > routes_.overlap(*to_, at, present))
        return false;
    const auto cost_of = [&](const SwitchPath& route) {
        double cost = 0;
        for (const ChannelId channel : route)
            cost += excess_cost(channel, loads_[channel] + weight * to_->share()) -
                    excess_cost(channel, loads_[channel]);
        return cost;
    };
    if (weight > 0) shift(old_path, -weight);
    const bool is_taken = (weight == 0 || cost_of(path) < cost_of(old_path)) && is_legal(at, path);
    if (weight > 0) shift(is_taken ? path : old_path, weight);
    if (!is_taken) return false;
    undo.set(tree_[at], link.port);
    return true;
}

unsigned EntryMover::longest_after(const SwitchPath& old_path) const {
    return limits_.detours ? routes_.problem->tuning.longest_detour(old_path.length) : old_path.length;
}

// False if the route leads back to `from` or is too long, or as soon as go_on(channel, at) says so.
template <class GoOn>
bool EntryMover::follow(ChannelId first, SwitchId from, unsigned longest, SwitchPath& path,
                        const GoOn& go_on) {
    path.length = 0;
    SwitchId at = from;
    for (ChannelId channel = first; path.length < longest && go_on(channel, at); ++work_) {
        path.channels[path.length++] = channel;
        at = graph_.target(channel);
        if (at == to_->at) return true;
        if (at == from) break;
        channel = graph_.channel(at, tree_[at]);
    }
    return false;
}

bool EntryMover::try_to_move(SwitchId at, Pass& pass) {
    const ChannelId present = graph_.channel(at, tree_[at]);
    const int weight = static_cast<int>(flow_.weight_behind(at));
    const double moved = weight * to_->share();
    SwitchPath old_path;
    Cost old_cost{0, 0};
    const auto add_cost = [&](ChannelId channel, SwitchId from) {
        old_cost.first +=
            excess_cost(channel, loads_[channel]) - excess_cost(channel, loads_[channel] - moved);
        old_cost.second += model_.scaled(channel, loads_[channel] - to_->share() * flow_.weight_behind(from));
        return true;
    };
    if (!follow(present, at, kMaxSwitchHops, old_path, add_cost) || old_cost.first == 0) return false;

    shift(old_path, -weight);
    const SwitchPath best = best_route(at, old_path, old_cost, pass);
    shift(best, weight);
    if (best.channels[0] == present) return false;
    if (pass.walls != nullptr) pass.walls->move(to_->lid, at, old_path, best);
    for (const ChannelId channel : best) pass.busy.note(channel);
    pass.undo.set(tree_[at], graph_.fabric().channels()[best.channels[0]].port);
    return true;
}

// The switch's traffic is off the loads meanwhile.
SwitchPath EntryMover::best_route(SwitchId at, const SwitchPath& old_path, Cost old_cost, const Pass& pass) {
    const Moves moves = pass.moves;
    const Tuning& tuning = routes_.problem->tuning;
    const unsigned longest = longest_after(old_path);
    const bool may_detour = longest > old_path.length;
    const unsigned old_overlap = routes_.overlap(*to_, at, old_path.channels[0]);
    const double most_met = moves == Moves::Choosy ? tuning.choosy_traffic_met * old_cost.second
                                                   : std::numeric_limits<double>::infinity();
    const double share = to_->share(), moved = share * flow_.weight_behind(at);
    constexpr double kRounding = 1e-9;
    const bool is_sideways = moves == Moves::AlsoSideways;
    Cost least{old_cost.first * (is_sideways ? 1 + kRounding : 1 - kRounding), 0}, cost;
    // Both parts only grow along a route, so most routes are given up after a step or two.
    const auto may_be_best = [&](ChannelId channel, SwitchId from) {
        const double load = loads_[channel];
        cost.first += excess_cost(channel, load + moved) - excess_cost(channel, load);
        if (!is_sideways)
            cost.second +=
                model_.scaled(channel, load - (from == at ? 0 : share * flow_.weight_behind(from)));
        return cost < least && cost.second <= most_met;
    };
    const std::span<const std::uint8_t> hops = routes_.shortest.hops(to_->at);
    SwitchPath best = old_path;
    SwitchPath path;
    for (const Link* listed : shortlist_) {
        const Link& link = *listed;
        cost = {0, is_sideways ? lots_.below(kMaxPorts) : 0};
        if (!may_detour && hops[link.to] >= longest) continue;
        if (!follow(link.channel, at, longest, path, may_be_best)) continue;
        if (routes_.overlap(*to_, at, link.channel) > old_overlap || !is_legal(at, path)) continue;
        if (pass.walls != nullptr && !pass.walls->allow(to_->lid, at, old_path, path)) continue;
        least = cost;
        best = path;
    }
    return best;
}

// Most illegal routes are so at their first turn.
bool EntryMover::can_turn(const Link& link) const {
    const TurnRule& rule = routes_.rule;
    return link.to == to_->at ||
           rule.rank(link.channel, 0) <
               rule.rank(graph_.channel(link.to, tree_[link.to]), rule.arrival(link.channel));
}

bool EntryMover::has_hosts_behind(SwitchId at) const {
    return graph_.hosts(at) > 0 || std::ranges::any_of(graph_.links(at), [&](const Link& link) {
               return tree_[link.to] == link.peer_port && has_hosts_behind(link.to);
           });
}

// The rule binds all hosts, whether or not they send in this class.
bool EntryMover::is_bound(SwitchId at) {
    return routes_.rule.binds_management || flow_.weight_behind(at) > 0 ||
           (to_->senders != kAllHosts && has_hosts_behind(at));
}

// For the packets that start at `at`, and for those that its neighbours send to it.
bool EntryMover::is_legal(SwitchId at, const SwitchPath& path) {
    const TurnRule& rule = routes_.rule;
    Ceiling ceiling = kAtDestination;
    for (unsigned i = path.length; i-- > 0;) ceiling = rule.through(path.channels[i], ceiling);
    if (ceiling[0] == kClosed) return false;
    work_ += graph_.links(at).size() / 4;
    return is_legal_entry(graph_, rule, tree_, at, ceiling,
                          [&](SwitchId behind) { return is_bound(behind); });
}

}  // namespace ibweave

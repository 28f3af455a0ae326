#include "routing/healing/turn_order.h"

#include <queue>

namespace ibweave {

TurnOrder::TurnOrder(const SwitchGraph& graph, const TurnRule& rule)
    : graph_(&graph),
      rule_(&rule),
      layers_(rule.layer_count()),
      place_(places_of(rule)),
      first_turn_(graph.channel_count()) {
    std::uint32_t turns = 0;
    for (const Link& link : graph.all_links()) {
        first_turn_[link.channel] = turns;
        turns += graph.fabric().switches()[link.to].port_count + 1;
    }
    kept_.resize(turns);
}

std::vector<TurnOrder::Place> TurnOrder::places_of(const TurnRule& rule) const {
    // A lane that moves then lands between two ranks, and leaves those after them alone.
    constexpr Place kRoomPerRank = 1 << 24;
    std::vector<Place> places(graph_->channel_count() * layers_, kClosed);
    for (const Link& link : graph_->all_links()) {
        for (unsigned k = 0; k < rule.class_count(); ++k) {
            Place& place = places[link.channel * layers_ + rule.layer(link.channel, k)];
            place = std::max(place, rule.rank(link.channel, k) * kRoomPerRank);
        }
    }
    return places;
}

void TurnOrder::be_sparing(const TurnRule& usual) {
    usual_ = places_of(usual);
}

std::size_t TurnOrder::index_of(Turn turn) const {
    const ChannelId in(turn.from / layers_);
    return first_turn_[in] + turn.to / layers_ - graph_->channel(graph_->target(in), Port{0});
}

void TurnOrder::keep(ChannelId in, ChannelId out) {
    for (unsigned k = 0; k < rule_->class_count(); ++k) {
        const Turn turn{lane(in, k), lane(out, arrival(in))};
        if (turn.from != kNone && turn.to != kNone && climbs(turn)) kept_[index_of(turn)] |= bit_of(turn);
    }
}

void TurnOrder::close(ChannelId channel) {
    for (unsigned layer = 0; layer < layers_; ++layer) place_[channel * layers_ + layer] = kClosed;
}

template <class Visit>
void TurnOrder::for_each_after(Lane from, const Visit& visit) const {
    const ChannelId in(from / layers_);
    for (const Link& out : graph_->links(graph_->target(in))) {
        if ((kept_[first_turn_[in] + raw(out.port)] >> from % layers_ & 1) == 0) continue;
        if (const Lane to = lane(out.channel, arrival(in)); to != kNone) visit(to);
    }
    // Arrival class 0 must never rank above another.
    for (unsigned k = 1; k < rule_->class_count() && from == lane(in, 0); ++k) {
        if (const Lane other = lane(in, k); other != kNone && other != from) visit(other);
    }
}

// In the old order, so that a lane has its new place before it passes that on.
bool TurnOrder::make_room(Turn turn) {
    std::priority_queue<std::pair<Place, Lane>, std::vector<std::pair<Place, Lane>>, std::greater<>> pushed;
    const Place limit = place_[turn.from];
    std::vector<bool> is_pushed(place_.size());
    const auto push = [&](Lane lane, Place behind) {
        if (place_[lane] > behind) return;
        if (!is_pushed[lane]) {
            is_pushed[lane] = true;
            pushed.emplace(place_[lane], lane);
            moved_.emplace_back(lane, place_[lane]);
        }
        place_[lane] = behind + 1;
    };
    for (push(turn.to, limit); !pushed.empty() && !is_pushed[turn.from];) {
        const Lane next = pushed.top().second;
        pushed.pop();
        for_each_after(next, [&](Lane after) {
            ++effort_;
            push(after, place_[next]);
        });
    }
    return !is_pushed[turn.from];
}

bool TurnOrder::add(std::span<const Turn> turns) {
    moved_.clear();
    const std::size_t widened_before = widened_at_.size();
    std::vector<Turn> added;
    for (const Turn turn : turns) {
        if (!climbs(turn)) widened_at_.push_back(graph_->target(ChannelId(turn.from / layers_)));
        if (!climbs(turn) && !make_room(turn)) {
            for (; !moved_.empty(); moved_.pop_back()) place_[moved_.back().first] = moved_.back().second;
            for (const Turn taken_back : added) kept_[index_of(taken_back)] &= ~bit_of(taken_back);
            widened_at_.resize(widened_before);
            return false;
        }
        if (!is_kept(turn)) added.push_back(turn);
        kept_[index_of(turn)] |= bit_of(turn);
    }
    return true;
}

TurnRule TurnOrder::rule() const {
    const std::vector<Rank> ranks = ranks_by(place_);
    TurnRule rule = *rule_;
    for (const Link& link : graph_->all_links()) {
        for (unsigned k = 0; k < rule.class_count(); ++k) {
            const Lane own = lane(link.channel, k);
            rule.set(link.channel, k, rule.layer(link.channel, k), own != kNone ? ranks[own] : kClosed);
        }
    }
    return rule;
}

}  // namespace ibweave

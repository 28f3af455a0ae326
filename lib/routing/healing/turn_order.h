// A turn rule that can take further turns. It knows which turns are in use, and makes room for a new one by
// moving later all that must follow it, so no turn in use is lost. Our own derivation.
#pragma once

#include <span>

#include "routing/rules/turn_rule.h"

namespace ibweave {

// Copyable. The graph and the rule must outlive it.
class TurnOrder {
public:
    // One layer of one channel.
    using Lane = std::uint32_t;
    struct Turn {
        Lane from;
        Lane to;
    };

    TurnOrder(const SwitchGraph& graph, const TurnRule& rule);

    // Packets go from one channel to the other, on any layers that the rule allows.
    void keep(ChannelId in, ChannelId out);
    void close(ChannelId channel);

    unsigned class_count() const { return rule_->class_count(); }
    bool binds_management() const { return rule_->binds_management; }
    bool has_layers() const { return layers_ > 1; }
    unsigned arrival(ChannelId in) const { return rule_->arrival(in); }
    // kNone if it is closed.
    Lane lane(ChannelId out, unsigned arrival_class) const {
        const Lane lane = out * layers_ + rule_->layer(out, arrival_class);
        return rule_->rank(out, arrival_class) != kClosed && place_[lane] != kClosed ? lane : kNone;
    }
    // Whether it may be taken without a thought. At first that is any turn which climbs.
    bool is_free(Turn turn) const {
        return climbs(turn) && (usual_.empty() || usual_[turn.from] < usual_[turn.to] || is_kept(turn));
    }
    // From now on only the turns of that rule, and those that are kept. A turn that climbs by chance saves a
    // block, but may close the cycle that keeps out a turn which is needed.
    void be_sparing(const TurnRule& usual);

    // Keeps them all or, if they would close a cycle, changes nothing.
    bool add(std::span<const Turn> turns);

    // Where add() has made room for a turn, in that order.
    const std::vector<SwitchId>& widened_at() const { return widened_at_; }
    // The turns that add() has looked at.
    std::size_t effort() const { return effort_; }
    TurnRule rule() const;

private:
    using Place = std::int64_t;

    std::vector<Place> places_of(const TurnRule& rule) const;
    bool climbs(Turn turn) const { return place_[turn.from] < place_[turn.to]; }
    std::size_t index_of(Turn turn) const;
    std::uint8_t bit_of(Turn turn) const { return 1U << turn.from % layers_; }
    bool is_kept(Turn turn) const { return (kept_[index_of(turn)] & bit_of(turn)) != 0; }
    template <class Visit>
    void for_each_after(Lane from, const Visit& visit) const;
    bool make_room(Turn turn);

    const SwitchGraph* graph_;
    const TurnRule* rule_;
    unsigned layers_;
    std::vector<Place> place_, usual_;       // by lane
    std::vector<std::uint32_t> first_turn_;  // by channel
    std::vector<std::uint8_t> kept_;         // by turn: a bit for each layer of the channel before it
    std::vector<SwitchId> widened_at_;
    std::size_t effort_ = 0;
    std::vector<std::pair<Lane, Place>> moved_;  // by the add() under way, with their places before
};

}  // namespace ibweave

// An order of the (channel, layer) pairs that every route must climb. No cycle can climb all the way round,
// which is the proof against deadlock.
//
// A switch picks the layer from its input and output port. Inputs that lead to the same choices form an
// arrival class. Class 0 is for packets that start at the switch, and must never rank above another class.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "graph/switch_graph.h"

namespace ibweave {

using Rank = std::uint32_t;
inline constexpr Rank kClosed = 0;  // as a rank: not for host traffic
inline constexpr Rank kTopRank = kNone;
inline constexpr unsigned kMaxArrivalClasses = 4;

// For a switch on a route, by arrival class: the channel that brings a packet must rank below this.
using Ceiling = std::array<Rank, kMaxArrivalClasses>;
inline constexpr Ceiling kAtDestination{kTopRank, kTopRank, kTopRank, kTopRank};
inline constexpr Ceiling kNoLegalRoute{};

class TurnRule {
public:
    TurnRule() = default;
    // Every channel starts closed, on layer 0 and in arrival class 0.
    TurnRule(const SwitchGraph& graph, unsigned class_count)
        : class_count_(class_count),
          rank_(graph.channel_count() * class_count, kClosed),
          layer_(rank_.size()),
          arrival_(graph.channel_count()) {}

    // Equal layers of one channel must get equal ranks.
    void set(ChannelId out, unsigned arrival_class, unsigned layer, Rank rank) {
        rank_[out * class_count_ + arrival_class] = rank;
        layer_[out * class_count_ + arrival_class] = layer;
        layer_count_ = std::max(layer_count_, layer + 1);
    }
    void set_arrival(ChannelId in, unsigned arrival_class) { arrival_[in] = arrival_class; }

    unsigned class_count() const { return class_count_; }
    unsigned layer_count() const { return layer_count_; }
    unsigned arrival(ChannelId in) const { return arrival_[in]; }
    unsigned layer(ChannelId out, unsigned arrival_class) const {
        return layer_[out * class_count_ + arrival_class];
    }
    Rank rank(ChannelId out, unsigned arrival_class) const {
        return rank_[out * class_count_ + arrival_class];
    }

    // Whether packets that start at the channel's switch may take it to a switch with that ceiling.
    bool admits(ChannelId out, const Ceiling& beyond) const {
        const Rank first = rank(out, 0);
        return first != kClosed && first < beyond[arrival_[out]];
    }
    // The ceiling of a switch that forwards by `out`.
    Ceiling through(ChannelId out, const Ceiling& beyond) const {
        const Rank limit = beyond[arrival_[out]];
        // A loop of fixed length, so that the result stays in registers.
        Ceiling ceiling;
        for (unsigned k = 0; k < kMaxArrivalClasses; ++k)
            ceiling[k] = k < class_count_ && rank(out, k) < limit ? rank(out, k) : kClosed;
        return ceiling;
    }

    // Whether the routes from one switch to another must obey the rule.
    bool binds(const SwitchGraph& graph, SwitchId from, SwitchId to) const {
        return binds_management || (graph.hosts(from) > 0 && graph.hosts(to) > 0);
    }

    // False for a rule that cannot reach every switch from every switch, such as dimension order on a KNS.
    bool binds_management = true;
    // All switches, in an order in which a multicast tree can grow legally.
    std::vector<SwitchId> growth_order;
    // If set, multicast obeys this instead: a rule with the same layers that allows every turn of this one.
    std::shared_ptr<const TurnRule> wider_for_multicast;

private:
    unsigned class_count_ = 1;
    unsigned layer_count_ = 1;
    std::vector<Rank> rank_;
    std::vector<std::uint8_t> layer_;
    std::vector<std::uint8_t> arrival_;
};

// Ranks within an up/down phase are below this, so a phase's number times this keeps phases apart.
inline constexpr Rank kPhaseSpan = 2 * kMaxSwitches + 2;

// The rank of a step between two places in an order of switches: all steps up, then all steps down.
constexpr Rank up_down_rank(unsigned from_position, unsigned to_position) {
    return to_position < from_position ? kMaxSwitches - from_position : kMaxSwitches + 1 + from_position;
}

constexpr bool is_up(Rank within_phase) {
    return within_phase <= kMaxSwitches;
}

// Ranks in the order of `places`, which may be far apart. Place 0 is kClosed.
std::vector<Rank> ranks_by(const std::vector<std::int64_t>& places);

// Up*/down*, where up is towards the front of `order`. It serves every pair if each switch but the first of
// its component has an earlier neighbour.
TurnRule up_down_rule(const SwitchGraph& graph, std::vector<SwitchId> order);

// A one-layer rule moved to layer 1, with each packet's first hop on layer 0. Nothing waits for layer 0, so
// any turn may follow the first hop.
TurnRule with_free_first_hop(const SwitchGraph& graph, const TurnRule& rule);

}  // namespace ibweave

// The layers that a turn puts packets on, read from SL2VL tables of any origin.
//
// A channel's VLs are split into layers, and a turn uses each layer that its map has a VL of. So a credit
// loop on any mix of SLs is a cycle of layers too, and the planner can forget about SLs.
#pragma once

#include <vector>

#include "fabric/update_plan.h"

namespace ibweave {

using LayerSet = std::uint8_t;

// Whose SL2VL tables the switches hold.
enum class Maps : std::uint8_t { Old, New, Both };

class TurnLayers {
public:
    explicit TurnLayers(const Transition& transition);

    unsigned count() const { return count_; }
    // Whether any turn between cables towards a switch gets another map.
    bool maps_differ() const { return maps_differ_; }
    void use(Maps maps) { in_use_ = maps; }

    LayerSet of(Port in, ChannelId out) const {
        return count_ == 1 ? 1 : in_use(turns_[first_turn_[out] + raw(in)]);
    }
    LayerSet from_hosts(ChannelId out) const { return count_ == 1 ? 1 : in_use(from_hosts_[out]); }

private:
    struct Sides {
        LayerSet before = 0, after = 0, both = 0;
    };

    void add_channel(const Transition& transition, ChannelId out);
    LayerSet in_use(Sides sides) const {
        return in_use_ == Maps::Old ? sides.before : in_use_ == Maps::New ? sides.after : sides.both;
    }

    unsigned count_ = 1;
    bool maps_differ_ = false;
    Maps in_use_ = Maps::New;
    std::vector<std::size_t> first_turn_;
    std::vector<Sides> turns_, from_hosts_;
};

}  // namespace ibweave

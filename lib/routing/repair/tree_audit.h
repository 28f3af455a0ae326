#pragma once

#include <vector>

#include "routing/trees/shortest_trees.h"

namespace ibweave {

// Finds which entries of a tree lead to the destination, and which of those do so legally.
class TreeAudit {
public:
    explicit TreeAudit(const SwitchGraph& graph)
        : graph_(graph), state_(graph.size()), ceiling_(graph.size()) {}

    // Returns how many entries arrive but break the rule. Without a rule, all that arrive are sound.
    std::size_t inspect(ConstTree tree, SwitchId destination, const TurnRule* rule);
    // Sets each entry that the last inspection did not find sound to kNoPort.
    void clear_unsound(Tree tree) const;

    bool is_sound(SwitchId at) const { return state_[at] == State::Sound; }
    const Ceiling& ceiling(SwitchId at) const { return ceiling_[at]; }
    void note_sound(SwitchId at, const Ceiling& ceiling) {
        state_[at] = State::Sound;
        ceiling_[at] = ceiling;
    }

private:
    enum class State : std::uint8_t { Unknown, Lost, Illegal, Sound };

    const SwitchGraph& graph_;
    std::vector<State> state_;
    std::vector<Ceiling> ceiling_;
    std::vector<SwitchId> path_;
};

// The switch that an entry leads to, or kNone. The entry may hold any port.
SwitchId next_switch(const SwitchGraph& graph, SwitchId at, Port port);

}  // namespace ibweave

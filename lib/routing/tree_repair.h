// Mends one destination's tree after the fabric has changed, keeping each entry that still works.
#pragma once

#include <vector>

#include "routing/routes.h"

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

class TreeRepair {
public:
    // `loads` steer the choice of new entries, and grow by them, roughly.
    TreeRepair(Routes& routes, Loads& loads, bool detours);

    // Fills the destination's kNoPort entries, with those of `old` where they work again.
    void mend(const Destination& to, ConstTree old);

private:
    bool fill_gaps(const Destination& to, ConstTree old);
    bool fill(const Destination& to, SwitchId at, Port old, bool may_wait);
    std::pair<unsigned, double> cost_by(const Destination& to, ChannelId first) const;

    Routes& routes_;
    const SwitchGraph& graph_;
    Loads& loads_;
    bool detours_;
    TreeAudit audit_;
    std::vector<SwitchId> gaps_;
};

}  // namespace ibweave

// Finds out which cables between switches have gone, by asking a few ports. No packet crosses a cable that
// has not just been found Active. So none is lost on a dead cable, and none reaches another switch than it is
// for.
#pragma once

#include "manager/packet.h"

namespace ibweave {

class PortSurvey {
public:
    // The fabric and the load must outlive it. The `inactive` cables are known to carry nothing, and count as
    // lost if routes put a `load` on one of their channels.
    PortSurvey(const Fabric& fabric, SwitchId home, const std::vector<CableId>& inactive,
               const std::vector<double>& load);

    // All cables of the switch are to be asked about, unless a dead neighbour explains its trap.
    void note_trap(SwitchId from);
    // path_to() is to be of use for it.
    void want_path_to(SwitchId at) { is_wanted_[at] = true; }

    // Empty once all is known that is wanted, and can be reached.
    std::vector<Packet> next_round();
    void note(const Packet& probe, bool is_active);

    // In the order in which they were found.
    const std::vector<CableId>& lost() const { return lost_; }
    // Whether routes take one of them.
    bool has_broken_routes() const { return has_broken_routes_; }
    bool is_down(CableId cable) const { return states_[cable] == State::Down; }
    std::size_t probes() const { return probes_; }
    bool reaches(SwitchId at) const { return at == home_ || way_in_[at] != kNone; }
    // Whether switches are out of reach that may still be joined to each other.
    bool is_split() const;
    DirectedPath path_to(SwitchId at) const;

private:
    enum class State : std::uint8_t { Unknown, Asked, Active, Down };

    bool is_link(const Channel& port) const { return port.joins_switches() && port.to != port.from; }
    bool is_in(const Channel& port, State state) const {
        return is_link(port) && states_[port.cable] == state;
    }
    bool carries_routes(const Channel& port) const {
        return load_[port.reverse] + load_[fabric_.channels()[port.reverse].reverse] > 0;
    }
    bool seems_dead(SwitchId at) const;
    void suspect(SwitchId at);
    void find_ways();
    std::vector<Packet> probes_due();
    void take_up_traps();

    const Fabric& fabric_;
    const std::vector<double>& load_;
    SwitchId home_;
    std::vector<State> states_;  // by cable
    std::vector<CableId> lost_;
    bool has_broken_routes_ = false;
    std::vector<SwitchId> traps_, suspects_;
    std::vector<bool> is_suspect_, is_wanted_;
    std::size_t probes_ = 0;

    bool has_ways_ = false;
    std::vector<ChannelId> way_in_;  // by switch
    std::vector<SwitchId> reached_;  // each after the one that it is reached from
};

}  // namespace ibweave

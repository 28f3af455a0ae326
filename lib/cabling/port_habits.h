// Installers cable like switches alike, so a switch's peers tell which port a cable belongs in.
#pragma once

#include <map>
#include <vector>

#include "topology/shape.h"

namespace ibweave::cabling {

// Peers are on the same level. The fabric and the shape must outlive it.
class PortHabits {
public:
    PortHabits(const Fabric& fabric, const Shape& shape) : fabric_(fabric), shape_(shape) {}

    // The empty ports of `at` that most peers use for the same cable as one to `far`.
    std::vector<Port> empty_ports_toward(SwitchId at, SwitchId far) const;
    // Those that most use for any cable to that level.
    std::vector<Port> empty_ports_to_level(SwitchId at, unsigned level);
    // Whether most peers use that port for the same cable as one to `far`.
    bool is_usual(SwitchId at, Port port, SwitchId far) const;
    // How many peers of either end have the same cable at the same port.
    unsigned support(ChannelId id) const;

private:
    // Of the peers that have such a cable, how many use each port for it.
    struct Poll {
        std::map<Port, unsigned> votes;
        unsigned voters = 0;
    };

    template <class Wanted>
    void ask(SwitchId peer, const Wanted& leads_there, Poll& poll) const;
    Poll same_cable_poll(SwitchId at, SwitchId far) const;
    bool runs_alongside(std::pair<SwitchId, SwitchId> cable, std::pair<SwitchId, SwitchId> other) const;
    std::vector<Port> winners_empty_on(SwitchId at, const Poll& poll) const;

    const Fabric& fabric_;
    const Shape& shape_;
    std::map<std::pair<unsigned, unsigned>, Poll> level_polls_;
};

}  // namespace ibweave::cabling

// The turns that host traffic can take while switches hold either of two ports, and either of two SL2VL maps.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "analysis/verify/credit_loop.h"
#include "analysis/verify/sl2vl_index.h"

namespace ibweave::analysis {

// Copyable. The fabric and the indices must outlive it.
class MixedTurns {
public:
    // A map's slot is its number in its index, after the slots of the indices before.
    struct Packet {
        ChannelId on;
        unsigned slot;
    };

    MixedTurns(const Fabric& fabric, std::vector<const Sl2VlIndex*> maps);

    // Of the packets from all hosts to one LID, by the two ports of each switch, until they come to one of
    // `stops`. Returns those that do.
    std::vector<Packet> add_unicast_up_to(std::span<const SwitchId> stops, std::span<const Port> first,
                                          std::span<const Port> second);
    // The rest: of those packets, and of the hosts on the stops. Only the stops may have other ports by now.
    void add_unicast_from(std::span<const SwitchId> stops, std::span<const Packet> stopped,
                          std::span<const Port> first, std::span<const Port> second);
    void add_multicast(std::span<const ChannelId> ports);

    CreditLoop credit_loop() const;

private:
    using TwoPorts = std::array<std::span<const Port>, 2>;

    template <class Visit>
    void for_each_way(const TwoPorts& ports, SwitchId at, const Visit& visit) const;
    void send_from_hosts(const TwoPorts& ports, SwitchId at);
    std::vector<Packet> forward_all(const TwoPorts& ports);
    void send(Port in, ChannelId out);
    void pass(Packet packet, ChannelId out);
    void add_waits(ChannelId held, const CableMap& held_by, const Channel& wanted,
                   std::vector<Wait>& waits) const;
    std::vector<Wait> waits(Grain grain) const;

    const Fabric* fabric_;
    std::vector<const Sl2VlIndex*> maps_;
    unsigned slots_ = 0;
    std::vector<Port> sources_;                // host ports; one to a switch if maps do not tell them apart
    std::vector<std::uint32_t> first_source_;  // by switch
    std::vector<bool> is_stop_;
    std::vector<std::uint8_t> is_taken_;  // by turn, and by the slot that the packet came by
    std::vector<std::uint32_t> seen_in_;  // by channel and slot
    std::uint32_t round_ = 0;
    std::vector<Packet> in_flight_;
};

}  // namespace ibweave::analysis

// The routes between the hosts that may be tested, and which of them cross each channel.
#pragma once

#include <span>

#include "fabric/pair_tests.h"
#include "fabric/tables.h"

namespace ibweave::pairs {

// One direction of a cable: a switch's channel, or a host's own way into its switch.
using Leg = std::uint32_t;

class TestableRoutes {
public:
    // The fabric and the tables must outlive it. `hosts` ascend; routers and those without a LID are left
    // out.
    TestableRoutes(const Fabric& fabric, const Tables& tables, std::vector<EndpointId> hosts);

    const Fabric& fabric() const { return fabric_; }
    const std::vector<EndpointId>& hosts() const { return hosts_; }
    const std::vector<EndpointId>& hosts_at(SwitchId at) const { return hosts_at_[at]; }
    bool may_pair(PairTest test) const;
    // Then packets may leave their static routes, and only the hosts' own legs are known.
    bool is_adaptive() const { return tables_.has_choices(); }

    std::size_t leg_count() const { return fingerprints_.size(); }
    Leg leg_from(EndpointId host) const { return fabric_.channels().size() + host; }
    Leg leg_to(EndpointId host) const { return fabric_.channel_to(fabric_.endpoints()[host]); }
    bool leaves_a_host(Leg leg) const { return leg >= fabric_.channels().size(); }
    // kNone between switches.
    EndpointId host_of(Leg leg) const;
    CableId cable_of(Leg leg) const;
    // Whether a test is known to cross it.
    bool is_testable(Leg leg) const {
        return fingerprints_[leg] != 0 && (!is_adaptive() || host_of(leg) != kNone);
    }
    const std::vector<Leg>& testable_legs(CableId cable) const { return legs_of_[cable]; }
    // Two legs, or two cables, have the same only if every route takes both or neither.
    std::uint64_t leg_fingerprint(Leg leg) const { return fingerprints_[leg]; }
    std::uint64_t fingerprint(CableId cable) const;

    // kNone if the switch has no cabled port for that host.
    ChannelId next(SwitchId at, EndpointId destination) const;
    // Empty if it does not arrive.
    std::vector<Leg> route(PairTest test) const;
    // Of a channel between switches.
    std::span<const EndpointId> destinations_over(ChannelId channel) const { return destinations_[channel]; }

private:
    void follow_all();

    const Fabric& fabric_;
    const Tables& tables_;
    std::vector<EndpointId> hosts_;
    ListBy<SwitchId, std::vector<EndpointId>> hosts_at_;
    ListBy<ChannelId, std::vector<EndpointId>> destinations_;
    std::vector<std::uint64_t> fingerprints_;  // by leg; 0 if no route takes it
    ListBy<CableId, std::vector<Leg>> legs_of_;
};

}  // namespace ibweave::pairs

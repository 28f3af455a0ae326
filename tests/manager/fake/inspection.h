// What packets would do on a fake fabric. It shares no logic with routing, the planner or their checks.
#pragma once

#include <string>

#include "tests/manager/fake/fake_fabric.h"

namespace ibweave::fake {

// For each host, and each switch as a source.
class Arrivals {
public:
    Arrivals() = default;
    explicit Arrivals(const FakeFabric& fabric);

    bool arrives(std::size_t host, SwitchId from) const { return arrives_[host * switches_ + from]; }
    // The switches of a forwarding loop toward any LID, if there is one.
    const std::vector<SwitchId>& loop() const { return loop_; }

private:
    std::size_t switches_ = 0;
    std::vector<bool> arrives_;
    std::vector<SwitchId> loop_;
};

// By switch: its hosts whose cable is Active.
std::vector<unsigned> active_hosts(const FakeFabric& fabric);
// The switches of a credit loop of host traffic, multicast included. Empty if there is none.
std::vector<SwitchId> credit_loop(const FakeFabric& fabric);
// By cable: whether any route between hosts that arrives crosses it.
std::vector<bool> cables_in_use(const FakeFabric& fabric, const Arrivals& arrivals);
// The hosts that a group's packets from `sender` reach.
std::set<EndpointId> reached_by_multicast(const FakeFabric& fabric, Lid group, EndpointId sender);

}  // namespace ibweave::fake

// The switches as a plain graph with capacities: all that distances and bounds need.
#pragma once

#include <span>
#include <vector>

#include "fabric/fabric.h"

namespace ibweave::analysis {

// All the channels from one switch to another.
struct Trunk {
    SwitchId from = kNone;
    SwitchId to = kNone;
    double capacity = 0;
};

// The result of a search, with buffers that the next one reuses.
template <class Distance>
struct Search {
    std::vector<SwitchId> order;      // the switches reached, nearest first
    std::vector<Distance> distances;  // by switch; the type's maximum where not reached
    std::vector<unsigned> via;        // by switch: the trunk that reached it (cheapest_from only)
};

class TrunkGraph {
public:
    // `capacities` is by channel. Loopback cables are left out. `hosts` is by switch, or empty for all.
    TrunkGraph(const Fabric& fabric, std::span<const double> capacities,
               std::span<const unsigned> hosts = {});

    const std::vector<Trunk>& trunks() const { return trunks_; }
    // A switch's trunks are those from first(at) to before first(at + 1).
    unsigned first(SwitchId at) const { return first_[at]; }
    const std::vector<unsigned>& hosts() const { return hosts_; }    // by switch
    const std::vector<SwitchId>& hosted() const { return hosted_; }  // the switches that have any

    void nearest_from(std::span<const SwitchId> roots, Search<unsigned>& search) const;
    // `lengths` is by trunk.
    void cheapest_from(SwitchId root, std::span<const double> lengths, Search<double>& search) const;

private:
    std::vector<Trunk> trunks_;
    std::vector<SwitchId> targets_;  // of each trunk again, packed for the searches
    std::vector<unsigned> first_{0}, hosts_;
    std::vector<SwitchId> hosted_;
};

}  // namespace ibweave::analysis

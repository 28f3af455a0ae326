// The traffic that can occur on a fabric, as classes. Each is a set of host pairs that may be busy at once.
#pragma once

#include <string>

#include "demand/bottlenecks.h"
#include "demand/senders.h"
#include "demand/tenancy.h"

namespace ibweave {

struct DemandClass {
    // Folders store these numbers.
    enum class Kind : std::uint8_t {
        Hosts,      // all pairs, each with weight 1 spread over the destination's LIDs
        FirstLids,  // the same, to a port's first LID alone, as are the others
        Rails,      // all-to-all on each rail, within each partition
        Tenants,    // all-to-all within each partition
    };

    bool counts_pairs() const { return kind == Kind::Hosts || kind == Kind::FirstLids; }

    Kind kind = Kind::Hosts;
    unsigned level = 0;                          // the hosts behind bottlenecks of lower levels take no part
    ListBy<EndpointId, SendersId> senders_of{};  // by destination
    double full_link = 0;  // the weight that fills the fastest link; 0 if it counts pairs
};

struct DemandClasses {
    // All hosts send to all.
    explicit DemandClasses(const SwitchGraph& graph);
    // With the bottlenecks, rails, tenants and LIDs that the fabric has.
    static DemandClasses inferred(const SwitchGraph& graph, const PortPartitions& partitions);

    unsigned last_level() const { return bottlenecks.empty() ? 0 : bottlenecks.back().level + 1; }
    // "all hosts send to all; balanced by themselves too: the 512 hosts outside 1 bottleneck, 8 rails"
    std::string summary() const;

    std::vector<Senders> senders;
    SendersId rest = kAllHosts;  // the hosts that are behind no bottleneck
    std::vector<Bottleneck> bottlenecks{};
    unsigned rail_count = 0;
    std::optional<Tenancy> tenancy{};
    // The most pressing first. Empty if all hosts sending to all is the only one.
    std::vector<DemandClass> classes{};
};

}  // namespace ibweave

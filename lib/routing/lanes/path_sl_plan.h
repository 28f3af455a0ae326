// An SL for each path, so that the destinations that share a channel are spread over its VLs.
#pragma once

#include <map>
#include <vector>

#include "routing/problem.h"
#include "topology/shape.h"

namespace ibweave {

enum class PathSlScheme {
    None,
    Path2Sl,  // by the places of both ends; symmetric. Our own derivation
    Dbbm,     // the destination's number modulo the number of SLs
    Bbq,      // the destination's band along the dimension that a KNS routes last
};

// Immutable once built, and so safe to ask from many threads. Holds a few bytes for each host.
class PathSlPlan {
public:
    PathSlPlan() = default;
    // `host_order` numbers the hosts, and may have gaps of kNone. A host that `previous` knew keeps its key,
    // so a pair keeps its SL whatever has failed since.
    PathSlPlan(const Problem& problem, const Shape& shape, const std::vector<EndpointId>& host_order,
               PathSlScheme scheme, std::vector<Sl> sls, const PathSlPlan* previous);

    // SL 0 unless both LIDs belong to hosts.
    Sl sl(Lid source, Lid destination) const;

private:
    struct Key {
        std::uint16_t group = 0;   // the pod or group of the host's switch
        std::uint16_t member = 0;  // the switch; for DBBM and BBQ, the SL
        bool is_host = false;
    };

    PathSlScheme scheme_ = PathSlScheme::None;
    std::vector<Sl> sls_;
    std::vector<Key> key_by_lid_;
    std::map<Guid, Key> key_by_port_;  // also of hosts that are absent now
};

}  // namespace ibweave

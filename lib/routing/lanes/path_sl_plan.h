// An SL for each path, so that the destinations that share a channel are spread over its VLs.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "routing/problem.h"
#include "topology/shape.h"

namespace ibweave {

// Folders store these numbers, so a new scheme goes last.
enum class PathSlScheme {
    None,
    Path2Sl,  // by the places of both ends; symmetric. Our own derivation
    Dbbm,     // the destination's number modulo the number of SLs
    Bbq,      // the destination's band along the dimension that a KNS routes last
    Tenant,   // one for each tenant
    Port,     // none: switches pick the VL by the input port
};

// What decides a pair's SL. A host keeps its key from one routing to the next, so a pair keeps its SL
// whatever has failed since.
struct PathSlKeys {
    struct Key {
        std::uint16_t group = 0;   // the pod or group of the host's switch; or its tenant's P_Key, or 0
        std::uint16_t member = 0;  // the switch; for DBBM, BBQ and tenants, the SL's place in `sls`
        bool operator==(const Key&) const = default;
    };

    PathSlScheme scheme = PathSlScheme::None;
    std::vector<Sl> sls{};
    std::map<Guid, Key> by_port{};  // also of hosts that are absent now
    bool operator==(const PathSlKeys&) const = default;
};

// Gives a key to each host that has none. `host_order` numbers the hosts, and may have gaps of kNone.
void assign_keys(const Problem& problem, const Shape& shape, const std::vector<EndpointId>& host_order,
                 PathSlKeys& keys);

// Immutable, and so safe to ask from many threads. Holds a few bytes for each host.
class PathSlPlan {
public:
    PathSlPlan(const Fabric& fabric, const PathSlKeys& keys);

    // SL 0 unless both LIDs belong to hosts.
    Sl operator()(Lid source, Lid destination) const;

private:
    PathSlScheme scheme_;
    std::vector<Sl> sls_;
    std::vector<std::optional<PathSlKeys::Key>> key_by_lid_;
    std::vector<bool> is_host_;  // by LID
};

}  // namespace ibweave

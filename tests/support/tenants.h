#pragma once

#include <functional>

#include "base/shuffler.h"
#include "fabric/partitions.h"

namespace ibweave {

// As OpenSM sets them. `tenant_of` is given a host's place in Fabric::hosts(), and returns a number from 0.
inline PortPartitions tenants_of(const Fabric& fabric, const std::function<unsigned(unsigned)>& tenant_of) {
    PortPartitions ports;
    for (unsigned i = 0; i < fabric.hosts().size(); ++i) {
        ports[fabric.endpoints()[fabric.hosts()[i]].guid] = {
            {kDefaultPKey, i == 0 ? Membership::Full : Membership::Limited},
            {static_cast<PKey>(1 + tenant_of(i)), Membership::Full}};
    }
    return ports;
}

inline PortPartitions scattered_tenants(const Fabric& fabric, unsigned count) {
    const std::vector<unsigned> order = Shuffler(7).permutation(fabric.hosts().size());
    return tenants_of(fabric, [&](unsigned host) { return order[host] % count; });
}

}  // namespace ibweave

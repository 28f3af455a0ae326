// The hosts of a fabric by the partitions that they are in.
#pragma once

#include <optional>

#include "fabric/partitions.h"

namespace ibweave {

struct Tenancy {
    static constexpr std::size_t kMostKinds = 4096;

    // Nothing if all hosts may talk, if none may, or if there are more than kMostKinds.
    static std::optional<Tenancy> of(const Fabric& fabric, const PortPartitions& ports);

    // Hosts with the same memberships are of one kind. Those in no partition that carries traffic have none.
    std::vector<Memberships> kinds{};
    ListBy<EndpointId, unsigned> kind_of{};
    // A tenant is a partition with two full members or more, and fewer limited ones. The keys ascend.
    std::vector<PKey> tenants{};
    // kNone for a host that is a full member of none, or of several as shared storage is.
    ListBy<EndpointId, unsigned> tenant_of{};
};

}  // namespace ibweave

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

// Which tenants use a channel or a cable.
class Occupant {
public:
    // kNone, for traffic that is no tenant's, changes nothing.
    void add(unsigned tenant) {
        if (tenant != kNone) tenant_ = is_foreign_to(tenant) ? kSeveral : tenant;
    }
    void add(Occupant other) { add(other.tenant_); }

    bool is_used() const { return tenant_ != kNone; }
    bool is_shared() const { return tenant_ == kSeveral; }
    bool is_foreign_to(unsigned tenant) const { return is_used() && tenant_ != tenant; }

private:
    static constexpr unsigned kSeveral = unsigned{kNone} - 1;
    unsigned tenant_ = kNone;
};

}  // namespace ibweave

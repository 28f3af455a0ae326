// The subnet as libibnetdisc finds it.
#pragma once

#include <infiniband/ibnetdisc.h>

#include <memory>

#include "live/snapshot.h"

namespace ibweave {

class Discovery {
public:
    explicit Discovery(SnapshotOptions options);

    FabricPlan plan() const;
    // By the plan's index.
    const ibnd_node_t& node(NodeId id) const { return *nodes_[id]; }

private:
    std::unique_ptr<ibnd_fabric_t, decltype(&ibnd_destroy_fabric)> fabric_{nullptr, ibnd_destroy_fabric};
    std::vector<const ibnd_node_t*> nodes_;  // in order of GUID
};

// One field of a management attribute.
inline unsigned attribute_field(const std::uint8_t* attribute, MAD_FIELDS field) {
    return mad_get_field(const_cast<std::uint8_t*>(attribute), 0, field);
}

}  // namespace ibweave

// The multicast trees in force. Before unicast routes change, they are cut back to what the new routing
// allows too, and they grow again afterwards. So old and new trees never meet.
#pragma once

#include <memory>
#include <optional>

#include "pipeline/routing_memory.h"
#include "plugin/opensm_api.h"

namespace ibweave {

class MulticastTrees {
public:
    // What build() may add to the trees in force.
    enum class Growth : std::uint8_t { Any, None, Cleared };

    // The trees in force stay, in the new fabric's indices.
    void adopt(std::shared_ptr<const RoutedFabric> routed, Growth growth);
    void allow(Growth growth) { growth_ = growth; }
    // Another engine or master has built the trees in force.
    void forget();
    // OpenSM has rebuilt all groups with build(). It does not tell of a group that is gone.
    void note_all_built(const osm_subn_t& subnet);

    // Whether the trees in force go beyond what build() would leave of them.
    bool must_be_cut() const;
    const MulticastTables& in_force() const { return trees_; }

    // Throws Error, and leaves the group without a tree, if the tree fails its check.
    void build(osm_opensm_t& osm, osm_mgrp_box_t& group);

private:
    void admit(Lid group, const std::vector<EndpointId>& members, std::vector<ChannelId>& ports);

    std::shared_ptr<const RoutedFabric> routed_;
    Growth growth_ = Growth::Any;
    MulticastTables trees_;
    bool are_known_ = false;
    std::optional<analysis::UsedTurns> turns_;  // of unicast, and of the trees admitted
};

}  // namespace ibweave

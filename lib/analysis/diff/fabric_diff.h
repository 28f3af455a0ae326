// The nodes and cables by which two captures of a fabric differ.
#pragma once

#include <vector>

#include "fabric/fabric.h"

namespace ibweave {

// What is lost has the indices of the fabric before, and what is gained those of the fabric after.
struct FabricDiff {
    std::vector<NodeId> nodes_lost, nodes_gained;
    std::vector<CableId> cables_lost, cables_gained;
    std::vector<std::pair<CableId, CableId>> rates_changed;  // before and after
    unsigned lids_reassigned = 0;                            // ports; no change in itself

    bool empty() const {
        return nodes_lost.empty() && nodes_gained.empty() && cables_lost.empty() && cables_gained.empty() &&
               rates_changed.empty();
    }
};

FabricDiff diff_fabrics(const Fabric& before, const Fabric& after);

}  // namespace ibweave

// How a fabric departs from an earlier capture or a cabling plan.
#pragma once

#include <string>
#include <vector>

#include "fabric/fabric.h"

namespace ibweave::report {

// "Expected" indices are those of `plan`, and "present" ones those of the fabric.
struct Expectation {
    std::string source;
    FabricPlan plan;
    ListBy<NodeId, NodeId> present;  // by expected node; kNone for one that is absent

    std::vector<NodeId> absent_switches, absent_hosts;  // expected
    std::vector<NodeId> extra_nodes;                    // present
    // Between nodes that both have.
    std::vector<CableId> absent_cables;           // expected
    std::vector<CableId> extra_cables;            // present
    std::vector<CableId> cables_of_absent_nodes;  // expected
    // Expected and present: between the same nodes by other ports, and at a lower rate.
    std::vector<std::pair<CableId, CableId>> moved_cables, slowed_cables;

    bool lacks_parts() const {
        return absent_switches.size() + absent_hosts.size() + absent_cables.size() > 0;
    }
};

// Nodes are matched by GUID or by description, since a plan makes up its GUIDs and a spare has others.
// Throws Error when no node matches.
Expectation compare_with_expected(std::string source, const Fabric& expected, const Fabric& fabric);

}  // namespace ibweave::report

// How a fabric departs from an earlier capture or a cabling plan.
#pragma once

#include <string>
#include <vector>

#include "cabling/moves.h"

namespace ibweave::cabling {

// "Expected" indices are those of `plan`, and "present" ones those of the fabric.
struct Expectation {
    std::string source;
    FabricPlan plan;  // a list of cables has only names, so its nodes are replaced by their matches
    ListBy<NodeId, NodeId> present;  // by expected node; kNone for one that is absent
    ListBy<CableId, CableId> meant;  // by present cable: the expected one that it is taken for, or kNone

    // The kinds of cable that a plan has none of, and that are therefore not compared.
    struct Omissions {
        bool to_hosts = false, between_switches = false, inside_chassis = false;
    } omits;

    std::vector<NodeId> absent_switches, absent_hosts;  // expected
    std::vector<NodeId> extra_nodes;                    // present
    std::size_t unnamed_count = 0;  // those of them that, for all their names tell, are the absent ones
    std::vector<CableId> cables_of_absent_nodes;  // expected
    std::vector<CableId> cables_of_extra_nodes;   // present
    // Between nodes that both have. A cable is in only one of these four.
    std::vector<CableId> absent_cables;  // expected
    std::vector<CableId> extra_cables;   // present
    std::vector<Swap> swaps;
    std::vector<Move> moved_cables;  // with one end in its place, or between the right nodes
    // Expected and present, at a lower rate.
    std::vector<std::pair<CableId, CableId>> slowed_cables;

    // In the fabric's indices: the absent cables, and those whose place a cable to another node has taken.
    std::vector<Cable> unmet_cables() const;
    bool lacks_parts() const {
        return !absent_switches.empty() || !absent_hosts.empty() || !unmet_cables().empty();
    }
};

// Nodes are matched by GUID or by description, since a plan makes up its GUIDs and a spare has others.
// Throws Error when no node matches.
Expectation compare_with_expected(std::string source, const Fabric& expected, const Fabric& fabric);

}  // namespace ibweave::cabling

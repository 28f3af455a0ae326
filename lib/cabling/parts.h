// Nodes and cables as an operator knows them.
#pragma once

#include <string>
#include <string_view>

#include "fabric/fabric.h"

namespace ibweave::cabling {

// A managed switch's "MF0;NAME:MODEL/L01/U1" as "NAME/L01"; any other description as it is.
std::string without_model(std::string_view description);

// kNone unless the node is a switch.
SwitchId switch_of(const Fabric& fabric, NodeId node);
// The ends of a cable: a switch before any other node, and otherwise in order of name.
std::pair<CableEnd, CableEnd> switch_first(const FabricPlan& plan, CableId id);

// As node_name() and cable_end_name(), but without a GUID that is made up.
std::string node_words(const Node& node);
std::string end_words(const FabricPlan& plan, CableEnd end);
// Both ends with their ports, in the order of switch_first().
std::string cable_words(const FabricPlan& plan, CableId id);
// "4xEDR", or "4x, unknown speed".
std::string rate_words(LinkRate rate);

}  // namespace ibweave::cabling

// How drawings and exports group and order the switches and their cables.
#pragma once

#include <string_view>
#include <vector>

#include "topology/shape.h"

namespace ibweave::report {

// All the cables between two switches, with a <= b.
struct Trunk {
    SwitchId a = kNone;
    SwitchId b = kNone;
    std::vector<ChannelId> channels;  // one end of each cable
};

std::vector<Trunk> find_trunks(const Fabric& fabric);

// A managed switch's "MF0;NAME:MODEL/L01/U1" as "NAME/L01"; any other description as it is.
std::string without_model(std::string_view description);

// Empty, or as the factory left it.
bool is_nameless(std::string_view description);

// kNone unless the node is a switch.
SwitchId switch_of(const Fabric& fabric, NodeId node);
// The ends of a cable: a switch before any other node, and otherwise in order of name.
std::pair<CableEnd, CableEnd> switch_first(const FabricPlan& plan, CableId id);

// By description, then GUID.
std::vector<SwitchId> switches_by_name(const Fabric& fabric);

unsigned top_level(const Shape& shape);
// By switch: the number of the piece that it is in when only the levels from `lowest` to `highest` are
// kept, or kNone. Pieces are numbered in order of their first name. In a tree these are its pods or planes.
std::vector<unsigned> pieces_within(const Fabric& fabric, const Shape& shape, unsigned lowest,
                                    unsigned highest);

}  // namespace ibweave::report

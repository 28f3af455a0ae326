// How drawings and exports group and order the switches and their cables.
#pragma once

#include <string_view>
#include <vector>

#include "cabling/parts.h"
#include "fabric/names.h"
#include "topology/shape.h"

namespace ibweave::report {

using cabling::cable_words;
using cabling::rate_words;
using cabling::switch_first;
using cabling::switch_of;
using cabling::without_model;

// All the cables between two switches, with a <= b.
struct Trunk {
    SwitchId a = kNone;
    SwitchId b = kNone;
    std::vector<ChannelId> channels;  // one end of each cable
};

std::vector<Trunk> find_trunks(const Fabric& fabric);

// By description, then GUID.
std::vector<SwitchId> switches_by_name(const Fabric& fabric);

unsigned top_level(const Shape& shape);
// By switch: the number of the piece that it is in when only the levels from `lowest` to `highest` are
// kept, or kNone. Pieces are numbered in order of their first name. In a tree these are its pods or planes.
std::vector<unsigned> pieces_within(const Fabric& fabric, const Shape& shape, unsigned lowest,
                                    unsigned highest);

}  // namespace ibweave::report

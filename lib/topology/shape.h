// What a fabric looks like, for people: the input of logs and drawings.
#pragma once

#include <string>
#include <vector>

#include "fabric/fabric.h"

namespace ibweave {

enum class ShapeKind { General, FatTree, Kns, HyperX, Dragonfly, Megafly };

struct MissingCable {
    SwitchId a = kNone;
    SwitchId b = kNone;
    unsigned count = 1;
};

// Where the cabling departs from the recognised topology.
struct Miscabling {
    std::vector<MissingCable> missing;
    std::vector<ChannelId> surplus;  // one end of each cable that has no place in it
};

struct Shape {
    ShapeKind kind = ShapeKind::General;
    std::string summary;  // "3-level fat tree"
    // By switch. Trees and Megafly: leaves are 0. KNS: routers are 0. Otherwise all 0.
    std::vector<unsigned> level;
    // By switch. KNS and HyperX: one value per dimension, -1 along the line that a KNS subnet switch serves.
    // Dragonfly and Megafly: the group alone. Otherwise empty.
    std::vector<std::vector<int>> coordinates;
    Miscabling miscabling;
};

}  // namespace ibweave

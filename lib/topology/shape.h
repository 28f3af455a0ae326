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

// Two cables that would both be right if they exchanged their far ends.
struct SwappedCables {
    ChannelId first = kNone;
    ChannelId second = kNone;
    bool one_of_several = false;  // others in the list would do as well, and the graph cannot tell
};

// Where the cabling departs from the recognised topology.
struct Miscabling {
    std::vector<MissingCable> missing;
    std::vector<ChannelId> surplus;        // one end of each cable that has no place in it
    std::vector<SwappedCables> swapped{};  // also in the two lists above, unless one of several
    // They hang off the topology, as a spare does. Each is on level 0 and has no coordinates.
    std::vector<SwitchId> stray_switches{};
    std::size_t unexplained = 0;  // departures that cannot be laid to one cable
    // In surplus by this reading of the fabric, but not by another that is as good. Routing must pick one.
    std::vector<ChannelId> disputed{};
};

struct Shape {
    ShapeKind kind = ShapeKind::General;
    std::string summary;  // "3-level fat tree"
    // By switch. Trees and Megafly: leaves are 0. KNS: routers are 0. Otherwise all 0.
    std::vector<unsigned> level;
    // By switch. KNS and HyperX: one value per dimension, -1 along the line that a KNS subnet switch serves.
    // Dragonfly and Megafly: the group alone. Torus and mesh, of kind General: one value per dimension, or
    // none for a switch without a place. Otherwise empty.
    std::vector<std::vector<int>> coordinates;
    Miscabling miscabling;
};

inline Shape nameless_shape(std::size_t switches) {
    Shape shape;
    shape.summary = switches == 0 ? "no switch" : "general graph";
    shape.level.assign(switches, 0);
    return shape;
}

}  // namespace ibweave

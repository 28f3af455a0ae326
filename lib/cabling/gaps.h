// Where a cable that the shape calls for would be plugged in.
#pragma once

#include <string>
#include <vector>

#include "topology/shape.h"

namespace ibweave::cabling {

// One end of the cables that seem to be missing between two switches.
struct GapEnd {
    SwitchId at = kNone;
    // Its empty ports that most of its peers use for such a cable. None if they do not agree.
    std::vector<Port> ports;
};

struct Gap {
    GapEnd a, b;
    unsigned count = 1;
};

// One for each of the shape's missing cables, in order of name.
std::vector<Gap> locate_gaps(const Fabric& fabric, const Shape& shape);

// Takes one from the gap between the two switches of each cable.
void close_gaps(const Fabric& fabric, const std::vector<Cable>& cables, std::vector<Gap>& gaps);

// "port 3", "port 3, port 4", "port 3 or port 7" or "port unknown".
std::string likely_port_words(const Fabric& fabric, const GapEnd& end, unsigned cables);

}  // namespace ibweave::cabling

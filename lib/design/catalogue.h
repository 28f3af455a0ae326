// The networks that switches of one size can make for so many hosts. The formulas are counts of ports and
// cables.
#pragma once

#include <string>
#include <vector>

namespace ibweave::design {

struct Brief {
    unsigned hosts = 0;  // adapters, that is
    unsigned radix = 0;
    unsigned rails = 8;  // adapters in a server
};

struct Outline {
    std::string family{};  // "slimmed tree"
    std::string spec{};    // for generate(); it has room for the hosts of the brief, or a few more
    std::size_t switches = 0;
    std::size_t cables = 0;  // between switches
    // What the hosts can send, over what the narrowest tier of cables can carry when all send to all. At
    // least 1.
    double oversubscription = 1;
    // The cables across the cut that halves the structure, over the hosts of one half. At most 1.
    double bisection = 1;
};

// For each family, and each of a few limits on oversubscription: the one with the fewest switches, and then
// cables.
std::vector<Outline> outlines_for(const Brief& brief);

}  // namespace ibweave::design

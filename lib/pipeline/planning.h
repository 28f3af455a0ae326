// Gives a routing its way from the tables in force, with the multicast trees that stay on that way.
#pragma once

#include "pipeline/finishing.h"

namespace ibweave {

enum class Ways : std::uint8_t {
    Direct,        // without waypoints or dark pairs
    Any,           // that is safe
    TowardUnsafe,  // for tables with a credit loop
};

// What becomes of the multicast trees on the cables between switches, while the routes change.
enum class Multicast : std::uint8_t { StaysIfSafe, Cut };

// False if it finds no direct plan. On the other ways it throws Error instead.
bool plan_change(const Setting& setting, Routing& routing, Ways ways,
                 Multicast multicast = Multicast::StaysIfSafe);

}  // namespace ibweave

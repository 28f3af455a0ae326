// Gives a routing its way from the tables in force, with the multicast trees that stay on that way.
#pragma once

#include "pipeline/finishing.h"

namespace ibweave {

enum class Ways : std::uint8_t {
    Direct,        // without waypoints or dark pairs
    Any,           // that is safe
    TowardUnsafe,  // for tables with a credit loop
};

// False if it finds no direct plan. On the other ways it throws Error instead.
bool plan_change(const Setting& setting, Routing& routing, Ways ways);

}  // namespace ibweave

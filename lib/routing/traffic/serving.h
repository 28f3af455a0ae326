// Moves entries until one pattern of known traffic overloads as little as search can find.
#pragma once

#include "routing/traffic/placement.h"

namespace ibweave {

struct Serving {
    const KnownTraffic& traffic;
    const ForwardingTables& pinned;  // entries that are set here stay
    bool detours = false;
    // Above 0 for traffic that is already running, which moves only for a gain of this share.
    double least_gain = 0;
};

void serve(Routes& routes, const Serving& serving);

}  // namespace ibweave

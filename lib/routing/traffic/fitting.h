// Fits routes that are balanced for uniform traffic to the traffic that is known. The rest of routing sees
// only the uniform routes, which can be had back from the fitted ones.
#pragma once

#include <vector>

#include "routing/known_traffic.h"
#include "routing/repair/old_routes.h"

namespace ibweave {

// In the indices of the fitted tables' fabric.
struct TrafficFit {
    struct Entry {
        Lid lid = kNoLid;
        Port port{};
        SwitchId at = kNone;
    };

    std::vector<InflowMark> served{};  // ascending
    std::vector<Entry> displaced{};    // of the uniform routes, by LID

    ForwardingTables uniform_routes(ForwardingTables fitted) const;
};

struct FittedBefore {
    PreviousRoutes in_use;
    const ForwardingTables& uniform;
    const TrafficFit* fit =
        nullptr;  // null for tables of unknown origin, whose traffic all counts as running
};

// Whose routes may be longer than the shortest that the rule allows.
struct Detours {
    bool uniform = false;
    bool known = false;
};

// Running traffic keeps its routes unless they are broken or it gains, and where there is no new traffic and
// no such change, no entry moves. `before` may be null.
TrafficFit fit_to_known_traffic(Routes& routes, Detours detours, const FittedBefore* before);

}  // namespace ibweave

// Holds a cable between switches out of use once it has gone down too often, or has stayed inactive for a
// whole sweep.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "fabric/fabric.h"

namespace ibweave {

struct FlapLimits {
    unsigned count = 3;  // 0 holds nothing
    unsigned window_seconds = 600;
    unsigned quiet_seconds = 600;
};

class FlapDamper {
public:
    using Time = std::chrono::steady_clock::time_point;

    explicit FlapDamper(const FlapLimits& limits) : limits_(limits) {}

    // A cable that was up has gone down if it is absent or among `inactive`, which ascend.
    void observe(const Fabric& fabric, const std::vector<CableId>& inactive, Time now);
    // Lets back the cables that have not gone down for the quiet spell.
    void release(Time now);

    // After a sweep. Whether other cables have stayed inactive than after the last, which calls for another.
    bool end_sweep(const Fabric& fabric, const std::vector<CableId>& inactive, Time now);

    std::vector<CableId> held(const Fabric& fabric) const;
    // Those of `inactive` that were so at the end of the last sweep too.
    std::vector<CableId> stuck(const Fabric& fabric, const std::vector<CableId>& inactive);
    std::optional<Time> next_release() const;

private:
    using End = std::pair<Guid, Port>;
    struct History {
        bool is_up = false;
        bool is_held = false;
        std::vector<Time> downs;
    };

    FlapLimits limits_;
    std::map<End, History> cables_;  // by the lower end
    std::set<End> stuck_;
};

}  // namespace ibweave

// Suppresses a cable between switches once it has gone down too often, or has stayed inactive for a whole
// sweep.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "fabric/fabric.h"
#include "manager/manager_options.h"

namespace ibweave {

class FlapDamper {
public:
    explicit FlapDamper(const FlapLimits& limits) : limits_(limits) {}

    // A cable that was up has flapped if it is absent or among `inactive`, which ascend, while both its
    // switches are in sight and running. Otherwise a switch has failed or is cut off, and the cable may be
    // sound.
    void observe(const Fabric& fabric, const std::vector<CableId>& inactive, Time now);
    // Lets back the cables that have not gone down for the quiet spell.
    void release(Time now);
    // Also that it is suppressed. `lower` is the end at the lower GUID.
    void forget(const std::pair<Guid, Port>& lower) { cables_.erase(lower); }

    // After a sweep. Whether other cables have stayed inactive than after the last, which calls for another.
    bool end_sweep(const Fabric& fabric, const std::vector<CableId>& inactive, Time now);

    // Those with the most flaps, up to half the cables of any switch and an eighth of all.
    std::vector<CableId> suppressed(const Fabric& fabric) const;
    // Those of `inactive` that were so at the end of the last sweep too.
    std::vector<CableId> stuck(const Fabric& fabric, const std::vector<CableId>& inactive);
    std::optional<Time> next_release() const;

private:
    using End = std::pair<Guid, Port>;
    struct History {
        Guid far{};
        bool is_up = false;
        bool is_suppressed = false;
        std::vector<Time> downs{};
    };

    FlapLimits limits_;
    std::map<End, History> cables_;  // by the lower end
    std::set<End> stuck_;
};

}  // namespace ibweave

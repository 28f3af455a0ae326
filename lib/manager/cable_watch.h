// What a manager learns by comparing sweeps: which cables to keep out of use, and which parts have gone.
#pragma once

#include "manager/events.h"
#include "manager/flap_damper.h"
#include "manager/lost_parts.h"

namespace ibweave {

class CableWatch {
public:
    explicit CableWatch(const FlapLimits& limits) : limits_(limits), damper_(limits) {}

    // Before routing. Returns the cables to suppress, those with errors among them, and adds a line for each
    // and for each lost switch.
    std::vector<CableId> review(const Fabric& fabric, const std::vector<CableId>& inactive,
                                const std::vector<PortKey>& with_errors, Time now,
                                std::vector<LogLine>& lines);
    // After a sweep. Whether a cable that it routed has stayed inactive, or one suppressed for that has come
    // up.
    bool has_news(const Fabric& fabric, const std::vector<CableId>& inactive, Time now) {
        return damper_.end_sweep(fabric, inactive, now);
    }
    std::optional<Time> next_release() const { return damper_.next_release(); }
    const LostParts& lost() const { return lost_; }

private:
    FlapLimits limits_;
    FlapDamper damper_;
    LostParts lost_;
};

}  // namespace ibweave

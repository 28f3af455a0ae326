// What the plugin learns by comparing sweeps: which cables to keep out of use, and which parts have gone.
#pragma once

#include "pipeline/flap_damper.h"
#include "pipeline/lost_parts.h"
#include "plugin/log.h"

namespace ibweave {

class FabricWatch {
public:
    explicit FabricWatch(const FlapLimits& limits) : limits_(limits), damper_(limits) {}

    // Before routing. Returns the cables to hold, and adds a line for each, and for each lost switch.
    std::vector<CableId> review(const Fabric& fabric, const std::vector<CableId>& inactive,
                                std::vector<LogLine>& lines);
    // After a sweep. Whether a cable that it routed has stayed inactive, or one held for that has come up.
    bool has_news(const Fabric& fabric, const std::vector<CableId>& inactive) {
        return damper_.end_sweep(fabric, inactive, std::chrono::steady_clock::now());
    }
    std::optional<FlapDamper::Time> next_release() const { return damper_.next_release(); }
    const LostParts& lost() const { return lost_; }

private:
    FlapLimits limits_;
    FlapDamper damper_;
    LostParts lost_;
};

}  // namespace ibweave

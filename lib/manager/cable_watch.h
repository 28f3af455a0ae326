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
    // Where another engine routes, nothing can be suppressed.
    void note_lost_parts(const Fabric& fabric, std::vector<LogLine>& lines);
    // A cable at one of these ports may go down as often as it likes.
    void excuse(std::set<PortKey> drained) { drained_ = std::move(drained); }
    void release(const PortKey& lower_end) { damper_.forget(lower_end); }
    // After a sweep. Whether a cable that it routed has stayed inactive, or one suppressed for that has come
    // up.
    bool has_news(const Fabric& fabric, const std::vector<CableId>& inactive, Time now) {
        forget_the_drained();
        return damper_.end_sweep(fabric, inactive, now);
    }
    std::optional<Time> next_release() const { return damper_.next_release(); }
    const LostParts& lost() const { return lost_; }

private:
    void forget_the_drained() {
        for (const PortKey& end : drained_) damper_.forget(end);
    }

    std::set<PortKey> drained_;
    FlapLimits limits_;
    FlapDamper damper_;
    LostParts lost_;
};

}  // namespace ibweave

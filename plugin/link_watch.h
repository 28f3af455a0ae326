// Which cables between switches the plugin keeps out of use by itself: those that go down too often, and
// those that a whole sweep has not made Active.
#pragma once

#include <set>

#include "pipeline/flap_damper.h"
#include "plugin/log.h"

namespace ibweave {

class LinkWatch {
public:
    explicit LinkWatch(const FlapLimits& limits) : limits_(limits), damper_(limits) {}

    // Before routing. Returns the cables to hold, and adds a line for each.
    std::vector<CableId> review(const Fabric& fabric, const std::vector<CableId>& inactive,
                                std::vector<LogLine>& lines);
    // After a sweep. Whether a cable that it routed has stayed inactive, or one held for that has come up.
    bool has_news(const Fabric& fabric, const std::vector<CableId>& inactive);
    std::optional<FlapDamper::Time> next_release() const { return damper_.next_release(); }

private:
    using Ends = std::set<std::pair<Guid, Port>>;

    FlapLimits limits_;
    FlapDamper damper_;
    Ends stuck_;
};

}  // namespace ibweave

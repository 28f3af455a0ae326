// What rerouting costs, roughly in links examined. It is reckoned from the fabric and from what was tried,
// never timed, so every machine gets the same ranking.
#pragma once

#include "failures/loss.h"
#include "pipeline/settle.h"

namespace ibweave::failures {

// One pass over each link for each LID, which is the least that a routing takes.
class Round {
public:
    explicit Round(const Fabric& fabric);

    std::size_t effort() const { return links_ * lids_ + Budget::kEffortPerSwitch * channels_; }
    // On what the loss leaves of the fabric.
    Round without(const Fabric& fabric, Loss loss) const;

private:
    std::size_t links_, lids_, channels_;
};

std::size_t routing_effort(const RoutedFabric& routed);

}  // namespace ibweave::failures

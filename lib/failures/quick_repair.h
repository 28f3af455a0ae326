// The load after a loss, in a few milliseconds. Healing finds the rule and the destinations to repair, and
// only their trees are balanced. It tries no full routing, and plans no change.
#pragma once

#include "failures/loss.h"
#include "pipeline/healer.h"
#include "routing/balance/loads.h"

namespace ibweave::failures {

class QuickRepair {
public:
    struct Estimate {
        Loads all;
        Loads rest{};  // among the hosts outside the bottlenecks; empty without any
    };

    // Healer::can_heal() must hold. `aside` are the switches behind bottlenecks. Throws Mismatch if the rule
    // does not join all switches.
    QuickRepair(const std::shared_ptr<const RoutedFabric>& intact, std::vector<SwitchId> aside);

    // Host pairs by channel. Nothing if the loss cannot be healed. Safe to call from many threads.
    std::optional<Estimate> loads_after(Loss loss) const;

private:
    struct Work {
        Routes routes;                 // on the intact graph, under a rule that closes the dead cables
        std::vector<bool> is_broken;   // by endpoint
        std::vector<SwitchId> gone{};  // ascending
    };

    Loads repair(Work& work, std::size_t host_class, const HostClass& broken) const;
    Loads balance(Work& work, std::size_t host_class) const;

    const RoutedFabric& intact_;
    std::vector<SwitchId> aside_;
    Healer healer_;
    Problem problem_;
    Routes routes_;
    std::vector<Loads> loads_;  // by class of hosts
};

}  // namespace ibweave::failures

// The classes of traffic whose peak must not rise while another class is balanced.
#pragma once

#include "routing/balance/loads.h"

namespace ibweave {

class Walls {
public:
    explicit Walls(const Routes& routes) : routes_(routes) {}

    // Both must outlive it. The `loads` of `hosts` stay true, and no scaled one passes `highest`.
    void add(const HostClass& hosts, Loads& loads, double highest);

    // After entries have changed in another way than by move().
    void forget_tree() { traced_ = kNoLid; }
    // Each is for the switch `at`, whose entry for `lid` is still that of `from`.
    bool allow(Lid lid, SwitchId at, const SwitchPath& from, const SwitchPath& to);
    void move(Lid lid, SwitchId at, const SwitchPath& from, const SwitchPath& to);

private:
    struct Wall {
        std::vector<const Destination*> by_lid;
        Loads* loads;
        double highest;
        TreeFlow flow;
    };

    void trace(Lid lid);

    const Routes& routes_;
    std::vector<Wall> walls_;
    Lid traced_ = kNoLid;
};

}  // namespace ibweave

// The few cables and adapters that explain the slow results. A fast result clears all legs of its route, and
// the suspects are a small set of the others that every slow route crosses. The method is our own.
#pragma once

#include "pairs/grading.h"
#include "pairs/test_plan.h"

namespace ibweave::pairs {

// No route tells an adapter from its own cable, so they are one suspect.
struct Suspect {
    CableId cable = kNone;
    std::vector<Leg> legs{};  // both, or the one that is slow
    std::size_t slow_results = 0;
    double gbps = 0;  // the best of those
};

struct Fault {
    std::vector<Suspect> suspects{};  // any one of them would explain it
    bool is_certain = false;          // it has one suspect, and several results that nothing else explains
    bool is_inseparable = false;      // it has several, and all routes take all of them or none
};

struct Diagnosis {
    Grading grading;
    std::vector<Fault> faults{};  // those with the most slow results first
    // Slow results that no fault explains, by their place in the grading. Other results have cleared the
    // whole route of an outlier.
    std::vector<std::size_t> unexplained{}, outliers{};
    std::vector<CableId> unproven{};  // not suspected, and yet without a fast result in each direction
    TestPlan retests{};

    bool finds_anything() const {
        return !faults.empty() || !unexplained.empty() || grading.is_slow_throughout();
    }
};

Diagnosis find_suspects(const TestableRoutes& routes, std::vector<PairResult> results);

}  // namespace ibweave::pairs

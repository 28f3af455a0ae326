// Each result beside what its route should give.
#pragma once

#include "pairs/testable_routes.h"

namespace ibweave::pairs {

struct GradedResult : PairResult {
    std::vector<Leg> legs{};  // those that it is known to cross
    bool has_other_legs = false;
    double route_gbps = 0;  // the data rate of its slowest cable
    bool is_slow = false;

    double share() const { return gbps / route_gbps; }
};

struct Grading {
    // Headers and the hosts' buses take a few percent, and on old servers a fifth.
    static constexpr double kLeastUsualShare = 0.75;

    // The best of each pair, since a disturbance only ever slows a test.
    std::vector<GradedResult> results{};
    std::size_t without_route = 0;  // pairs that the tables do not join
    double usual_share = 0;         // of its route's rate, that a healthy test gets
    double margin = 0;              // a result that falls short of the usual by this share is slow

    bool is_slow_throughout() const { return usual_share < kLeastUsualShare; }
    // Whether a result shows that none of its legs holds tests down to `gbps`.
    bool clears(const GradedResult& result, double gbps) const {
        return !result.is_slow && result.gbps * (1 - margin / 2) > gbps;
    }
};

// Throws Error if no result has a route.
Grading grade(const TestableRoutes& routes, std::vector<PairResult> results);

}  // namespace ibweave::pairs

// Rounds of tests that tell which cable or adapter is slow. The greedy method is our own.
#pragma once

#include <set>

#include "pairs/testable_routes.h"

namespace ibweave::pairs {

// Every testable leg gets a test, and any two cables get different tests unless all routes take both or
// neither. Within a few rounds each leg also gets a second test, and tests that tell it from other legs. Then
// one lost or disturbed result hides nothing.
TestPlan plan_tests(const TestableRoutes& routes);

// What some results have left open.
struct Doubts {
    std::set<Leg> slow{};         // known to be so
    std::set<Leg> accused{};      // each may be slow
    std::vector<Leg> untested{};  // no fast result has crossed them
    std::set<PairTest> measured{};
    std::vector<PairTest> to_repeat{};
};

// A test for each accused or untested leg, that crosses as few other slow or accused cables as it can. An
// untested leg that lies behind those gets none.
TestPlan plan_retests(const TestableRoutes& routes, const Doubts& doubts);

// The cables that no route tells apart, in groups of two or more.
std::vector<std::vector<CableId>> inseparable_cables(const TestableRoutes& routes);

}  // namespace ibweave::pairs

// Plans of tests by pairs, and what their results show, for people and for scripts.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "pairs/suspects.h"

namespace ibweave {

// "1,296 tests in 2 rounds"
std::string test_plan_words(const TestPlan& plan);
std::string test_plan_summary(const pairs::TestableRoutes& routes, const TestPlan& plan);
nlohmann::ordered_json test_plan_json(const pairs::TestableRoutes& routes, const TestPlan& plan);

std::string suspects_text(const pairs::TestableRoutes& routes, const pairs::Diagnosis& found);
nlohmann::ordered_json suspects_json(const pairs::TestableRoutes& routes, const pairs::Diagnosis& found);

}  // namespace ibweave

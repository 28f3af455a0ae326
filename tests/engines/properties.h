// Seeded, so that a failure repeats. RC_PARAMS="seed=N max_success=M" explores further.
#pragma once

#include <fmt/format.h>
#include <rapidcheck.h>

#include <cstdlib>

#include "tests/engines/helpers.h"

namespace ibweave {

inline unsigned between(unsigned low, unsigned high) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

template <class Property>
void expect_always(const Property& property, unsigned cases = 150) {
    setenv("RC_PARAMS", fmt::format("seed=1 max_success={} noshrink=1", cases).c_str(), 0);
    EXPECT_TRUE(rc::check(property));
}

inline std::string any_spec() {
    const unsigned a = between(2, 5);
    const unsigned b = between(2, 5);
    const unsigned p = between(1, 3);
    return *rc::gen::element(
        fmt::format("xgft:{},{}:1,{}", a, b + 2, p), fmt::format("xgft:{},{},{}:1,{},2", p, a, b, p + 1),
        fmt::format("kns:{},{}:{}", a + 1, b + 1, p), fmt::format("kns:{},{},3:1", a, b),
        fmt::format("kns:{},2,1,2", 4 * p), fmt::format("hyperx:{},{}:{}", a, b, p),
        fmt::format("hyperx:{},2,{}:1", a, b), fmt::format("torus:{},{}:{}", a + 2, b, p),
        fmt::format("dragonfly:{},1,{}", a, p), fmt::format("megafly:{},2,{}", std::min(a, 3U), p),
        std::string("slimfly:5,1"), fmt::format("random:{},4,{}", a * b + 4, p));
}

// Not RC_ASSERT on route() alone: falling back on updown would hide a fault in another engine.
inline void assert_sound(const Fabric& fabric, const Routing& routing) {
    RC_ASSERT(verdict_with_multicast(fabric, routing).safe());
    for (const std::string& warning : routing.warnings)
        RC_ASSERT(warning.find("fell back") == std::string::npos);
}

}  // namespace ibweave

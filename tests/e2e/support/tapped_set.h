// What the preloaded tap.cpp and the tests that read its files agree on.
#pragma once

#include <infiniband/umad_sm.h>

#include <chrono>

namespace ibweave {

struct TappedSet {
    std::chrono::steady_clock::time_point time;
    umad_smp packet;
};

inline constexpr const char* kTapFolderVariable = "TAP_FOLDER";
inline constexpr const char* kTappedSetsName = "sets";
// It has an attribute, and how many of its Sets may still pass.
inline constexpr const char* kHoldName = "hold";
inline constexpr const char* kIsHoldingName = "is-holding";

}  // namespace ibweave

#pragma once

#include <string>
#include <vector>

#include "fabric/fabric.h"

namespace ibweave::report {

inline constexpr std::size_t kLongestLabel = 22;

// By switch: a short name that no other switch has. A long name loses the parts that tell it from no other.
// A switch without a name of its own gets the end of its GUID.
std::vector<std::string> switch_labels(const Fabric& fabric);

}  // namespace ibweave::report

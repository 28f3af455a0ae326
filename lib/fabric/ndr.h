#pragma once

#include <string>

#include "fabric/fabric.h"

namespace ibweave {

inline constexpr const char* kNdrRemedy =
    "stay with NVIDIA's manager, and give its `file` engine our tables with `ibweave follow`";

// That stock OpenSM may not carry the fabric's traffic, if it has links of NDR or faster. Otherwise empty.
std::string doubt_on_ndr(const Fabric& fabric);

}  // namespace ibweave

#pragma once

#include <string>
#include <vector>

#include "fabric/fabric.h"

namespace ibweave {

// As ftree's opensm-ftree-ca-order.dump: the LID and description of each host. kNone is a gap.
std::string host_order_text(const Fabric& fabric, const std::vector<EndpointId>& order);

}  // namespace ibweave

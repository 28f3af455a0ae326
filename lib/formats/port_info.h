// PortInfo as a port sends it. The headers of rdma-core 44 and OpenSM 3.3 lack the field for XDR.
#pragma once

#include <cstdint>
#include <span>

#include "fabric/link_rate.h"

namespace ibweave {

using PortInfoBytes = std::span<const std::uint8_t, 64>;

// `capable` is the port that states the capabilities: port 0 of a switch, and otherwise the same one.
// FDR10 passes for QDR there, and shows only in a vendor's attribute.
LinkRate active_rate(PortInfoBytes port, PortInfoBytes capable, bool vendor_says_fdr10);

}  // namespace ibweave

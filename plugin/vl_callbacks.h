// OpenSM's SL2VL and VL arbitration tables, rewritten as a routing calls for.
#pragma once

#include "pipeline/route.h"
#include "plugin/opensm_api.h"

namespace ibweave {

// `table` arrives as opensm.conf has it.
void update_sl2vl_map(const Fabric& fabric, const Routing& routing, const osm_physp_t& port, Port in,
                      ib_slvl_table_t& table);

// Blocks 0 and 1 are the low-priority table, 2 and 3 the high one.
void update_arbitration_block(const VlPlan& plan, const osm_physp_t& port,
                              std::span<ib_vl_arb_element_t> entries, unsigned block);

}  // namespace ibweave

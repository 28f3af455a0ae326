// Answers to OpenSM's questions about SL2VL and VL arbitration tables.
#pragma once

#include <span>

#include "manager/manager.h"
#include "plugin/opensm_api.h"

namespace ibweave {

Sl2VlMap map_of(const ib_slvl_table_t& table);
ib_slvl_table_t table_of(Sl2VlMap map);

// Each gets the configured table, and changes it in place.
void update_sl2vl_map(const View& view, const osm_physp_t& port, Port in, ib_slvl_table_t& table);
// Than VL 0, once OpenSM has fitted the table to the port's VLs.
bool uses_other_vls(const osm_physp_t& port, const ib_slvl_table_t& table);
// False if the port's table is too short to give each VL an entry.
bool update_arbitration_block(const VlPlan& plan, const osm_physp_t& port,
                              std::span<ib_vl_arb_element_t> entries, unsigned block);

}  // namespace ibweave

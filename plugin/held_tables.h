// What OpenSM knows the switches to hold. The caller has OpenSM's lock.
#pragma once

#include <array>
#include <vector>

#include "fabric/tables.h"
#include "plugin/opensm_api.h"

namespace ibweave {

bool is_active(const osm_physp_t* port);
// If not, its table carries nothing, whatever it holds.
bool has_active_port(const osm_switch_t& at);
// Whether any switch has one.
bool carries_traffic(const osm_opensm_t& osm);

// Ascending.
std::vector<CableId> inactive_cables(const osm_opensm_t& osm, const Fabric& fabric);

// kNoPort where the entry is unknown, names no port, or carries nothing.
ForwardingTables held_entries(const osm_opensm_t& osm, const Fabric& fabric);

// An LFT block that was sent and not acknowledged. To send it again completes a stage, so that is safe.
struct UnconfirmedBlock {
    Guid at{};
    std::size_t number = 0;
    std::array<std::uint8_t, kLidsPerBlock> entries{};
};
std::vector<UnconfirmedBlock> unconfirmed_blocks(const osm_opensm_t& osm);

// Has OpenSM send the held entries, so that its own writes move no route, and the blocks of `unconfirmed`
// that could not be read back.
void keep_held_entries(osm_opensm_t& osm, const Fabric& fabric,
                       const std::vector<UnconfirmedBlock>& unconfirmed);

// The maps of `target`, except where the switches hold another that can bear on deadlock: on a turn from a
// host or an active link to an active link, and only if either side has layers.
Sl2VlTables held_maps(const osm_opensm_t& osm, const Fabric& fabric, const Sl2VlTables& target);

}  // namespace ibweave

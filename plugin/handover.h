// Hands the View's tables to OpenSM, which sends them when the routing callback has returned, and finds out
// afterwards what came of that. The caller has OpenSM's lock.
#pragma once

#include <map>
#include <span>

#include "manager/manager.h"
#include "plugin/opensm_api.h"

namespace ibweave {

class Handover {
public:
    explicit Handover(osm_opensm_t& osm) : osm_(osm) {}

    void begin(const View& view);
    // Returns the blocks and maps for which OpenSM has no acknowledgement of what the view has.
    std::vector<std::pair<Packet, Reply>> end(const View& view);
    // OpenSM alone sends arbitration tables and the SL2VL maps of adapters. It zeroes its `copy` first, so
    // one that should have more tells whether the reply came. Returns the node of the first that has none.
    void await_vl_table(const osm_physp_t& port, std::span<const std::uint8_t> copy);
    std::optional<Guid> first_without_vl_table() const;
    // Undoes what spared the fixed switches. Also after a sweep that was cut short.
    void restore();

private:
    void spare(const std::vector<osm_switch_t*>& switches, const View& view);

    osm_opensm_t& osm_;
    std::vector<std::pair<Guid, std::span<const std::uint8_t>>> vl_copies_;
    bool has_lowered_flag_ = false;
    std::map<Guid, std::vector<std::uint8_t>> true_copies_;  // of the fixed switches' tables
};

}  // namespace ibweave

// Shares the VLs out between safety and throughput.
//
// The VLs that we may take are cut into bands, each with one VL for every lane of the turn rule. An SL picks
// the band and the turn picks the lane. Each band obeys the rule by itself, so any SL is safe.
#pragma once

#include <vector>

#include "fabric/tables.h"
#include "routing/rules/turn_rule.h"

namespace ibweave {

// OpenSM's default qos_sl2vl.
LaneMap default_lane_map();

// What the administrator leaves to us, and has set for the rest.
struct LaneBudget {
    bool qos = false;
    std::vector<Sl> sls;  // empty: all
    std::vector<Vl> vls;  // empty: all
    LaneMap configured = default_lane_map();
    bool operator==(const LaneBudget&) const = default;

    // How many lanes a turn rule can have on every link. A rule needs all 16 SLs to follow it.
    unsigned lanes_for_safety(const Fabric& fabric) const;
};

class LanePlan {
public:
    LanePlan() = default;
    LanePlan(const Fabric& fabric, const LaneBudget& budget, unsigned rule_lanes, bool spreads_paths);

    // If not, the configured SL2VL and VL arbitration serve as they are.
    bool takes_lanes() const { return rule_lanes_ > 1 || !path_sls_.empty(); }
    // The SLs to spread paths over. They do not depend on the rule, so a fault does not change them.
    const std::vector<Sl>& path_sls() const { return path_sls_; }

    // What a port with `link_vls` VLs gets in place of `configured`, for packets on one lane of the rule.
    LaneMap switch_map(LaneMap configured, unsigned link_vls, unsigned lane) const;
    // The same on a cable to an adapter, where the rule needs no lanes.
    LaneMap edge_map(LaneMap configured, unsigned link_vls) const;
    // Equal weights for our VLs. The entries of other VLs stay.
    PortArbitration arbitration(PortArbitration configured, unsigned link_vls) const;

    LaneTables tables(const Fabric& fabric, const TurnRule& rule) const;
    ArbitrationTables arbitration_tables(const Fabric& fabric) const;

private:
    std::size_t vls_on(unsigned link_vls) const;
    LaneMap map(LaneMap configured, unsigned link_vls, unsigned lane, unsigned lanes) const;

    LaneBudget budget_;
    unsigned rule_lanes_ = 1;
    std::vector<Sl> path_sls_;
};

}  // namespace ibweave

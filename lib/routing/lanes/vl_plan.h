// Shares the VLs out between safety and throughput.
//
// The VLs that we may take are cut into bands, each with one VL for every layer of the turn rule. An SL picks
// the band, to which the input port may add, and the turn picks the layer. A route climbs the rule's order of
// channels and layers whichever bands it takes, so any SL is safe.
#pragma once

#include <vector>

#include "fabric/tables.h"
#include "routing/rules/turn_rule.h"

namespace ibweave {

// OpenSM's default qos_sl2vl.
Sl2VlMap default_sl2vl_map();

// What OpenSM makes of a map on a link with that many VLs.
Sl2VlMap masked(Sl2VlMap map, unsigned link_vls);

// If the table is longer than `room`, each VL's entries are merged into its first. It may still be too long.
std::vector<ArbitrationEntry> shortened(std::vector<ArbitrationEntry> table, std::size_t room);

// What the administrator leaves to us, and has set for the rest.
struct VlAllowance {
    bool qos = false;
    std::vector<Sl> sls;  // empty: all
    std::vector<Vl> vls;  // empty: all
    Sl2VlMap configured = default_sl2vl_map();
    bool operator==(const VlAllowance&) const = default;

    // How many layers a turn rule can have on every link in use. A rule needs all 16 SLs to follow it.
    unsigned layers(const Fabric& fabric) const;
    // The layer of the turns to which a rule with two or three layers gives that map; 0 for any other map.
    unsigned layer_of(Sl2VlMap map, unsigned link_vls) const;
    // The links in use that have room for one layer only, if they are few and the others have more.
    std::vector<CableId> narrow_cables(const Fabric& fabric) const;
};

// What spreads traffic over the bands.
enum class Spread : std::uint8_t { None, ByPath, ByPort };

class VlPlan {
public:
    VlPlan() = default;
    VlPlan(const Fabric& fabric, const VlAllowance& allowance, unsigned rule_layers, Spread spread);
    bool operator==(const VlPlan&) const = default;

    // If not, the configured SL2VL and VL arbitration serve as they are.
    bool takes_vls() const { return rule_layers_ > 1 || !taken_sls_.empty(); }
    // The SLs whose traffic is spread. They do not depend on the rule, so a fault does not change them.
    const std::vector<Sl>& taken_sls() const { return taken_sls_; }

    // What a port with `link_vls` VLs gets in place of `configured`, for packets on one layer of the rule,
    // whose input port moves them on by `shift` bands.
    Sl2VlMap switch_map(Sl2VlMap configured, unsigned link_vls, unsigned layer, unsigned shift = 0) const;
    // The same on a cable to an adapter, where the rule needs no layers.
    Sl2VlMap edge_map(Sl2VlMap configured, unsigned link_vls) const;
    // Equal weights for our VLs. The entries of other VLs stay.
    PortArbitration arbitration(PortArbitration configured, unsigned link_vls) const;

    Sl2VlTables tables(const Fabric& fabric, const TurnRule& rule) const;
    ArbitrationTables arbitration_tables(const Fabric& fabric) const;

private:
    std::size_t vls_on(unsigned link_vls) const;
    Sl2VlMap map(Sl2VlMap configured, unsigned link_vls, unsigned layer, unsigned layers,
                 unsigned shift) const;

    VlAllowance allowance_;
    unsigned rule_layers_ = 1;
    Spread spread_ = Spread::None;
    std::vector<Sl> taken_sls_;
};

}  // namespace ibweave

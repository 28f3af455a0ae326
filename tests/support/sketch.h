// Small fabrics for tests, drawn by name.
#pragma once

#include <string>

#include "fabric/fabric.h"

namespace ibweave {

// A switch appears when it is first named. Each cable takes the next free port at both ends.
class Sketch {
public:
    // Leaves "L0".. with hosts first and then cables to each of the spines "S0"..
    static Sketch tree(unsigned spines, unsigned leaves, unsigned hosts_per_leaf, unsigned parallel = 1);
    // Switches "R0".. in a ring.
    static Sketch ring(unsigned switches, unsigned hosts_per_switch);

    Sketch& add_switch(const std::string& name);
    Sketch& cable(const std::string& a, const std::string& b, LinkRate rate = {});
    // Removes one cable between the two; its ports stay empty.
    Sketch& cut(const std::string& a, const std::string& b);
    // Hosts "AT-h0", "AT-h1"..
    Sketch& hosts(const std::string& at, unsigned count);
    // One more port of the adapter with that description.
    Sketch& adapter(const std::string& description, const std::string& at);

    FabricPlan plan(unsigned lmc = 0) const;
    Fabric build(unsigned lmc = 0) const { return Fabric(plan(lmc)); }

private:
    NodeId node(const std::string& name, NodeKind kind);
    CableEnd next_port(NodeId id);

    FabricPlan plan_;
};

// Each throws when the fabric has no such part.
SwitchId switch_named(const Fabric& fabric, const std::string& name);
EndpointId endpoint_named(const Fabric& fabric, const std::string& name);
Lid lid_named(const Fabric& fabric, const std::string& name);
// The lowest port of switch `from` that leads to switch `to`.
ChannelId channel_between(const Fabric& fabric, const std::string& from, const std::string& to);

}  // namespace ibweave

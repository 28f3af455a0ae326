// What the topology readers share. Every format lists each cable from both its ends, and that is how a
// truncated file shows.
#pragma once

#include <map>
#include <unordered_map>

#include "fabric/plan.h"
#include "formats/line_reader.h"

namespace ibweave {

// A cable as one of its ends tells it.
struct HalfCable {
    CableEnd near{};
    std::string peer{};  // as given to PlanBuilder::call
    Port peer_port{};
    LinkRate rate{};
    std::uint8_t vls = Cable{}.vls;
};

class PlanBuilder {
public:
    explicit PlanBuilder(LineReader& lines) : lines_(lines) {}

    // Adds the node unless its GUID is known. Half cables can call it by guid_text().
    NodeId add_node(const Node& node);
    Node& node(NodeId id) { return plan_.nodes[id]; }
    // Lets half cables refer to the node by that name. False when the name is taken.
    bool call(NodeId id, const std::string& name) { return named_.emplace(name, id).first->second == id; }
    // Records a port's GUID and LID, for a switch those of port 0. A LID that is not unicast counts as none.
    void add_address(NodeId id, Port port, Guid guid, Number lid, unsigned lmc = 0);
    void add_half(HalfCable half);

    // Whether any cable has been told from both its ends.
    bool has_whole_cable() const;
    // Each cable gets the lower width, speed and VL count of its two ends. Throws Error when an end is
    // missing, unless `one_end_suffices`.
    FabricPlan finish(bool one_end_suffices = false);

private:
    struct Told {
        HalfCable half;
        unsigned line = 0;
    };
    const Told* other_half(const HalfCable& half) const;
    [[noreturn]] void refuse(const Told& told, std::string_view cause) const;

    LineReader& lines_;
    FabricPlan plan_;
    std::unordered_map<std::string, NodeId> named_;
    std::unordered_map<Guid, NodeId> by_guid_;
    std::map<std::pair<NodeId, Port>, Told> halves_;
};

// From "4xEDR" or "4x EDR". Empty for a rate that the tool could not tell, such as "4x???".
std::optional<LinkRate> scan_named_rate(Scanner& text);
// From a lane's rate in Gb/s, signalling or nominal: "2.5", "53.125", "50", "FDR10", "10.0 Gbps (FDR10)".
SignallingRate scan_signalling_rate(Scanner text);

}  // namespace ibweave

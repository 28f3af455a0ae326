// A fabric as plain, editable data: what readers and generators make, and what a Fabric is built from.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "fabric/ids.h"
#include "fabric/link_rate.h"

namespace ibweave {

// In the description of an adapter that is a SHARP service, and no host.
inline constexpr const char* kServiceMark = "Aggregation Node";

enum class NodeKind : std::uint8_t { Switch, Adapter, Router };

// Whether a switch routes adaptively, as far as a capture tells.
enum class Adaptivity : std::uint8_t { Untold, Off, On };

struct Address {
    Port port{};
    Guid guid{};
    Lid lid = kNoLid;
    std::uint8_t lmc = 0;
    bool operator==(const Address&) const = default;
};

struct Node {
    NodeKind kind = NodeKind::Switch;
    Guid guid{};
    Guid system_guid{};
    std::string description{};  // untrusted: any bytes
    unsigned port_count = 0;    // a switch's port 0 is not counted
    // Port 0 of a switch; each cabled port of any other node.
    std::vector<Address> addresses{};
    bool maps_sls = true;                       // false for a switch whose SL2VL table cannot be programmed
    std::map<Port, std::string> port_labels{};  // as printed on the case, where a capture tells; untrusted
    Adaptivity adaptivity = Adaptivity::Untold;
    std::string own_description{};  // where a node name map has replaced it; untrusted
    bool operator==(const Node&) const = default;
};

struct CableEnd {
    NodeId node = kNone;
    Port port{};
    bool operator==(const CableEnd&) const = default;
};

struct Cable {
    CableEnd a{};
    CableEnd b{};
    LinkRate rate{};
    std::uint8_t vls = 8;  // data VLs
    bool healthy = true;
    bool active = true;              // false where a capture shows a port that is up, but carries no data yet
    bool is_needed = false;          // if so, routes use it even though it is not healthy
    std::optional<LinkRate> best{};  // that both ports can do, where a capture tells

    bool is_to_be_used() const { return healthy || is_needed; }
    bool operator==(const Cable&) const = default;
};

struct FabricPlan {
    ListBy<NodeId, Node> nodes;
    ListBy<CableId, Cable> cables;  // each cable once
    bool operator==(const FabricPlan&) const = default;
};

// Gives 2^lmc free, aligned LIDs (one to a switch) to each address without a LID, in order of port GUID.
// Returns how many addresses that was. Throws Error when the LID space runs out.
std::size_t assign_missing_lids(FabricPlan& plan, unsigned lmc = 0);

// The plan less those nodes and cables, and less the adapter ports and adapters that are left uncabled.
FabricPlan without(const FabricPlan& plan, const std::vector<NodeId>& nodes,
                   const std::vector<CableId>& cables);

// Those that are up, but not Active.
std::vector<CableId> inactive_cables(const FabricPlan& plan);

}  // namespace ibweave

// How the writers spell a node.
#pragma once

#include <string>
#include <string_view>

#include "fabric/plan.h"

namespace ibweave {

// Cut to the 64 bytes of a NodeDescription and with spaces for control characters, so that it cannot start a
// line of its own. Each of `unsafe` is replaced by the character at its place in `safe`.
std::string one_line(std::string_view untrusted, std::string_view unsafe = {}, std::string_view safe = {});
inline std::string one_line_description(const Node& node, std::string_view unsafe = {},
                                        std::string_view safe = {}) {
    return one_line(node.description, unsafe, safe);
}

// As OpenSM's dumps have it: "Switch", "Channel Adapter" or "Router".
std::string_view kind_name(NodeKind kind);

// The address that answers for a port: that of port 0 on a switch. All zero if the node has none.
Address address_at(const Node& node, Port port);

}  // namespace ibweave

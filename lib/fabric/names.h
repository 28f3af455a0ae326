// How messages name the parts of a fabric. Every result is one line of printable ASCII.
#pragma once

#include <string>
#include <string_view>

#include "base/printable.h"
#include "fabric/fabric.h"

namespace ibweave {

// The one order of names: "leaf2" comes before "leaf10".
bool in_name_order(const std::string& a, const std::string& b);

// Empty, or as the factory left it.
bool is_nameless(std::string_view description);

// 0x0002c90200000010
std::string guid_text(Guid guid);
// "leaf-3" (0x0002c90200000010)
std::string node_name(const Node& node);
std::string switch_name(const Fabric& fabric, SwitchId id);
// "node07 HCA-1" (0x0002c90300000071), with the GUID of the port
std::string endpoint_name(const Fabric& fabric, EndpointId id);
// port 13, or with its label: port 13 [1/7/1]
std::string port_words(const Node& node, Port port);
// "leaf-3" (0x0002c90200000010) port 13
std::string cable_end_name(const FabricPlan& plan, CableEnd end);
std::string port_name(const Fabric& fabric, ChannelId id);
// "leaf-3" (0x0002c90200000010) port 13 to "spine-1" (0x0002c90200000200) port 4, the lower GUID first
std::string cable_name(const Fabric& fabric, CableId id);

}  // namespace ibweave

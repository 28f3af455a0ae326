// The servers of a fabric and their rails, inferred from the adapters' descriptions. The rules are our own.
#pragma once

#include <string>
#include <vector>

#include "fabric/fabric.h"

namespace ibweave {

// "mlx5_2" of "gpu01 mlx5_2", and the port.
using Device = std::pair<std::string, Port>;
Device device_of(const Fabric& fabric, EndpointId host);
// "mlx5_2" comes before "mlx5_10".
bool in_device_order(const Device& a, const Device& b);

struct InferredServer {
    std::string name;  // the first word of its adapters' descriptions; untrusted
    // Both by rail. An adapter is kNone where the servers that are otherwise like it have one more.
    std::vector<Device> devices{};
    std::vector<EndpointId> adapters{};

    bool lacks_a_rail() const;
};

// In order of name. Adapters without a LID are left out, and so are those whose name tells no one server.
std::vector<InferredServer> infer_servers(const Fabric& fabric);

// An adapter on a leaf whose other adapters are on another rail.
struct CrossedRail {
    EndpointId adapter = kNone;
    Device usual;  // its server's device for that leaf
};

// None unless the fabric gives rails leaves of their own.
std::vector<CrossedRail> find_crossed_rails(const Fabric& fabric, const std::vector<InferredServer>& servers);

}  // namespace ibweave

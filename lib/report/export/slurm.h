#pragma once

#include <string>
#include <vector>

#include "topology/shape.h"

namespace ibweave::report {

struct SlurmTopology {
    std::string text;                  // topology.conf
    std::vector<EndpointId> nameless;  // hosts left out, as their description does not start with a host name
};

// For the plugin topology/tree.
SlurmTopology slurm_topology(const Fabric& fabric, const Shape& shape);
// For topology/block: servers that share their leaves form a block, as those of one unit of a rail cluster
// do.
SlurmTopology slurm_blocks(const Fabric& fabric);

}  // namespace ibweave::report

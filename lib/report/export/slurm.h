#pragma once

#include <string>
#include <vector>

#include "topology/shape.h"

namespace ibweave::report {

struct SlurmTopology {
    std::string text;                  // topology.conf, for the topology/tree plugin
    std::vector<EndpointId> nameless;  // hosts left out, as their description does not start with a host name
};

SlurmTopology slurm_topology(const Fabric& fabric, const Shape& shape);

}  // namespace ibweave::report

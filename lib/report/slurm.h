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

// "node[01-03,07],login1". The names must be safe for Slurm.
std::string host_list(std::vector<std::string> names);

}  // namespace ibweave::report

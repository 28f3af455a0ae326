// One file of a topology, in any of the formats.
#pragma once

#include "formats/topology/topology_formats.h"

namespace ibweave {

struct TopologyFile {
    std::filesystem::path path;
    const TopologyFormat* format = nullptr;
    FabricPlan plan;  // with the LIDs that the file gives, and no others
    ToldVls vls = ToldVls::None;
};

// Recognises the file's format and reads it.
TopologyFile read_topology(const std::filesystem::path& file, Warnings& warnings,
                           const Fabric* labelled = nullptr);

// Reads the first that can be read of several files of one fabric, with a warning for each that cannot.
// If none can, throws the first one's Error.
TopologyFile read_first_topology(const std::vector<std::filesystem::path>& files, Warnings& warnings);

}  // namespace ibweave

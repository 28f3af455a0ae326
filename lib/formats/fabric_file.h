#pragma once

#include <filesystem>

#include "fabric/fabric.h"
#include "formats/warnings.h"

namespace ibweave {

struct ReadOptions {
    std::filesystem::path node_name_map{};  // replaces the descriptions of the nodes that it lists
    unsigned lmc = 0;                       // for the ports that need LIDs
};

// Reads a topology in any format that we know, recognised by content, from a file, a folder of dumps or
// "-" for standard input. Every port of the result has a LID. Throws Error with the file, line and cause.
Fabric read_fabric(const std::filesystem::path& path, const ReadOptions& options, Warnings& warnings);

}  // namespace ibweave

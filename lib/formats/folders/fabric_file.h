#pragma once

#include <filesystem>
#include <optional>

#include "fabric/fabric.h"
#include "formats/text/warnings.h"

namespace ibweave {

struct ReadOptions {
    std::filesystem::path node_name_map{};  // replaces the descriptions of the nodes that it lists
    std::optional<unsigned> lmc{};          // for every adapter, whatever the file says
    bool relies_on_vls = false;             // warn where the file's may be more than are in use
    const Fabric* labelled = nullptr;       // whose labels a cabling plan may give for ports
};

// Reads a topology in any format that we know, recognised by content, from a file, a folder of dumps or
// "-" for standard input. Every port of the result has a LID. Throws Error with the file, line and cause.
Fabric read_fabric(const std::filesystem::path& path, const ReadOptions& options, Warnings& warnings,
                   Notes* notes = nullptr);

}  // namespace ibweave

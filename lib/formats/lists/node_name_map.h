// The node name map of infiniband-diags: a node GUID and a quoted name on each line.
#pragma once

#include <filesystem>
#include <map>

#include "fabric/ids.h"
#include "formats/text/warnings.h"

namespace ibweave {

// Bad lines are left out, with a warning.
std::map<Guid, std::string> read_node_name_map(const std::filesystem::path& path, Warnings& warnings);

}  // namespace ibweave

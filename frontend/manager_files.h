// The files of one subnet manager. A host runs one for each port, so their names have its GUID.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "fabric/ids.h"

namespace ibweave {

inline constexpr std::string_view kSocketEnding = ".sock", kHistoryEnding = "-history.json",
                                  kDrainsEnding = "-drained.json", kStateEnding = "-basis.json";

// In OpenSM's cache.
std::filesystem::path manager_file(Guid port, std::string_view ending);
// Those of all ports, in order of name.
std::vector<std::filesystem::path> manager_files(std::string_view ending);

// With the GUID in place of each %g.
std::string with_port_guid(std::string path, Guid port);

}  // namespace ibweave

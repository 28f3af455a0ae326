#pragma once

#include <string>
#include <vector>

namespace ibweave {

// What a reader found odd but could work round. Each is one printable line that names the file.
using Warnings = std::vector<std::string>;

}  // namespace ibweave

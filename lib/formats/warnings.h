#pragma once

#include <string>
#include <vector>

namespace ibweave {

// What a reader found odd but could work round. Each is one printable line that names the file.
using Warnings = std::vector<std::string>;

// Which files a reader picked from a folder that offers several. Each is one printable line.
using Notes = std::vector<std::string>;

}  // namespace ibweave

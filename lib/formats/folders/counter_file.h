// Port counters in any form that we know, recognised by content.
#pragma once

#include <filesystem>

#include "formats/counters/pm_sections.h"
#include "formats/text/warnings.h"

namespace ibweave {

// From a file, "-" for standard input, or all such files of a folder. Nothing if it holds none. Throws Error
// on a damaged file, and on the counters of another fabric.
std::optional<CounterSample> read_counters(const std::filesystem::path& path, const Sides& sides,
                                           Warnings& warnings);

}  // namespace ibweave

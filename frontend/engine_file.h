// --engine-file: a shared object with an engine from outside the tree.
#pragma once

#include <optional>
#include <string>

#include "pipeline/engine.h"

namespace ibweave {

// Nothing for an empty path. This runs the file's code, which stays loaded. Throws Error.
std::optional<Engine> load_engine(const std::string& path);

}  // namespace ibweave

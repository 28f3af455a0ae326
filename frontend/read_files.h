// Reads the files that steer routing.
#pragma once

#include <filesystem>

#include "inputs/operator_files.h"
#include "inputs/stored_state.h"

namespace ibweave {

// For a daemon: it never waits for input, and a file that cannot be read gets a fault in place of contents.
OperatorFiles read_what_can_be_read(OperatorFiles files);
// For the tool and the library. Throws Error on a file that cannot be read.
OperatorFiles read_or_throw(OperatorFiles files);

// Nothing if there is no such file.
std::optional<StateFile> read_state_file(const std::filesystem::path& path);

}  // namespace ibweave

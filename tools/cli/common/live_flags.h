// The flags that name the local port and its keys.
#pragma once

#include <optional>

#include "live/snapshot.h"
#include "tools/cli/common/command.h"

namespace ibweave {

struct LiveFlags {
    SnapshotOptions port;
    std::optional<std::uint64_t> key;
    std::string keys_file;

    // With the keys. Throws Error.
    SnapshotOptions options() const;
};

void add_live_flags(CLI::App& arguments, LiveFlags& flags);

}  // namespace ibweave

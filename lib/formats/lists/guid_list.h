// OpenSM's root_guid_file, cn_guid_file, io_guid_file and guid_routing_order_file.
#pragma once

#include <filesystem>
#include <vector>

#include "fabric/fabric.h"
#include "formats/text/warnings.h"

namespace ibweave {

struct ListedGuid {
    Guid guid{};
    unsigned line = 0;
};

// In the file's order. Repeats and bad lines are left out, with a warning. Never waits for input: throws
// Error on anything but a readable, regular file.
// With a fabric, a line may also be the name of one of its nodes.
std::vector<ListedGuid> read_guid_list(const std::filesystem::path& path, Warnings& warnings,
                                       const Fabric* fabric = nullptr);

}  // namespace ibweave

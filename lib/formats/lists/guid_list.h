// OpenSM's root_guid_file, cn_guid_file, io_guid_file and guid_routing_order_file.
#pragma once

#include <vector>

#include "fabric/fabric.h"
#include "formats/lists/list_file.h"
#include "formats/text/warnings.h"

namespace ibweave {

struct ListedGuid {
    Guid guid{};
    unsigned line = 0;
};

// In the file's order. Repeats and bad lines are left out, with a warning. With a fabric, a line may also be
// the name of one of its nodes. Throws Error past a limit.
std::vector<ListedGuid> guids_in(const ListFile& list, Warnings& warnings, const Fabric* fabric = nullptr);

}  // namespace ibweave

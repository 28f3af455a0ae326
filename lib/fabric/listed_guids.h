// A list of cables knows its nodes by name alone, and a Fabric needs GUIDs. These are locally administered,
// so no hardware has them.
#pragma once

#include "fabric/ids.h"

namespace ibweave {

inline constexpr std::uint64_t kListedGuidPrefix = 0x02ff'fffe;

// The 255 that follow are free for the node's ports.
constexpr Guid listed_guid(unsigned node) {
    return Guid{kListedGuidPrefix << 32 | std::uint64_t{node} << 8};
}

constexpr bool is_from_list(Guid guid) {
    return raw(guid) >> 32 == kListedGuidPrefix;
}

}  // namespace ibweave

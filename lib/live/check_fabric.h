// What a switch-over to stock OpenSM would break in a fabric, as `ibweave doctor` tells it.
#pragma once

#include "live/checkup.h"
#include "live/snapshot.h"

namespace ibweave {

struct FabricFacts {
    Fabric fabric;
    bool knows_vls = false;                        // those in use
    ListBy<CableId, std::uint8_t> possible_vls{};  // that both ends can do; empty for a capture
    std::optional<std::size_t> virtual_ports{};    // in use, where a capture tells
    std::size_t virtualising_ports = 0;            // that say they can have some
};

// Sends only Gets. Each throws Error.
FabricFacts facts_of_subnet(const SnapshotOptions& options);
FabricFacts facts_of_capture(const std::filesystem::path& path, Warnings& warnings);

// `conf` is the opensm.conf that would run it.
CheckResults check_fabric(const FabricFacts& facts, const std::filesystem::path& conf);

}  // namespace ibweave

// Tables in a folder, with the state that lets routing go on from them.
#pragma once

#include <filesystem>
#include <optional>

#include "fabric/tables.h"
#include "formats/text/warnings.h"
#include "frontend/read_files.h"
#include "pipeline/settle.h"

namespace ibweave {

// Nothing unless the file is there, and was written for these tables.
std::optional<StoredState> state_of(const ForwardingTables& tables, const std::filesystem::path& file,
                                    const Fabric& fabric, Warnings& warnings);

// Stored tables to reroute from, with all that was stored beside them.
struct TablesInUse {
    Fabric fabric;
    Tables tables{};
    std::optional<RoutingState> state{};
    Notes notes{};

    void adopt_state(const std::filesystem::path& file, Warnings& warnings);
    Previous as_previous() const { return {fabric, tables, state ? &*state : nullptr}; }
};

// A folder has the topology that its tables were made for, which shows what has been repaired since. A file
// of tables is taken to be for `present`.
TablesInUse read_tables_in_use(const std::filesystem::path& path, const Fabric& present, Warnings& warnings);

// The tables, their state and the order of the hosts.
void write_routing(const std::filesystem::path& folder, const RoutedFabric& routed);

}  // namespace ibweave

#pragma once

#include <filesystem>
#include <optional>

#include "fabric/tables.h"
#include "formats/warnings.h"
#include "pipeline/basis.h"

namespace ibweave {

// Stored tables to reroute from, with all that was stored beside them.
struct TablesInUse {
    Fabric fabric;
    Tables tables{};
    std::optional<Basis> basis{};
    Notes notes{};

    // If the file is there, and was written for these tables.
    void adopt_basis(const std::filesystem::path& file, Warnings& warnings);
    Previous as_previous() const { return {fabric, tables, basis ? &*basis : nullptr}; }
};

// A folder has the topology that its tables were made for, which shows what has been repaired since. A file
// of tables is taken to be for `present`.
TablesInUse read_tables_in_use(const std::filesystem::path& path, const Fabric& present, Warnings& warnings);

}  // namespace ibweave

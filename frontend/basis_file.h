// ibweave-basis.json, which lets `route --from` and a restarted plugin go on as the plugin does from its last
// sweep.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "formats/warnings.h"
#include "pipeline/basis.h"

namespace ibweave {

struct StoredBasis {
    Fabric fabric;  // with the cables that were drained marked, which no topology file tells
    Basis basis;
};

std::string basis_text(const Fabric& fabric, const Basis& basis);

// Nothing if there is no such file. One that is damaged, or of another fabric, gives nothing and a warning:
// the tables alone are enough to reroute from.
std::optional<StoredBasis> read_basis(const std::filesystem::path& file, const Fabric& fabric,
                                      Warnings& warnings);

}  // namespace ibweave

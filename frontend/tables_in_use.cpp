#include "frontend/tables_in_use.h"

#include "formats/fabric_file.h"
#include "formats/folder.h"
#include "formats/tables_file.h"
#include "frontend/basis_file.h"

namespace ibweave {

TablesInUse read_tables_in_use(const std::filesystem::path& path, const Fabric& present, Warnings& warnings) {
    TablesInUse in_use{exists(path / kSubnetListName) ? read_fabric(path, {}, warnings) : present};
    in_use.tables = read_tables(path, in_use.fabric, warnings);
    if (std::optional<StoredBasis> stored = read_basis(path / kBasisName, in_use.fabric, warnings)) {
        in_use.fabric = std::move(stored->fabric);
        in_use.basis = std::move(stored->basis);
    }
    return in_use;
}

}  // namespace ibweave

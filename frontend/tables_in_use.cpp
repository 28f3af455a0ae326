#include "frontend/tables_in_use.h"

#include "formats/fabric_file.h"
#include "formats/folder.h"
#include "formats/host_order.h"
#include "formats/tables_file.h"

namespace ibweave {

TablesInUse read_tables_in_use(const std::filesystem::path& path, const Fabric& present, Warnings& warnings) {
    const bool has_topology = is_folder(path) && survey_folder(path)[Content::Topology].size() == 1;
    TablesInUse in_use;
    in_use.fabric = has_topology ? read_fabric(path, {}, warnings, &in_use.notes) : present;
    in_use.tables = read_tables(path, in_use.fabric, warnings, &in_use.notes);
    in_use.adopt_basis(path / kBasisName, warnings);
    return in_use;
}

std::optional<StoredBasis> basis_of(const ForwardingTables& tables, const std::filesystem::path& file,
                                    const Fabric& fabric, Warnings& warnings) {
    std::optional<StoredBasis> stored = read_basis(file, fabric, warnings);
    if (stored && stored->basis.fingerprint != fingerprint(fabric, tables)) return std::nullopt;
    return stored;
}

void TablesInUse::adopt_basis(const std::filesystem::path& file, Warnings& warnings) {
    std::optional<StoredBasis> stored = basis_of(tables.unicast, file, fabric, warnings);
    if (!stored) return;
    fabric = std::move(stored->fabric);
    basis = std::move(stored->basis);
}

void write_routing(const std::filesystem::path& folder, const RoutedFabric& routed) {
    write_tables(folder, routed.fabric, routed.routing.tables,
                 {{kHostOrderName, host_order_text(routed.fabric, routed.routing.host_order)},
                  {kBasisName, basis_text(routed.fabric, routed.routing.basis)}});
}

}  // namespace ibweave

#include "frontend/tables_in_use.h"

#include "formats/folders/fabric_file.h"
#include "formats/folders/folder.h"
#include "formats/folders/tables_file.h"
#include "formats/lists/host_order.h"

namespace ibweave {

TablesInUse read_tables_in_use(const std::filesystem::path& path, const Fabric& present, Warnings& warnings) {
    const bool has_topology = is_folder(path) && survey_folder(path)[Content::Topology].size() == 1;
    TablesInUse in_use;
    in_use.fabric = has_topology ? read_fabric(path, {}, warnings, &in_use.notes) : present;
    in_use.tables = read_tables(path, in_use.fabric, warnings, &in_use.notes);
    if (in_use.tables.has_choices()) {
        warnings.push_back(
            "the tables in use route adaptively. What is kept, and the plan, are those of their static "
            "ports, and hold only once adaptive routing is off");
    }
    in_use.adopt_state(path / kStateName, warnings);
    return in_use;
}

std::optional<StoredState> state_of(const ForwardingTables& tables, const std::filesystem::path& file,
                                    const Fabric& fabric, Warnings& warnings) {
    const std::optional<StateFile> text = read_state_file(file);
    return text ? state_for(tables, *text, fabric, warnings) : std::nullopt;
}

void TablesInUse::adopt_state(const std::filesystem::path& file, Warnings& warnings) {
    std::optional<StoredState> stored = state_of(tables.unicast, file, fabric, warnings);
    if (!stored) return;
    fabric = std::move(stored->fabric);
    state = std::move(stored->state);
}

void write_routing(const std::filesystem::path& folder, const RoutedFabric& routed) {
    write_tables(folder, routed.fabric, routed.routing.tables,
                 {{kHostOrderName, host_order_text(routed.fabric, routed.routing.host_order)},
                  {kStateName, state_text(routed.fabric, routed.routing.state)}});
}

}  // namespace ibweave

#include "frontend/adaptive_groups.h"

#include "engines/registry.h"
#include "formats/folder.h"
#include "frontend/tables_in_use.h"
#include "pipeline/route.h"
#include "routing/trees/legal_groups.h"

namespace ibweave {

PortGroups adaptive_groups(const Fabric& fabric, const Tables& tables, const std::filesystem::path& path,
                           Warnings& warnings) {
    TablesInUse in_use{fabric, tables};
    in_use.adopt_basis(path / kBasisName, warnings);
    if (!in_use.basis) {
        warnings.emplace_back(
            "no turn rule is stored with these tables, so the groups of ports follow weave's");
        in_use.basis = route(fabric, engine_named("weave")).basis;
    }
    return legal_groups(SwitchGraph::usable(in_use.fabric), in_use.basis->rule, tables.unicast);
}

}  // namespace ibweave

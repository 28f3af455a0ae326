#include "frontend/adaptive_groups.h"

#include "engines/registry.h"
#include "formats/folder.h"
#include "frontend/tables_in_use.h"
#include "pipeline/route.h"
#include "routing/trees/legal_groups.h"

namespace ibweave {

PortGroups adaptive_groups(const Fabric& fabric, const Tables& tables, const std::filesystem::path& path,
                           Warnings& warnings) {
    if (const std::optional<StoredBasis> stored =
            basis_of(tables.unicast, path / kBasisName, fabric, warnings))
        return legal_groups(SwitchGraph::usable(stored->fabric), stored->basis.rule, tables.unicast);
    warnings.emplace_back("no turn rule is stored with these tables, so the groups of ports follow weave's");
    return legal_groups(SwitchGraph::usable(fabric), route(fabric, engine_named("weave")).basis.rule,
                        tables.unicast);
}

}  // namespace ibweave

#include "frontend/rule_of_tables.h"

#include "engines/registry.h"
#include "formats/folder.h"
#include "frontend/tables_in_use.h"
#include "pipeline/route.h"

namespace ibweave {

RuleOfTables rule_of_tables(const Fabric& fabric, const Tables& tables, const std::filesystem::path& path,
                            Warnings& warnings) {
    if (std::optional<StoredBasis> stored = basis_of(tables.unicast, path / kBasisName, fabric, warnings))
        return {std::move(stored->fabric), std::move(stored->basis.rule), true};
    warnings.emplace_back("no turn rule is stored with these tables, so other ports are chosen by weave's");
    return {fabric, route(fabric, engine_named("weave")).basis.rule, false};
}

}  // namespace ibweave

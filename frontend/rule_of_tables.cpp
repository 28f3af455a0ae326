#include "frontend/rule_of_tables.h"

#include "engines/registry.h"
#include "formats/folders/folder.h"
#include "frontend/tables_in_use.h"
#include "pipeline/route.h"

namespace ibweave {

RuleOfTables rule_of_tables(const Fabric& fabric, const Tables& tables, const std::filesystem::path& path,
                            Warnings& warnings) {
    if (std::optional<StoredState> stored = state_of(tables.unicast, path / kStateName, fabric, warnings))
        return {std::move(stored->fabric), std::move(stored->state.rule), true};
    warnings.emplace_back("no turn rule is stored with these tables, so other ports are chosen by weave's");
    return {fabric, route(fabric, engine_named("weave")).state.rule, false};
}

}  // namespace ibweave

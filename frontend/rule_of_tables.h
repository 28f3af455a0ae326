#pragma once

#include <filesystem>

#include "fabric/tables.h"
#include "formats/text/warnings.h"
#include "routing/rules/turn_rule.h"

namespace ibweave {

struct RuleOfTables {
    Fabric fabric;  // with the cables that were drained marked
    TurnRule rule;
    bool was_stored;
};

// The turn rule that is stored with the tables at `path` or, with a warning, the one that `weave` would take.
RuleOfTables rule_of_tables(const Fabric& fabric, const Tables& tables, const std::filesystem::path& path,
                            Warnings& warnings);

}  // namespace ibweave

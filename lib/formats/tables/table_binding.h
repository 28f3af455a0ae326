#pragma once

#include "formats/tables/table_draft.h"

namespace ibweave {

// Moves a draft, read from `name`, to the fabric's LIDs, and warns of what does not match.
// Throws Error when the tables are another fabric's, or SL2VL is there only in part.
Tables bind_tables(TableDraft& draft, const std::string& name, Warnings& warnings);

}  // namespace ibweave

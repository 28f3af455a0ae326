// The columns of a table that hold counters.
#pragma once

#include "formats/counters/counter_draft.h"
#include "formats/text/columns.h"

namespace ibweave {

inline std::vector<std::pair<Column, NamedCounter>> counter_columns(const Columns& table) {
    std::vector<std::pair<Column, NamedCounter>> found;
    for (std::size_t column = 0; column < table.names().size(); ++column) {
        if (const std::optional<NamedCounter> counter = counter_named(table.names()[column]))
            found.emplace_back(column, *counter);
    }
    return found;
}

}  // namespace ibweave

// For adaptive routing: the ports among which a switch may choose for a LID.
#pragma once

#include <span>
#include <vector>

#include "fabric/ids.h"

namespace ibweave {

struct PortGroups {
    // By switch, an index into `groups`.
    using Column = std::vector<std::uint32_t>;

    // The port that delivers the LID is left out, and a group may be empty where no host's packets pass.
    // Otherwise the table's port is among them.
    std::span<const Port> at(SwitchId at, Lid lid) const { return groups[columns[column_of[raw(lid)]][at]]; }

    std::vector<std::vector<Port>> groups;  // the first is empty
    std::vector<Column> columns;            // LIDs that are routed alike share one
    std::vector<std::uint32_t> column_of;   // by LID
};

}  // namespace ibweave

// A difference of tables, for people and for scripts.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>

#include "analysis/diff/diff.h"
#include "analysis/verify/judgement.h"
#include "fabric/finding.h"
#include "tools/cli/common/update_output.h"

namespace ibweave {

struct DiffView {
    const DiffSide& before;
    const DiffSide& after;
    const TablesDiff& diff;
    Judgement on_before, on_after;
    bool detail = false;               // every cable and node, and a line to each switch that changed
    std::vector<SwitchId> switches{};  // of the fabric after: those whose changed entries are listed
    std::optional<Update> update{};    // from before to after, if they differ and after is safe
    Findings found_before{}, found_after{};

    bool knows_every_route() const { return on_before.knows_every_route && on_after.knows_every_route; }
};

std::string diff_text(const DiffView& view);
nlohmann::ordered_json diff_json(const DiffView& view);

// The port that an entry leads to, on the side that has it.
struct EntryDestination {
    const Fabric& fabric;
    EndpointId endpoint;
    Lid lid;
};

inline EntryDestination destination_of(const DiffView& view, const EntryChange& change) {
    const Fabric& fabric = change.lid_after != kNoLid ? view.after.fabric : view.before.fabric;
    const Lid lid = change.lid_after != kNoLid ? change.lid_after : change.lid_before;
    return {fabric, fabric.endpoint_of(lid), lid};
}

inline EntryDiff entry_diff_of(const DiffView& view) {
    return {view.before.fabric, view.before.tables.unicast, view.after.fabric, view.after.tables.unicast};
}

}  // namespace ibweave

// Deadlock under adaptive routing, where a packet may take any port of its group at each switch.
#pragma once

#include "analysis/verify/used_turns.h"
#include "fabric/tables.h"

namespace ibweave {
namespace analysis {

// Adds the turns of every way from every endpoint. Each pair uses the SL that `granted` gives it or, if that
// is null, all of `sls`.
void add_turns_over_groups(const Fabric& fabric, const PortGroups& groups, SlSet sls, const PathSls& granted,
                           unsigned threads, UsedTurns& turns);

}  // namespace analysis

// Of host traffic on any mix of SLs.
CreditLoop credit_loop_over_groups(const Fabric& fabric, const Sl2VlTables& sl2vl, const PortGroups& groups);

}  // namespace ibweave

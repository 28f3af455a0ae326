// What the tables in force tell of the parts that another master has drained.
#pragma once

#include "inputs/drain.h"
#include "pipeline/settle.h"

namespace ibweave {

// The Active cables between switches that no entry names, although a full routing would use them, less those
// that are unhealthy or `spare`. A switch without hosts that has several of them, and only one other cable,
// counts as a whole. Throws Refusal.
std::vector<Drain> drains_shown_by(const InForce& held, const Fabric& fabric,
                                   const std::vector<PortKey>& spare, const Engine& engine,
                                   const Request& request);

// A bare mark for each marked port that carries no host traffic.
std::vector<Drain> drains_marked_in(const InForce& held, const Fabric& fabric, unsigned threads);
// It knows one port, and nothing of the cable there.
bool is_bare_mark(const Drain& drain);
// Adds a drain for each of these cables that has none. A switch without hosts whose cables are then all
// drained counts as a whole.
void add_marked_parts(const Fabric& fabric, const std::vector<ChannelId>& channels,
                      std::vector<Drain>& drains);

}  // namespace ibweave

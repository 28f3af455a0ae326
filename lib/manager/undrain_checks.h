// Whether cables are fit to carry traffic again. Each fault is in words, with its remedy.
#pragma once

#include "manager/standing.h"

namespace ibweave {

// The cables that are not where they were when the part was drained, or are slower. A switch may have been
// replaced by another.
std::vector<std::string> departures_from(const Drain& drain, const Fabric& fabric);

// Those that are not Active, that run below the usual rate, or that the fabric's shape has no place for.
std::vector<std::string> faults_of_cables(const Standing& standing, const std::vector<ChannelId>& channels);

}  // namespace ibweave

// Routing as a subnet manager needs it: sweep after sweep, each from the result of the last.
#pragma once

#include <memory>
#include <string>

#include "pipeline/route.h"

namespace ibweave {

struct RoutedFabric {
    Fabric fabric;
    std::string engine;
    Request request;
    Routing routing;
};

// Returns `last` itself when nothing has changed. `last` may be null. Throws as route() does.
std::shared_ptr<const RoutedFabric> route_again(const Fabric& fabric, const Engine& engine,
                                                const Request& request,
                                                const std::shared_ptr<const RoutedFabric>& last);

// The entries of `last` whose cable and destination are as they were. Routes may end short, but as part of
// verified tables they can neither loop nor deadlock.
ForwardingTables surviving_entries(const RoutedFabric& last, const Fabric& fabric);

}  // namespace ibweave

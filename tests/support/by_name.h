// Routing with an engine given by name, which keeps tests short.
#pragma once

#include "engines/registry.h"
#include "pipeline/routing_memory.h"

namespace ibweave {

inline Routing route(const Fabric& fabric, std::string_view engine, const Request& request = {},
                     const Previous* previous = nullptr) {
    return route(fabric, engine_named(engine), request, previous);
}

inline std::shared_ptr<const RoutedFabric> route_again(const Fabric& fabric, std::string_view engine,
                                                       const Request& request,
                                                       const std::shared_ptr<const RoutedFabric>& last,
                                                       const Previous* found = nullptr) {
    return route_again(fabric, engine_named(engine), request, last, found);
}

}  // namespace ibweave

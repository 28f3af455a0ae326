// Routing with an engine given by name, which keeps tests short.
#pragma once

#include "engines/registry.h"
#include "pipeline/settle.h"

namespace ibweave {

inline Routing route(const Fabric& fabric, std::string_view engine, const Request& request = {},
                     const Previous* previous = nullptr) {
    return route(fabric, engine_named(engine), request, previous);
}

inline std::shared_ptr<const RoutedFabric> route_again(const Fabric& fabric, std::string_view engine,
                                                       const Request& request,
                                                       const std::shared_ptr<const RoutedFabric>& last,
                                                       const Previous* found = nullptr) {
    const std::optional<Previous> previous = last ? std::optional(last->as_previous()) : std::nullopt;
    const Settled settled =
        settle(fabric, std::array{engine_named(engine)}, request, previous ? &*previous : found);
    if (!settled.routed) throw Refusal("{}", settled.refusals.front());
    return settled.routed;
}

}  // namespace ibweave

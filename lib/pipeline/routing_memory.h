// Routing as a subnet manager needs it: sweep after sweep, each from the result of the last.
#pragma once

#include <memory>
#include <string>

#include "pipeline/route.h"
#include "pipeline/update.h"

namespace ibweave {

struct RoutedFabric {
    Fabric fabric;
    Engine engine;
    Request request;
    Routing routing;
    bool is_refused = false;
    // Once these tables are in force, a lossless way may lead from them to better ones.
    bool is_intermediate = false;
};

// Returns `last` itself when nothing has changed, unless it is intermediate. Without a `last`, it starts from
// `found` if that is given. Throws as route() does.
std::shared_ptr<const RoutedFabric> route_again(const Fabric& fabric, const Engine& engine,
                                                const Request& request,
                                                const std::shared_ptr<const RoutedFabric>& last,
                                                const Previous* found = nullptr);

struct PlannedChange {
    std::shared_ptr<const RoutedFabric> last;
    std::vector<Update> updates;  // a second one where the way leads through intermediate tables
};

// From the tables in use to `first` and on, as the plugin would go.
PlannedChange plan_change(const Previous& in_use, const std::shared_ptr<const RoutedFabric>& first);

}  // namespace ibweave

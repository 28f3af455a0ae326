// Routing as its callers need it: with a list of engines, and step by step until the tables can stay.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "analysis/verify/judgement.h"
#include "pipeline/route.h"

namespace ibweave {

struct RoutedFabric {
    Fabric fabric;
    Engine engine;
    Request request;
    Routing routing;
    bool is_refused = false;  // then these are the surviving routes

    Previous as_previous() const { return {fabric, routing.tables, &routing.state}; }
};

// Other engines leave out routes between switches, which only we promise.
inline bool is_safe(const RoutedFabric& routed, const Judgement& judgement) {
    return routed.routing.is_given ? judgement.serves_hosts() : judgement.passes();
}

struct Settled {
    std::shared_ptr<const RoutedFabric> routed;  // null if every engine refuses
    std::vector<Update> updates;        // from `previous`; more than one by way of intermediate tables
    std::vector<std::string> refusals;  // "kns refuses: ..."
};

// With the first engine that takes the fabric, until its tables are not intermediate. A subnet manager takes
// the same steps, one in each sweep.
Settled settle(const Fabric& fabric, std::span<const Engine> engines, const Request& request,
               const Previous* previous = nullptr);

}  // namespace ibweave

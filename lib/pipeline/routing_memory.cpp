#include "pipeline/routing_memory.h"

namespace ibweave {

std::shared_ptr<const RoutedFabric> route_again(const Fabric& fabric, const Engine& engine,
                                                const Request& request,
                                                const std::shared_ptr<const RoutedFabric>& last,
                                                const Previous* found) {
    const bool is_repeat = last && last->engine.name == engine.name && last->request == request &&
                           last->fabric.plan() == fabric.plan();
    if (is_repeat && !last->is_intermediate) return last;
    std::optional<Previous> previous;
    if (last) previous.emplace(Previous{last->fabric, last->routing.tables, &last->routing.state});
    Routing routing = route(fabric, engine, request, previous ? &*previous : found);
    const bool is_intermediate = routing.lags && !is_repeat;
    return std::make_shared<RoutedFabric>(
        RoutedFabric{fabric, engine, request, std::move(routing), false, is_intermediate});
}

PlannedChange plan_change(const Previous& in_use, const std::shared_ptr<const RoutedFabric>& first) {
    const Fabric& fabric = first->fabric;
    const auto plan = [&](const Fabric& before, const Tables& tables, const Tables& target) {
        first->request.progress.note("planning the change");
        return plan_between(before, tables, fabric, target);
    };
    PlannedChange change;
    change.updates.push_back(plan(in_use.fabric, in_use.tables, first->routing.tables));
    change.last = route_again(fabric, first->engine, first->request, first);
    if (change.last->routing.tables.unicast != first->routing.tables.unicast)
        change.updates.push_back(plan(fabric, first->routing.tables, change.last->routing.tables));
    return change;
}

}  // namespace ibweave

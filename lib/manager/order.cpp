#include "manager/order.h"

#include "fabric/fabric_match.h"

namespace ibweave {

Routing route_saved(const Fabric& fabric, const Engine& engine, const Request& request,
                    const Previous* previous, const SavedTables& saved) {
    const Previous origin{saved.fabric, saved.tables, saved.state ? &*saved.state : nullptr};
    const GivenTables given{
        GivenTables::Use::Restore, {FabricMatch(fabric, saved.fabric).carry(saved.tables.unicast)}, &origin};
    return route(fabric, engine, request, previous, &given);
}

}  // namespace ibweave

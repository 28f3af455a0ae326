#include "pipeline/vl_assignment.h"

namespace ibweave {
namespace {

PathSlScheme possible_scheme(PathSlScheme wanted, const Shape& shape, bool qos,
                             std::vector<std::string>& warnings) {
    if (wanted != PathSlScheme::None && !qos) {
        warnings.emplace_back(
            "qos is off, so all paths share one lane; set `qos TRUE` in opensm.conf (--qos for `ibweave "
            "route`) to spread them");
        return PathSlScheme::None;
    }
    if (wanted == PathSlScheme::Bbq && shape.kind != ShapeKind::Kns && shape.kind != ShapeKind::HyperX) {
        warnings.emplace_back(
            "--lanes bbq needs the coordinates of a KNS, so all paths share one lane; use --lanes path2sl");
        return PathSlScheme::None;
    }
    return wanted;
}

}  // namespace

void assign_vls(const Problem& problem, const Shape& shape, PathSlScheme wanted, const VlAllowance& allowance,
                const RoutingState* previous, Routing& routing) {
    const Fabric& fabric = problem.fabric();
    const PathSlScheme scheme = possible_scheme(wanted, shape, allowance.qos, routing.warnings);
    const Spread spread = scheme == PathSlScheme::None   ? Spread::None
                          : scheme == PathSlScheme::Port ? Spread::ByPort
                                                         : Spread::ByPath;
    routing.vl_plan = VlPlan(fabric, allowance, routing.state.rule.layer_count(), spread);
    routing.tables.sl2vl = routing.vl_plan.tables(fabric, routing.state.rule);
    routing.tables.arbitration = routing.vl_plan.arbitration_tables(fabric);
    if (routing.vl_plan.taken_sls().empty()) {
        if (scheme != PathSlScheme::None)
            routing.warnings.emplace_back(
                "no link has a VL of --lane-vls, so nothing is spread; list lower VLs");
        return;
    }
    if (spread == Spread::ByPort) return;
    PathSlKeys& keys = routing.state.path_sl_keys = {scheme, routing.vl_plan.taken_sls()};
    if (previous != nullptr && previous->path_sl_keys.scheme == scheme &&
        previous->path_sl_keys.sls == keys.sls)
        keys.by_port = previous->path_sl_keys.by_port;
    assign_keys(problem, shape, routing.host_order, keys);
    routing.tables.path_sl = PathSlPlan(fabric, keys);
}

}  // namespace ibweave

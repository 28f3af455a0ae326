#include "ibweave/routing.h"

#include "api/access.h"
#include "engines/outside_engine.h"
#include "engines/registry.h"
#include "frontend/engine_file.h"
#include "frontend/options.h"
#include "frontend/read_files.h"

namespace ibweave {
namespace {

v1::Tables route_from(const Previous* previous, const v1::Fabric& given, const v1::RouteOptions& options,
                      const v1::Demand& demand) {
    const Options flags = parse_route_options(options.flags);
    const Engine engine = options.own_engine != nullptr
                              ? outside_engine(*options.own_engine)
                              : engine_named(options.engine, load_engine(flags.engine_file));
    Warnings warnings;
    const OperatorFiles files =
        read_or_throw(OperatorFiles::named({}, flags.drain_file, flags.workload_files));
    auto [fabric, request] =
        steer(v1::Access::of(given), {.options = flags.routing, .qos = options.qos}, files, warnings);
    if (!demand.jobs.empty() || !demand.flows.empty()) {
        if (request.workload)
            throw Error("both a demand and a file in the flags give the traffic; leave one out");
        request.workload = workload_of(fabric, demand, warnings);
    }
    auto [routed, updates, refusals] = settle(fabric, {&engine, 1}, request, previous);
    if (!routed) throw Refusal("{}", refusals.front());
    std::ranges::move(routed->routing.all_warnings(), std::back_inserter(warnings));
    return v1::Access::tables(given, std::move(warnings), std::move(routed));
}

}  // namespace

v1::Tables v1::route(const Fabric& fabric, const RouteOptions& options, const Demand& demand) {
    return with_public_errors([&] { return route_from(nullptr, fabric, options, demand); });
}

v1::Tables v1::reroute(const Fabric& fabric, const Tables& in_use, const RouteOptions& options,
                       const Demand& demand) {
    const Previous previous = Access::of(in_use);
    return with_public_errors([&] { return route_from(&previous, fabric, options, demand); });
}

}  // namespace ibweave

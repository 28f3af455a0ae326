// What stands behind the public types, and the one place where our errors become the public Error.
#pragma once

#include "base/error.h"
#include "fabric/names.h"
#include "frontend/tables_in_use.h"
#include "ibweave/demand.h"
#include "ibweave/tables.h"
#include "pipeline/settle.h"

namespace ibweave::v1 {

struct Fabric::State {
    ibweave::Fabric fabric;
    Warnings warnings{};
};

struct Tables::State {
    Fabric fabric;
    Warnings warnings{};
    // One of the two.
    std::shared_ptr<const RoutedFabric> routed{};
    std::optional<TablesInUse> read{};

    Previous content() const {
        return routed ? Previous{routed->fabric, routed->routing.tables, &routed->routing.state}
                      : read->as_previous();
    }
};

struct __attribute__((visibility("hidden"))) Access {
    static const ibweave::Fabric& of(const Fabric& fabric) { return fabric.state_->fabric; }
    static Previous of(const Tables& tables) { return tables.state_->content(); }
    static Tables tables(const Fabric& fabric, Warnings warnings,
                         std::shared_ptr<const RoutedFabric> routed) {
        return Tables(
            std::make_shared<Tables::State>(Tables::State{fabric, std::move(warnings), std::move(routed)}));
    }
};

}  // namespace ibweave::v1

namespace ibweave {

template <class Call>
auto with_public_errors(const Call& call) {
    try {
        return call();
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const Error& failure) {
        throw v1::Error(failure.what());
    } catch (const std::exception& failure) {
        throw v1::Error(printable(failure.what()));
    }
}

// Hosts that the fabric lacks are left out, with a warning.
Workload workload_of(const Fabric& fabric, const v1::Demand& demand, Warnings& warnings);

}  // namespace ibweave

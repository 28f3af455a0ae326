// From a fabric to tables. Any number of threads may make these calls at once.
#pragma once

#include "ibweave/demand.h"
#include "ibweave/engine.h"
#include "ibweave/tables.h"

namespace ibweave::v1 {

struct RouteOptions {
    std::string engine = "weave";        // see docs/engines.md
    bool qos = false;                    // as `qos TRUE` in opensm.conf: the engine may use several VLs
    std::string flags{};                 // of docs/options.md, such as "--threads 2 --lanes dbbm"
    const Engine* own_engine = nullptr;  // routes in place of `engine`
};

// The tables have been verified: all that cables join reach each other, and host traffic cannot deadlock.
// They are the same on every machine and at every thread count. Hosts of the demand that the fabric lacks are
// left out, with a warning. Throws Error on a bad option or share, and when the engine refuses the fabric.
Tables route(const Fabric& fabric, const RouteOptions& options = {}, const Demand& demand = {});

// The same, but every entry of `in_use` stays that can, as in the plugin. Their fabric may differ from
// `fabric`. The result is where the plugin would settle, which may take it several changes.
Tables reroute(const Fabric& fabric, const Tables& in_use, const RouteOptions& options = {},
               const Demand& demand = {});

}  // namespace ibweave::v1

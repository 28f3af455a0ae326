// The pipeline that runs an engine: recognise, choose a turn rule, balance, verify. It does no I/O.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "analysis/verify/verify.h"
#include "fabric/error.h"
#include "pipeline/engine.h"
#include "pipeline/request.h"
#include "routing/trees/multicast_backbone.h"

namespace ibweave {

// The engine does not route this fabric. The message gives one reason, and the remedy.
class Refusal : public Error {
public:
    using Error::Error;
};

// What is in use now. `path_sl_plan` may be null.
struct Previous {
    const Fabric& fabric;
    const ForwardingTables& tables;
    const PathSlPlan* path_sl_plan = nullptr;
    bool keep_routes = true;  // false keeps only the SLs
};

struct Routing {
    Tables tables;  // with no multicast group yet
    Verdict verdict;
    std::string topology;
    std::string method;
    bool kept_previous = false;
    std::vector<std::string> warnings;
    std::vector<std::string> advice;
    std::vector<EndpointId> host_order;  // for placing MPI ranks; kNone is a gap
    TurnRule rule;
    MulticastBackbone backbone;
    VlPlan vl_plan;
    std::shared_ptr<const PathSlPlan> path_sl_plan;  // null when no SLs are handed out

    // "2-level fat tree with 36 leaves, by D-mod-K; peak load 630; 1 VL"
    std::string summary() const;
};

// The tables have passed verify(). Without `previous`, they depend on neither the LIDs nor the thread count.
// Throws Refusal.
Routing route(const Fabric& fabric, const Engine& engine, const Request& request = {},
              const Previous* previous = nullptr);

}  // namespace ibweave

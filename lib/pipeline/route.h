// The pipeline that runs an engine: recognise, choose a turn rule, balance, verify. It does no I/O.
#pragma once

#include <string>
#include <vector>

#include "analysis/verify/verify.h"
#include "base/error.h"
#include "pipeline/engine.h"
#include "pipeline/request.h"
#include "pipeline/routing_state.h"
#include "pipeline/update.h"
#include "routing/balance/strategy_search.h"
#include "routing/trees/multicast_backbone.h"

namespace ibweave {

// The engine does not route this fabric. The message gives one reason, and the remedy.
class Refusal : public Error {
public:
    using Error::Error;
};

struct Routing {
    Tables tables;  // with no multicast group yet, unless one is to blame for a credit loop
    Verdict verdict;
    std::string topology;
    bool is_regular = false;  // if so, the topology is an inference from the cabling
    Miscabling miscabling;
    std::string method;
    std::string demand;  // that was assumed, in words
    StrategyChoice
        choice;  // of the full routing, which kept routes are held against; empty if none was needed
    bool kept_previous = false;
    bool is_given = false;  // others have made the routes, so they need not keep our promises
    Update update;          // from the tables in force; empty if there were none, or they stay
    // What better tables would gain and cost, where they were forgone because pairs would go dark.
    std::string forgone;
    std::size_t gaps = 0;            // routes that are missing, although they need cross no fixed switch
    bool is_intermediate = false;    // better tables may follow, once these are in force
    std::vector<EntryWrite> unsent;  // what the unread entries of fixed switches would have got
    std::string fallback;            // which engine routed in the named one's place, and why
    std::vector<std::string> warnings;
    std::vector<std::string> missing_cables;  // further warnings, of which there may be hundreds
    std::vector<std::string> advice;
    std::vector<EndpointId> host_order;  // for placing MPI ranks; kNone is a gap
    RoutingState state;
    MulticastBackbone backbone;
    VlPlan vl_plan;

    std::vector<std::string> all_warnings() const;
    // "2-level fat tree with 36 leaves (inferred)"
    std::string topology_words() const { return is_regular ? topology + " (inferred)" : topology; }
    // "2-level fat tree with 36 leaves (inferred), by D-mod-K; peak load 630; 1 VL"
    std::string summary() const;
};

// Tables to take as they are, in place of the engine's. The engine only lends its turn rules.
struct GivenTables {
    enum class Use : std::uint8_t {
        Observe,  // they are in force, with their own SL2VL and multicast tables, and are only judged
        Guard,    // they are to be sent, as safely as they allow
        Restore,  // they are to be sent only if they are safe, and kept from then on
    };

    Use use;
    Tables tables;                     // in the indices of the fabric to route
    const Previous* origin = nullptr;  // as they were saved, for their turn rule
};

// The one entry, for a full routing and for rerouting. The tables have passed verify(), but for the pairs
// that a fixed switch loses. Without `previous`, they depend on neither the LIDs nor the thread count. Throws
// Refusal.
Routing route(const Fabric& fabric, const Engine& engine, const Request& request = {},
              const Previous* previous = nullptr, const GivenTables* given = nullptr);

}  // namespace ibweave

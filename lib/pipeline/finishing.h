// From balanced routes to a Routing: fitted to the known traffic, diverted, with VLs, a verdict and notes.
#pragma once

#include <optional>

#include "pipeline/route.h"

namespace ibweave {

// All that one engine's candidates share. It must outlive them.
struct Setting {
    const Engine& engine;
    const Request& request;
    const Problem& problem;
    const Proposal& proposal;
    std::vector<EndpointId> host_order;
    const Previous* previous;       // null for a fabric that carries no traffic yet
    const InForce* in_force;        // likewise
    std::vector<SwitchId> avoided;  // outside the main part, since switches take no table

    const RoutingState* previous_state() const { return previous != nullptr ? previous->state : nullptr; }
    Wish wish() const {
        if (previous == nullptr) return Wish::None;
        const bool keeps =
            request.options.keeps_routes || (previous->state != nullptr && previous->state->is_kept);
        return request.wish == Wish::None && keeps ? Wish::Keep : request.wish;
    }
};

class Finishing {
public:
    explicit Finishing(const Setting& setting);

    // The entries in force, less what known traffic and the controller have displaced.
    const ForwardingTables& uniform_in_force() const;

    Routing finish(Solution solution, const Baseline& baseline) const;
    // The entries in force as they are, but for the gaps beside fixed switches, and the LIDs that no port
    // has.
    Routing finish_in_force(TurnRule rule, MulticastBackbone backbone, const Baseline& baseline) const;
    Routing finish_as_is(ForwardingTables tables, TurnRule rule, MulticastBackbone backbone,
                         const Baseline& baseline) const;

private:
    bool has_fixed_switches() const;
    Tables beside_entries(const TurnRule& rule, const MulticastBackbone& backbone) const;
    const ForwardingTables& previous_fitted() const;
    TrafficFit fit_to_workload(Routes& routes, Paths paths) const;

    const Setting& setting_;
    // The previous tables without their diversions, and also without what known traffic displaced.
    std::optional<ForwardingTables> undiverted_, unfitted_;
    std::optional<ForwardingTables> uniform_in_force_;
};

// In words, why a verdict is not safe.
std::string first_fault(const Verdict& verdict);

}  // namespace ibweave

// One of OpenSM's engines, run from our callbacks, so that its tables reach the manager before any switch.
#pragma once

#include <string>

#include "plugin/opensm_api.h"

namespace ibweave {

// Those of routing_engine, and then the minhop that OpenSM falls back on.
std::vector<osm_routing_engine*> engines_of(const osm_opensm_t& osm);

// Empty if it can be guarded.
std::string why_unguardable(const osm_routing_engine& engine, const osm_subn_opt_t& options);

class GuardedEngine {
public:
    // Both as OpenSM has set them up.
    GuardedEngine(const osm_routing_engine& engine, const osm_routing_engine& minhop)
        : own_(engine), minhop_(minhop) {}

    const osm_routing_engine& own() const { return own_; }

    // Each is false if the engine refuses. The second leaves the tables in new_lft.
    bool build_hop_tables() const { return run(&osm_routing_engine::build_lid_matrices); }
    bool build_forwarding_tables() const { return run(&osm_routing_engine::ucast_build_fwd_tables); }
    void destroy() const;

private:
    using Step = int (*osm_routing_engine::*)(void*);
    bool run(Step step) const;

    osm_routing_engine own_, minhop_;
};

}  // namespace ibweave

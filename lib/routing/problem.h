// What is to be routed: the usable graph, the destinations, their traffic, and the work allowed.
#pragma once

#include <vector>

#include "base/parallel.h"
#include "fabric/fabric_match.h"
#include "graph/switch_graph.h"
#include "routing/budget.h"
#include "routing/demand.h"
#include "routing/load_model.h"
#include "routing/progress.h"
#include "routing/tuning.h"

namespace ibweave {

// What the operator's GUID files say, in the fabric's indices.
struct Roles {
    std::vector<SwitchId> roots{};
    std::vector<EndpointId> compute{};  // empty: every host that is not in `io`
    std::vector<EndpointId> io{};
    std::vector<EndpointId> routed_first{};

    // Those of them that another fabric has, in its indices.
    Roles matched(const FabricMatch& match) const;
    bool operator==(const Roles&) const = default;
};

// Two of the kMaxHops cables lead to the hosts.
inline constexpr unsigned kMaxSwitchHops = kMaxHops - 2;

struct Problem {
    // The fabric must outlive the problem.
    Problem(const Fabric& fabric, Roles given_roles, unsigned layer_count, unsigned thread_count,
            const Tuning& given_tuning = {}, const Budget& given_budget = {}, Progress given_progress = {},
            const DemandSources& sources = {});

    const Fabric& fabric() const { return graph.fabric(); }
    // Those that get traffic of that class, each with its senders.
    HostClass destinations_of(const DemandClass& traffic) const;
    // Some switches have no hosts, and yet two that have are neighbours: a tree with hosts on its spines.
    bool has_upper_hosts() const;
    // Of building one tree with detours.
    std::size_t tree_effort() const { return graph.link_count() + Budget::kEffortPerSwitch * graph.size(); }

    SwitchGraph graph;
    Roles roles;
    unsigned layers;  // how many VLs a turn rule may use
    Workers workers;
    Tuning tuning;
    Budget budget;
    Progress progress;
    Demand demand;
    LoadModel model;
    std::vector<HostClass> classes;       // compute, I/O, the rest; none is empty
    std::vector<Destination> management;  // switches and services
};

}  // namespace ibweave

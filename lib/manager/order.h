// What the operator tells a running manager to do.
#pragma once

#include "inputs/drain.h"
#include "pipeline/settle.h"

namespace ibweave {

// With the fabric that they were made for.
struct SavedTables {
    Fabric fabric;
    Tables tables{};
    std::optional<RoutingState> state{};
};

// Throws Refusal unless they are safe on `fabric`, and can be reached.
Routing route_saved(const Fabric& fabric, const Engine& engine, const Request& request,
                    const Previous* previous, const SavedTables& saved);

struct Order {
    std::uint64_t number = 0;  // ascending
    std::string words{};       // for the log and the history: "drain spine-1"
    std::vector<Drain> drain{}, undrain{};
    std::vector<PortKey> release{};  // the lower ends of suppressed cables
    bool rebalances = false;
    std::shared_ptr<const SavedTables> restore{};
    double allowed_dark_pairs = 0;
};

struct OrderOutcome {
    std::uint64_t number = 0;  // of the last order that has ended
    std::string fault{};       // empty if the switches hold its tables
};

}  // namespace ibweave

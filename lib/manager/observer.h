// Judges the tables of another engine after each of its sweeps, and says what ours would do instead. It sends
// nothing. The costly steps are functions of their own, for another thread.
#pragma once

#include "manager/standing.h"

namespace ibweave {

// What OpenSM knew at the end of a sweep.
struct Sighting {
    Fabric fabric;
    Tables tables;
    std::string_view engine;  // null-terminated, and lasting
    Request request{};
    bool is_acknowledged = true;  // all blocks are
    Time began{};                 // with its first trap, if it had one
    Time sent{};                  // when the switches had acknowledged the unicast tables
};

struct ObservedChange {
    ChangeRecord record;
    std::shared_ptr<const RoutedFabric> before, after;
};

class Observer {
public:
    explicit Observer(Engine ours) : ours_(std::move(ours)) {}

    // Returns the change since the last sighting, if there is one. Throws Refusal.
    std::optional<ObservedChange> take(Sighting sighting);
    const Standing& standing() const { return standing_; }

private:
    Engine ours_;
    LostParts lost_;
    Standing standing_;
};

// Had `ours` taken over the tables before the change, and kept them. Throws Refusal.
ChangeInstead repair_instead(const ObservedChange& change, const Engine& ours, const Progress& progress = {});

// The best tables of an engine of ours, and the way there from those in force.
struct AlternativeFigures {
    std::string engine{};  // empty while there is none
    double peak_load = 0;
    double bandwidth = 0, bandwidth_in_force = 0;  // effective bisection bandwidth
    double moved_share = 0;
    double dark_pairs = 0;
    std::uint64_t stages = 0;
};

struct Alternative {
    std::weak_ptr<const RoutedFabric> to;  // the tables in force that it was made for
    AlternativeFigures figures{};
};

// Throws Refusal.
Alternative alternative_to(const std::shared_ptr<const RoutedFabric>& in_force, const Engine& ours,
                           const Progress& progress = {});

}  // namespace ibweave

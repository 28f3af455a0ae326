// Heals the loss of cables without a new routing. All that takes a pass over the tables is done beforehand,
// while the fabric is quiet, or afterwards.
#pragma once

#include "pipeline/settle.h"
#include "routing/healing/healed_routes.h"

namespace ibweave {

struct Cure {
    std::vector<CableId> dead;  // ascending
    std::vector<bool> is_gone;  // by switch: all its cables are dead
    std::vector<Stage> stages;  // those for host traffic come first
    std::size_t host_stages = 0;
    std::vector<double> pairs;  // by switch: the host pairs that its writes bring back
    TurnOrder order;
    std::optional<TurnRule> rule{};  // if the routes take turns that the old one lacks
    bool cuts_multicast = false;     // the trees must leave the cables between switches first
    PlanVerdict verdict{};
};

class Healer {
public:
    // False for tables that lose a pair, or that take a cable which routing would not.
    static bool can_heal(const RoutedFabric& routed);
    explicit Healer(std::shared_ptr<const RoutedFabric> routed);
    Healer(const Healer&) = delete;
    Healer& operator=(const Healer&) = delete;

    const std::shared_ptr<const RoutedFabric>& routed() const { return routed_; }

    // A checked way to give all hosts their routes back, but those whose switch has lost all its cables.
    // `multicast` are the ports of the trees in force, ascending. Throws Refusal if it finds none. Safe to
    // call from many threads.
    Cure cure(std::vector<CableId> dead, std::span<const ChannelId> multicast = {}) const;
    // The same without the check, for those who only want its figures.
    std::optional<Cure> unchecked_cure(std::vector<CableId> dead,
                                       std::span<const ChannelId> multicast = {}) const;
    // The fabric less the dead cables, with the same indices for all but cables, and the cured tables with
    // their full verdict. A routing that starts from it takes the cured entries for broken, and so balances
    // them.
    RoutedFabric after(const Cure& cure) const;

private:
    const TurnRule& widest_rule() const;
    std::vector<bool> dead_channels(const std::vector<CableId>& dead) const;
    Fabric fabric_without(const std::vector<CableId>& dead) const;
    std::optional<Cure> cure_beside(const std::vector<CableId>& dead,
                                    std::span<const ChannelId> multicast) const;

    std::shared_ptr<const RoutedFabric> routed_;
    SwitchGraph graph_;
    TurnOrder order_;
};

}  // namespace ibweave

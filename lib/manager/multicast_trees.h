// The multicast trees in force. Before unicast routes change, they are cut back to what the new routing
// allows too, and they grow again afterwards. So old and new trees never meet.
#pragma once

#include <memory>
#include <optional>
#include <set>

#include "pipeline/settle.h"

namespace ibweave {

class MulticastTrees {
public:
    // What build() may do to the trees in force.
    enum class Growth : std::uint8_t { Any, None, OffTheCables };

    // These switches may hold trees that we never built.
    void note_strangers(const std::vector<Guid>& switches) {
        strangers_.insert(switches.begin(), switches.end());
    }
    // The next send leaves this switch out. So the trees leave out its members, whom OpenSM lists until
    // discovery.
    void note_out_of_reach(Guid at) { out_of_reach_.insert(at); }
    // Adds what the switches may hold to `held`, for a fabric that is about to be routed.
    void describe(const Fabric& fabric, InForce& held) const;
    // The switches that have not acknowledged their last trees.
    const std::set<Guid>& stale() const { return stale_; }
    // Those that have failed twice in a row, so that a dead directed route is not the cause.
    const std::set<Guid>& deaf() const { return deaf_; }

    void adopt(std::shared_ptr<const RoutedFabric> routed, const Hindrances& hindrances, Growth growth);
    void let_grow() { growth_ = Growth::Any; }
    // Throws Error, and leaves the group without a tree, if the tree fails its check.
    std::vector<ChannelId> build(Lid group, const std::vector<Guid>& members);

    // All of `groups` have been built and sent, and all others are gone. OpenSM's own sends erase no tree of
    // another master.
    void note_sent(const std::vector<Lid>& groups, const std::vector<Guid>& silent, bool has_erased);
    std::vector<Guid> strangers() const { return {strangers_.begin(), strangers_.end()}; }
    // The ports of all trees together, ascending. Empty if no tree takes a cable between switches.
    std::vector<ChannelId> ports_in_force() const;
    // Whether the switches that listen may hold more than build() would leave them.
    bool must_be_cut() const;
    // Whether they hold the whole trees of the routing.
    bool are_grown() const { return are_grown_ && !has_strangers(); }

private:
    MulticastTables carried_to(const Fabric& fabric, const MulticastTables& trees) const;
    std::vector<SwitchId> stale_in(const Fabric& fabric) const;
    bool has_strangers() const { return !std::ranges::includes(stale_, strangers_); }
    bool stays(ChannelId branch) const;
    void find_who_may_join();
    bool try_room_for(const std::vector<EndpointId>& members);
    std::vector<ChannelId> whole_tree(Lid group, const std::vector<EndpointId>& members);
    void add_ports_of_strangers(const Fabric& fabric, std::vector<ChannelId>& ports) const;
    void add_stale_ports(Lid group, std::vector<ChannelId>& ports) const;

    std::shared_ptr<const RoutedFabric> routed_;
    Hindrances hindrances_;
    Growth growth_ = Growth::Any;
    bool are_grown_ = false;
    MulticastTables built_;
    MulticastTables held_;  // all ports that the switches may have
    std::set<Guid> stale_, deaf_, strangers_, out_of_reach_;
    std::vector<bool> may_join_;  // by endpoint
    std::optional<std::vector<ChannelId>>
        checked_ports_;                         // beside fixed or stale switches, no tree has others
    std::optional<analysis::UsedTurns> turns_;  // of unicast, and of the trees admitted
};

}  // namespace ibweave

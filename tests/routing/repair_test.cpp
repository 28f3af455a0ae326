#include "routing/balance/rounds.h"
#include "routing/repair/old_routes.h"
#include "routing/repair/tree_repair.h"
#include "routing/rules/carried_rule.h"
#include "tests/routing/oracle.h"

namespace ibweave::oracle {
namespace {

class Repair : public OnAnyFabric {
protected:
    Repair() { balance_with_detours(routes, hosts); }

    void spoil(const Destination& to, unsigned entries) {
        for (; entries > 0; --entries)
            routes.tree(to)[random.below(graph.size())] = static_cast<Port>(random.below(9));
        routes.tree(to)[to.at] = to.exit;
    }

    Shuffler random{GetParam()};
};
INSTANTIATE_TEST_SUITE_P(Seed, Repair, seeds());

TEST_P(Repair, FindsTheEntriesThatWalkingFindsLostOrIllegal) {
    TreeAudit audit(graph);
    for (unsigned round = 0; round < 50; ++round) {
        const Destination& to = hosts[round % hosts.size()];
        routes.use_shortest_tree(to);
        spoil(to, 3);
        const std::size_t reported = audit.inspect(routes.tree(to), to.at, &routes.rule);
        std::size_t illegal = 0;
        for (SwitchId from{0}; from < graph.size(); ++from) {
            const std::optional<Walk> route = walk(graph, routes.tree(to), from, to.at);
            // A route is sound only if those of the switches on it are.
            bool sound = route.has_value();
            for (std::size_t i = 0; sound && i < route->size(); ++i)
                sound = climbs(routes.rule, {route->begin() + i, route->end()});
            ASSERT_EQ(audit.is_sound(from), sound);
            illegal += route && !sound;
        }
        ASSERT_EQ(reported, illegal);
    }
}

TEST_P(Repair, RepairsAnyTreeIntoALegalOne) {
    Loads loads = loads_of(routes, hosts);
    TreeAudit audit(graph);
    for (const bool detours : {false, true}) {
        TreeRepair repair(routes, loads, detours);
        for (const Destination& to : hosts) {
            spoil(to, 4);
            const std::vector<Port> old(routes.tree(to).begin(), routes.tree(to).end());
            audit.inspect(routes.tree(to), to.at, &routes.rule);
            audit.clear_unsound(routes.tree(to));
            repair.repair(to, old);
        }
        EXPECT_TRUE(all_arrive_legally(routes, hosts));
    }
}

TEST_P(Repair, PutsBackTheOldEntriesThatWorkAgain) {
    const ForwardingTables old = routes.tables;
    Loads loads = loads_of(routes, hosts);
    TreeRepair repair(routes, loads, true);
    for (const Destination& to : hosts) {
        for (SwitchId at{0}; at < graph.size(); ++at) {
            if (at != to.at && random.below(2) == 0) routes.tree(to)[at] = kNoPort;
        }
        repair.repair(to, old.toward(to.lid));
    }
    EXPECT_TRUE(routes.tables == old);
}

TEST_P(Repair, SeesWhatALostCableBreaksAndItsReturnGains) {
    const CableId last(fabric.plan().cables.size() - 1);
    const Fabric damaged(without(fabric.plan(), {}, {last}));
    const Problem after(damaged, {}, 2, 1);
    const PreviousRoutes previous{fabric, routes.tables, &routes.rule};
    const OldRoutes old(after, previous);
    const Loads loads = count_loads(routes, hosts);
    bool carried_hosts = false;
    for (const Link& link : graph.all_links())
        carried_hosts |= fabric.channels()[link.channel].cable == last && loads[link.channel] > 0;
    ForwardingTables arriving = old.tables();
    old.clear_unsound(arriving, nullptr);
    EXPECT_TRUE(arriving != old.tables() || !carried_hosts);
    EXPECT_TRUE(old.gained_links().empty());
    EXPECT_EQ(old.illegal_entries(carried(routes.rule, after.graph, FabricMatch(damaged, fabric))), 0U);
    const PreviousRoutes while_damaged{damaged, old.tables()};
    EXPECT_FALSE(OldRoutes(problem, while_damaged).gained_links().empty());
}

TEST(RepairingATree, ChangesOnlyTheEntriesThatWereBroken) {
    const Fabric whole = Sketch::tree(3, 4, 3).build(),
                 damaged = Sketch::tree(3, 4, 3).cut("L2", "S1").build();
    const Problem before(whole, {}, 1, 1), after(damaged, {}, 1, 1);
    const HostClass& hosts = after.classes.front();
    std::vector<unsigned> level;
    for (const Switch& at : whole.switches()) level.push_back(at.host_count == 0);
    const std::vector<SwitchId> order = level_order(after.graph, level, 1000, Workers(1));
    Routes old(before, up_down_rule(before.graph, order)), routes(after, up_down_rule(after.graph, order));
    Loads loads = balance_minimal(old, hosts);
    routes.tables = old.tables;
    TreeAudit audit(after.graph);
    TreeRepair repair(routes, loads, false);
    for (const Destination& to : hosts) {
        audit.inspect(routes.tree(to), to.at, &routes.rule);
        audit.clear_unsound(routes.tree(to));
        repair.repair(to, old.tree(to));
        for (SwitchId at{0}; at < level.size(); ++at)
            EXPECT_EQ(routes.tree(to)[at] == old.tree(to)[at],
                      walk(after.graph, old.tree(to), at, to.at).has_value());
    }
    EXPECT_TRUE(all_arrive_legally(routes, hosts));
}

}  // namespace
}  // namespace ibweave::oracle

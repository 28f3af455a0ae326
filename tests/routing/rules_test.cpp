#include "routing/rules/completed_rule.h"
#include "routing/rules/fitted_order.h"
#include "tests/routing/oracle.h"

namespace ibweave::oracle {
namespace {

using TurnRules = OnAnyFabric;
INSTANTIATE_TEST_SUITE_P(Seed, TurnRules, seeds());

bool never_goes_up_after_down(const SwitchGraph& graph, const std::vector<SwitchId>& order,
                              std::span<const ChannelId> route) {
    bool has_gone_down = false;
    for (const ChannelId id : route) {
        const Channel& channel = graph.fabric().channels()[id];
        const bool up = std::ranges::find(order, channel.to) < std::ranges::find(order, channel.from);
        if (up && has_gone_down) return false;
        has_gone_down = !up;
    }
    return true;
}

// As the builders of trees ask: from the destination backwards.
bool is_admitted(const TurnRule& rule, const Walk& route) {
    Ceiling ceiling = kAtDestination;
    for (std::size_t i = route.size(); i-- > 1;) ceiling = rule.through(route[i], ceiling);
    return rule.admits(route.front(), ceiling);
}

TEST_P(TurnRules, AdmitExactlyTheRoutesThatGoUpAndThenDown) {
    const std::vector<SwitchId> order = adjacency_order(graph, SwitchId{3});
    const TurnRule strict = up_down_rule(graph, order), freed = with_free_first_hop(graph, strict);
    std::set<bool> answers;
    for (SwitchId to{1}; to < graph.size(); ++to) {
        for (const Walk& route : all_walks(graph, SwitchId{0}, to)) {
            const bool legal = never_goes_up_after_down(graph, order, route);
            const bool legal_after_one_hop =
                never_goes_up_after_down(graph, order, std::span(route).subspan(1));
            ASSERT_EQ(climbs(strict, route), legal);
            ASSERT_EQ(is_admitted(strict, route), legal);
            ASSERT_EQ(climbs(freed, route), legal_after_one_hop);
            ASSERT_EQ(is_admitted(freed, route), legal_after_one_hop);
            answers.insert(legal);
        }
    }
    EXPECT_EQ(answers.size(), 2U);
}

TEST_P(TurnRules, ComeFromOrdersInWhichEachSwitchHasAnEarlierNeighbour) {
    std::vector<unsigned> level(graph.size());
    for (SwitchId at{0}; at < graph.size(); ++at) level[at] = graph.hosts(at) == 0;
    for (const std::vector<SwitchId>& order :
         {adjacency_order(graph, SwitchId{5}), level_order(graph, level, 1000, Workers(1))}) {
        ASSERT_EQ(std::set(order.begin(), order.end()).size(), graph.size());
        for (auto at = order.begin() + 1; at != order.end(); ++at)
            EXPECT_TRUE(std::any_of(
                order.begin(), at, [&](SwitchId earlier) { return graph.cables_between(*at, earlier) > 0; }));
    }
}

TEST_P(TurnRules, CanBeFittedToTablesThatObeyAnUnknownOrder) {
    for (const Destination& to : hosts) routes.use_shortest_tree(to);
    const bool free_first_hop = routes.rule.layer_count() > 1;
    const std::vector<SwitchId> misleading(routes.rule.growth_order.rbegin(),
                                           routes.rule.growth_order.rend());
    const TurnRule fitted =
        up_down_rule(graph, fitted_order(problem, routes.tables, free_first_hop, misleading));
    routes.rule = free_first_hop ? with_free_first_hop(graph, fitted) : fitted;
    EXPECT_TRUE(all_arrive_legally(routes, hosts));
    EXPECT_TRUE(all_arrive_legally(routes, problem.management));
}

TEST_P(TurnRules, InAnyOrderAndWithAnyLinksClosedCanBeCompletedToJoinAllSwitches) {
    TurnRule partial(graph, 1);
    partial.growth_order = adjacency_order(graph, SwitchId{1});
    Shuffler random(GetParam());
    for (const Link& link : graph.all_links()) {
        if (link.channel > link.reverse || random.below(3) == 0) continue;
        for (const ChannelId channel : {link.channel, link.reverse})
            partial.set(channel, 0, 0, 1 + random.below(100));
    }
    const TurnRule whole = completed(graph, partial);
    for (const Link& link : graph.all_links()) EXPECT_NE(whole.rank(link.channel, 0), kClosed);
    for (SwitchId from{0}; from < graph.size(); ++from) {
        for (SwitchId to{0}; to < graph.size(); ++to) {
            const auto is_legal = [&](const Walk& route) { return climbs(whole, route); };
            EXPECT_TRUE(from == to || std::ranges::any_of(all_walks(graph, from, to), is_legal));
        }
    }
}

TEST_P(TurnRules, ThatJoinAllSwitchesLoseNoTurnToCompletion) {
    const TurnRule whole = completed(graph, routes.rule);
    for (SwitchId to{1}; to < graph.size(); ++to) {
        for (const Walk& route : all_walks(graph, SwitchId{0}, to))
            ASSERT_EQ(climbs(whole, route), climbs(routes.rule, route));
    }
}

TEST(LevelOrder, AllowsEveryShortestRouteBetweenLeaves) {
    const Fabric fabric = Sketch::tree(3, 4, 1).cut("L0", "S1").build();
    const SwitchGraph graph = SwitchGraph::cabled(fabric);
    std::vector<unsigned> level(graph.size());
    for (SwitchId at{0}; at < graph.size(); ++at) level[at] = graph.hosts(at) == 0;
    const TurnRule rule = up_down_rule(graph, level_order(graph, level, 1000, Workers(1)));
    std::size_t shortest = 0;
    for (const EndpointId a : fabric.hosts()) {
        for (const EndpointId b : fabric.hosts()) {
            for (const Walk& route : all_walks(graph, fabric.endpoints()[a].at, fabric.endpoints()[b].at))
                shortest += route.size() == 2 && climbs(rule, route);
        }
    }
    EXPECT_EQ(shortest, 4U * 3 * 3 - 2 * 3);
}

}  // namespace
}  // namespace ibweave::oracle

#include <gmock/gmock.h>

#include <map>
#include <set>

#include "base/shuffler.h"
#include "engines/registry.h"
#include "failures/cut_off.h"
#include "failures/ranking.h"
#include "failures/twins.h"
#include "generators/generate.h"
#include "graph/search.h"
#include "tests/support/sketch.h"
#include "topology/mismatch.h"

namespace ibweave::failures {
namespace {

// Sparse, so with bridges and islands; also with parallel, looped and slow cables.
Fabric random_fabric(unsigned seed) {
    Shuffler random(seed);
    const std::size_t switches = 2 + random.below(8);
    const auto any_switch = [&] { return "S" + std::to_string(random.below(switches)); };
    Sketch sketch;
    for (std::size_t at = 0; at < switches; ++at)
        sketch.add_switch("S" + std::to_string(at)).hosts("S" + std::to_string(at), random.below(4));
    for (std::size_t left = switches + random.below(switches); left > 0; --left) {
        const std::string from = any_switch(), to = any_switch();
        sketch.cable(from, to, random.below(5) == 0 ? LinkRate{.width = 1} : LinkRate{});
    }
    return sketch.build();
}

Fabric after_losing(const Fabric& fabric, Loss loss) {
    return Fabric(loss.is_switch() ? without(fabric.plan(), {fabric.switches()[loss.at].node}, {})
                                   : without(fabric.plan(), {}, {loss.cable}));
}

unsigned plainly_cut_off(const Fabric& fabric, Loss loss) {
    const Guid touched = loss.is_switch() ? fabric.switches()[loss.at].guid
                                          : fabric.plan().nodes[fabric.plan().cables[loss.cable].a.node].guid;
    const unsigned component = fabric.switches()[fabric.find_switch(touched)].component;
    const Fabric left = after_losing(fabric, loss);
    unsigned all = 0, most = 0;
    std::map<unsigned, unsigned> pieces;
    for (const Switch& at : fabric.switches()) {
        if (at.component != component) continue;
        all += at.host_count;
        if (const SwitchId id = left.find_switch(at.guid); id != kNone)
            most = std::max(most, pieces[left.switches()[id].component] += at.host_count);
    }
    return all - most;
}

// The same for any two graphs that differ only in their names.
std::multiset<std::multiset<std::pair<unsigned, unsigned>>> distance_profile(const Fabric& fabric) {
    const SwitchGraph graph = SwitchGraph::cabled(fabric);
    std::multiset<std::multiset<std::pair<unsigned, unsigned>>> profile;
    for (SwitchId from{0}; from < graph.size(); ++from) {
        const std::vector<unsigned> hops = hops_from(graph, {&from, 1});
        std::multiset<std::pair<unsigned, unsigned>> seen;
        for (SwitchId to{0}; to < graph.size(); ++to) seen.emplace(hops[to], graph.hosts(to));
        profile.insert(seen);
    }
    return profile;
}

std::size_t twin_group_count(const Fabric& fabric, const Roles& roles = {}) {
    const ByLoss<unsigned> twins = find_twins(fabric, roles);
    std::set<std::pair<bool, unsigned>> groups;
    for (const Loss loss : all_losses(fabric)) groups.emplace(loss.is_switch(), twins[loss]);
    return groups.size();
}

Rerouter weave_on(const Fabric& fabric, unsigned threads = 1) {
    return {fabric, {engine_named("weave")}, {.options = {.threads = threads}}};
}

TEST(CutOff, IsWhatRemovingThePartShows) {
    for (unsigned seed = 1; seed <= 200; ++seed) {
        const Fabric fabric = random_fabric(seed);
        const ByLoss<unsigned> cut_off = hosts_cut_off(fabric);
        for (const Loss loss : all_losses(fabric))
            EXPECT_EQ(cut_off[loss], plainly_cut_off(fabric, loss)) << "seed " << seed;
    }
}

TEST(TwinSearch, FindsAllSymmetriesOfRegularFabrics) {
    const std::pair<const char*, std::size_t> kinds_of_part[]{
        {"xgft:4,8:1,4", 3}, {"xgft:4,4,6:1,4,4", 5}, {"xgft:4,6:1,3:1,2", 3}, {"kns:4,3,1", 3},
        {"kns:4,6:2", 5},    {"torus:5,7:1", 3},      {"hypercube:5,1", 2},    {"slimfly:5,1", 2}};
    for (const auto& [spec, count] : kinds_of_part)
        EXPECT_EQ(twin_group_count(Fabric(generate(spec, {.scramble = true}))), count) << spec;
}

// Every switch has as many cables and hosts as any other, so counting neighbours would make twins of all.
TEST(TwinSearch, FindsNoneInARandomRegularGraph) {
    const Fabric fabric(generate("random:40,4,1"));
    EXPECT_EQ(twin_group_count(fabric), all_losses(fabric).size());
}

TEST(TwinSearch, HeedsHostsRatesDrainsAndRoles) {
    const Fabric even = Sketch::tree(2, 4, 2).build();
    FabricPlan slow = even.plan();
    const CableId uplink = even.channels()[channel_between(even, "L0", "S0")].cable;
    slow.cables[uplink].rate.width = 1;
    EXPECT_EQ(twin_group_count(even), 3);
    EXPECT_EQ(twin_group_count(Sketch::tree(2, 4, 2).hosts("L0", 1).build()), 5);
    EXPECT_EQ(twin_group_count(even, {.io = {even.hosts()[0]}}), 5);
    EXPECT_EQ(twin_group_count(Fabric(slow)), 8);
    EXPECT_EQ(twin_group_count(with_unhealthy(even, {uplink})), 8);
}

TEST(TwinSearch, TwinsLeaveLikeGraphs) {
    for (unsigned seed = 1; seed <= 10; ++seed) {
        for (const char* spec : {"xgft:2,2,3:1,2,2", "kns:4,2,1", "torus:4,4:1"}) {
            const Fabric fabric(generate(spec, {.cut = 1 + seed % 2, .seed = seed}));
            const ByLoss<unsigned> twins = find_twins(fabric, {});
            std::map<std::pair<bool, unsigned>, decltype(distance_profile(fabric))> profiles;
            for (const Loss loss : all_losses(fabric)) {
                const auto profile = distance_profile(after_losing(fabric, loss));
                EXPECT_TRUE(profiles.try_emplace({loss.is_switch(), twins[loss]}, profile).first->second ==
                            profile)
                    << spec << ", seed " << seed;
            }
        }
    }
}

TEST(Ranking, HasEachPartOnceInOrderAndNoRerouteBeatsItsBound) {
    for (unsigned seed = 1; seed <= 60; ++seed) {
        SCOPED_TRACE(seed);
        const Fabric fabric = random_fabric(seed);
        std::vector<Loss> listed;
        std::vector<std::pair<unsigned, double>> costs;
        for (const Twins& group : rank_losses(weave_on(fabric), SIZE_MAX)) {
            ASSERT_EQ(group.rerouted_count(), group.members.size());
            costs.emplace_back(group.hosts_cut_off,
                               group.worst().aftermath.value_or(Aftermath{}).peak.by_speed);
            for (const Casualty& each : group.members) {
                listed.push_back(each.loss);
                const double peak = each.aftermath.value_or(Aftermath{}).peak.by_speed;
                EXPECT_GE(peak, group.load_bound * (1 - 1e-9));
                EXPECT_LE(peak, costs.back().second);
            }
        }
        EXPECT_TRUE(std::ranges::is_sorted(costs, std::greater{}));
        EXPECT_THAT(listed, testing::UnorderedElementsAreArray(all_losses(fabric)));
    }
}

TEST(Ranking, TheBoundAloneFindsTheLeafThatIsShortOfAnUplink) {
    const Fabric fabric = Sketch::tree(3, 6, 4).cut("L2", "S0").build();
    const std::vector<Twins> ranking = rank_losses(weave_on(fabric), 0);
    const auto first_cable =
        std::ranges::find_if(ranking, [](const Twins& group) { return !group.worst().loss.is_switch(); });
    ASSERT_NE(first_cable, ranking.end());
    EXPECT_EQ(first_cable->rerouted_count(), 0);
    EXPECT_EQ(first_cable->load_bound, 4 * 20);
    ASSERT_EQ(first_cable->members.size(), 2);
    for (const Casualty& each : first_cable->members)
        EXPECT_EQ(fabric.plan().nodes[fabric.plan().cables[each.loss.cable].a.node].description, "L2");
}

TEST(Ranking, ReroutesOneOfEachGroupBeforeAnyTwin) {
    const std::vector<Twins> ranking = rank_losses(weave_on(Sketch::tree(3, 6, 4).build()), 3);
    ASSERT_EQ(ranking.size(), 3);
    for (const Twins& group : ranking) EXPECT_EQ(group.rerouted_count(), 1);
}

TEST(Ranking, ALossThatEveryEngineRefusesComesFirstOfItsKind) {
    const auto propose = [](const Survey& survey) {
        if (survey.cabled.size() < 5) throw Mismatch("a switch is gone");
        return engine_named("updown").propose(survey);
    };
    const Engine picky{.name = "picky", .topology = "whole", .propose = propose};
    const Fabric fabric = Sketch::tree(2, 3, 2).build();
    const std::vector<Twins> ranking = rank_losses(Rerouter(fabric, {picky}, {}));
    ASSERT_EQ(ranking.size(), 3);
    EXPECT_THAT(ranking[1].worst().aftermath.value_or(Aftermath{}).refusal,
                testing::HasSubstr("a switch is gone"));
    EXPECT_EQ(ranking[2].worst().aftermath.value_or(Aftermath{}).peak.pairs, 8);
    const Rerouter with_second(fabric, {picky, engine_named("updown")}, {});
    EXPECT_EQ(with_second.after({.at = switch_named(fabric, "S0")}, 1).peak.pairs, 8);
}

TEST(QuickRepair, GivesTheRestApartWhetherOrNotRoutingSetsTheCornerAside) {
    Sketch sketch = Sketch::tree(4, 6, 4);
    const Fabric fabric = sketch.cable("side", "L0").hosts("side", 6).build();
    const Loss loss{.cable = fabric.channels()[channel_between(fabric, "L1", "S0")].cable};
    for (const bool is_uniform : {false, true}) {
        const Rerouter rerouter(fabric, {engine_named("weave")}, {.options = {.is_uniform = is_uniform}});
        const QuickRepair quick(std::make_shared<const RoutedFabric>(rerouter.intact()),
                                {switch_named(fabric, "side")});
        const QuickRepair::Estimate loads = quick.loads_after(loss).value();
        const ChannelId corner = channel_between(fabric, "side", "L0");
        EXPECT_EQ(loads.all[corner], 6 * 24);
        EXPECT_EQ(loads.rest[corner], 0);
        // The leaf's four hosts send to twenty others over the three uplinks that it has left.
        double sent = 0;
        for (const char* spine : {"S1", "S2", "S3"}) sent += loads.rest[channel_between(fabric, "L1", spine)];
        EXPECT_EQ(sent, 4 * 20);
    }
}

TEST(QuickRepair, ComesNearTheWholeReroute) {
    for (const char* spec : {"xgft:4,4,4:1,4,4", "random:24,4,3"}) {
        const Fabric fabric(generate(spec, {.cut = 2}));
        const Rerouter rerouter = weave_on(fabric);
        const QuickRepair quick(std::make_shared<const RoutedFabric>(rerouter.intact()), {});
        const std::vector<Loss> losses = all_losses(fabric);
        std::vector<double> ratios;
        for (std::size_t i = 0; i < losses.size(); i += losses.size() / 10) {
            const Loads loads = quick.loads_after(losses[i])
                                    .value_or(QuickRepair::Estimate{Loads(fabric.channels().size())})
                                    .all;
            for (const CableId cable : losses[i].links_in(fabric))
                EXPECT_EQ(loads[std::ranges::find(fabric.channels(), cable, &Channel::cable) -
                                fabric.channels().begin()],
                          0);
            ratios.push_back(std::ranges::max(loads) / rerouter.after(losses[i], 1).peak.pairs);
        }
        std::ranges::sort(ratios);
        EXPECT_GT(ratios.front(), 0.85) << spec;
        EXPECT_LT(ratios[ratios.size() / 2], 1.1) << spec;
    }
}

TEST(Ranking, IsTheSameAtAnyThreadCount) {
    const Fabric fabric(generate("xgft:3,3,3:1,2,2", {.cut = 2}));
    const auto figures = [&](unsigned threads) {
        std::vector<std::pair<Loss, double>> all;
        for (const Twins& group : rank_losses(weave_on(fabric, threads))) {
            for (const Casualty& each : group.members)
                all.emplace_back(each.loss, each.aftermath.value_or(Aftermath{}).peak.pairs);
        }
        return all;
    };
    EXPECT_EQ(figures(1), figures(3));
}

}  // namespace
}  // namespace ibweave::failures

#include "tests/pairs/site.h"

namespace ibweave::pairs {
namespace {

// By cable: the tests that cross it.
using Signatures = std::map<CableId, std::set<std::size_t>>;

std::set<std::set<CableId>> groups_of_alike(const Signatures& signatures) {
    std::map<std::set<std::size_t>, std::set<CableId>> alike;
    for (const auto& [cable, tests] : signatures) alike[tests].insert(cable);
    std::set<std::set<CableId>> groups;
    for (const auto& [tests, cables] : alike) {
        if (cables.size() > 1) groups.insert(cables);
    }
    return groups;
}

struct Coverage {
    void add(const Site& site, PairTest test) {
        for (const auto& crossing : site.crossings(test)) {
            channels.insert(crossing);
            signatures[crossing.first].insert(count);
        }
        ++count;
    }

    std::set<std::pair<CableId, NodeId>> channels;
    Signatures signatures;
    std::size_t count = 0;
};

// Against a walk of every pair. Returns the rounds.
std::size_t check_plan(const Site& site, const std::vector<EndpointId>& hosts) {
    const TestableRoutes routes(site.fabric, site.tables, hosts);
    const TestPlan plan = plan_tests(routes);
    Coverage possible, planned;
    for (const EndpointId from : hosts) {
        for (const EndpointId to : hosts) {
            if (from != to && (!site.tables.partitions || site.tables.partitions->may_talk(from, to)))
                possible.add(site, {from, to});
        }
    }
    for (const TestRound& round : plan) {
        std::set<std::pair<CableId, NodeId>> taken;
        for (const PairTest test : round) {
            planned.add(site, test);
            for (const auto& crossing : site.crossings(test)) EXPECT_TRUE(taken.insert(crossing).second);
            EXPECT_TRUE(!site.tables.partitions ||
                        site.tables.partitions->may_talk(test.source, test.destination));
        }
    }
    EXPECT_EQ(planned.channels, possible.channels);
    EXPECT_EQ(groups_of_alike(planned.signatures), groups_of_alike(possible.signatures));
    EXPECT_EQ(inseparable_cables(routes).size(), groups_of_alike(possible.signatures).size());
    return plan.size();
}

TEST(Plan, CoversAndTellsApartAllThatRoutesCanInSixRounds) {
    for (const char* spec :
         {"xgft:6,8:1,6", "xgft:8,6:1,2", "xgft:4,4,4:1,3,2", "xgft:4,4:1,2:1,2", "kns:4,2,2", "kns:4,3,1",
          "dragonfly:4,2,2", "torus:4,5:2", "rails:4,4,3,4", "megafly:2,2,2", "hyperx:4,4:3"}) {
        for (const unsigned cut : {0, 2}) {
            SCOPED_TRACE(fmt::format("{} less {}", spec, cut));
            const Site site(spec, {.cut = cut, .scramble = cut > 0});
            EXPECT_LE(check_plan(site, site.fabric.hosts()), 6);
        }
    }
}

TEST(Plan, HoldsWhereCablesAreInSeriesOrHostsAreFew) {
    for (const char* spec :
         {"xgft:1,4:1,1", "xgft:2:1", "mesh:5:1", "ring:7,1", "hyperx:5,5:1", "irregular:6,4"}) {
        SCOPED_TRACE(spec);
        const Site site(spec);
        EXPECT_GE(check_plan(site, site.fabric.hosts()), 1);
    }
    EXPECT_EQ(inseparable_cables(Site("xgft:1,4:1,1").routes()).size(), 4);
}

TEST(Plan, KeepsToTheGivenHostsAndToTheirPartitions) {
    Site site("xgft:4,6:1,3");
    const std::vector<EndpointId>& all = site.fabric.hosts();
    check_plan(site, {all[0], all[1], all[9], all[14], all[23]});
    Partitions partitions(site.fabric);
    for (unsigned i = 0; i < all.size(); ++i) partitions.add(all[i], i < 20 ? 0x8001 + i % 3 : 0x0001);
    site.tables.partitions = std::make_shared<const Partitions>(std::move(partitions));
    check_plan(site, all);
}

}  // namespace
}  // namespace ibweave::pairs

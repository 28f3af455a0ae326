// What the pipeline takes for granted in an engine's rules, and what it does when an engine lets it down.
#include "engines/engines.h"
#include "tests/engines/helpers.h"

namespace ibweave {
namespace {

// If a channel VL had two ranks, climbing would prove nothing.
TEST(EngineRules, GiveEachLayerOfAChannelOneRank) {
    for (const char* spec :
         {"xgft:3,4:1,3", "kns:4,3,1", "hyperx:4,5:1", "dragonfly:4,1,2", "megafly:3,2,2", "torus:5,5:1"}) {
        for (const unsigned layers : {1, 2, 3}) {
            const Fabric fabric(generate(spec, {.cut = 2}));
            const Problem problem(fabric, {}, layers, 1);
            for (const Strategy& strategy : propose_weave({problem.graph, problem}).strategies) {
                const TurnRule rule = strategy.rule();
                ASSERT_LE(rule.layer_count(), layers) << spec << ": " << strategy.name;
                std::map<std::pair<ChannelId, unsigned>, Rank> ranks;
                for (const Link& link : problem.graph.all_links()) {
                    for (unsigned k = 0; k < rule.class_count(); ++k) {
                        const Rank rank = rule.rank(link.channel, k);
                        ASSERT_EQ(ranks.emplace(std::pair(link.channel, rule.layer(link.channel, k)), rank)
                                      .first->second,
                                  rank)
                            << spec << ": " << strategy.name;
                    }
                }
            }
        }
    }
}

Proposal propose_dead_ends(const Survey& survey) {
    Proposal proposal = propose_updown(survey);
    proposal.strategies.resize(1);
    proposal.strategies[0].formula = [](Routes& routes, const HostClass& hosts) {
        for (const Destination& to : hosts) routes.use_shortest_tree(to);
        routes.tree(hosts.front())[hosts.front().at] = Port{0};
    };
    return proposal;
}

TEST(Pipeline, HandsOutNoTablesThatFailTheirCheck) {
    const Fabric fabric = Sketch::ring(5, 1).build();
    Engine faulty{"faulty", "", propose_dead_ends};
    EXPECT_THAT([&] { route(fabric, faulty); }, ThrowsMessage<Refusal>(HasSubstr("failed their check")));
    const Engine updown = engine_named("updown");
    faulty.fallback = &updown;
    const Routing routing = route(fabric, faulty);
    EXPECT_TRUE(routing.verdict.safe());
    EXPECT_THAT(routing.warnings, Contains(HasSubstr("fell back on updown: its tables failed")));
}

}  // namespace
}  // namespace ibweave

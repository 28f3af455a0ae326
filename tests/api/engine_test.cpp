// Whatever an outside engine does, tables are safe or it is refused.
#include <random>

#include "tests/api/public.h"

namespace ibweave::v1 {
namespace {

using Rules = std::vector<TurnRule>;

Tables route_by(const Engine& engine, const Fabric& fabric = Fabric::generate("torus:4,4:1")) {
    return route(fabric, {.own_engine = &engine});
}

Rules at_random(const SwitchGraph& graph) {
    std::mt19937_64 random(graph.links.size());
    TurnRule rule{"random", std::vector<std::int64_t>(graph.links.size())};
    std::ranges::generate(rule.ranks, random);
    return {rule};
}

Rules all_equal(const SwitchGraph& graph) {
    return {{"equal", std::vector<std::int64_t>(graph.links.size())}};
}

// Up towards the first switch.
Rules by_number(const SwitchGraph& graph) {
    TurnRule rule{"by number", {}};
    for (const SwitchGraph::Link& link : graph.links)
        rule.ranks.push_back(static_cast<std::int64_t>(link.from) * (link.to < link.from ? -1 : 1));
    return {rule};
}

TEST(OutsideEngine, GetsSafeTablesFromAnyRanksAlsoAfterAFault) {
    for (const char* spec :
         {"torus:4,4:1", "xgft:3,3,3:1,2,2", "kns:3,2,1", "dragonfly:4,2,2", "random:20,3,1", "xgft:4:1"}) {
        for (const Engine engine :
             {Engine{"random", at_random}, Engine{"equal", all_equal}, Engine{"number", by_number}}) {
            const Tables before = route_by(engine, Fabric::generate(spec));
            const Tables after =
                reroute(Fabric::generate(spec, before.fabric().switches().size() > 1 ? 1 : 0), before,
                        {.own_engine = &engine});
            EXPECT_TRUE(verify(before).safe && verify(after).safe) << spec << ' ' << engine.name;
            EXPECT_NO_THROW(plan_update(before, after));
        }
    }
}

TEST(OutsideEngine, KeepsItsRuleUnlessThatHasNoTreeAndTheBestRuleWins) {
    EXPECT_THAT(route_by({"mine", by_number}).summary(), HasSubstr("by by number;"));
    EXPECT_THAT(route_by({"mine", all_equal}).summary(), HasSubstr("by equal, completed;"));
    const auto both = [](const SwitchGraph& graph) {
        return Rules{all_equal(graph)[0], by_number(graph)[0]};
    };
    EXPECT_THAT(route_by({"mine", both}).summary(), HasSubstr("by by number;"));
}

TEST(OutsideEngine, IsRefusedWithTheReason) {
    const std::pair<Engine, const char*> faults[]{
        {{"mine", [](const SwitchGraph&) -> Rules { throw std::range_error("too\nsmall"); }},
         "too\\x0asmall"},
        {{"mine", [](const SwitchGraph&) -> Rules { throw 1; }}, "no std::exception"},
        {{"mine", [](const SwitchGraph&) { return Rules(); }}, "no turn rule"},
        {{"mine",
          [](const SwitchGraph&) {
              return Rules{{"short", {1}}};
          }},
         "1 ranks for 64 links"},
        {{"mine", nullptr}, "no function"},
        {{nullptr, by_number}, "no name"},
        {{"a,b", by_number}, "no name"},
        {{"weave", by_number}, "already"}};
    for (const auto& fault : faults)
        EXPECT_THAT(message_of([&] { route_by(fault.first); }), HasSubstr(fault.second));
}

}  // namespace
}  // namespace ibweave::v1

#include <gmock/gmock.h>

#include <set>

#include "base/error.h"
#include "formats/lists/flow_file.h"
#include "generators/generate.h"
#include "sim/latency_histogram.h"
#include "tests/sim/rig.h"

namespace ibweave::sim {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Patterns, ShiftFollowsTheOrderOfNames) {
    const Fabric fabric = Sketch().adapter("n10", "S").adapter("n2", "S").adapter("n1", "S").build();
    const Traffic traffic = make_traffic(fabric, {.kind = PatternKind::Shift, .shift = 1});
    EXPECT_EQ(traffic.streams[1].source, endpoint_named(fabric, "n2"));
    EXPECT_EQ(traffic.destinations(traffic.streams[1]).front(), endpoint_named(fabric, "n10"));
}

TEST(Patterns, APermutationReachesEveryOtherHostOnce) {
    const Fabric fabric = Sketch::tree(2, 4, 4).build();
    const Traffic traffic = make_traffic(fabric, {PatternKind::Permutation});
    std::set<EndpointId> reached;
    for (const Stream& stream : traffic.streams) {
        EXPECT_NE(traffic.destinations(stream).front(), stream.source);
        reached.insert(traffic.destinations(stream).front());
    }
    EXPECT_EQ(reached.size(), 16);
    EXPECT_NE(make_traffic(fabric, {.kind = PatternKind::Permutation, .seed = 2}).destination_pool,
              traffic.destination_pool);
}

std::vector<std::pair<int, int>> flows_by_rank(const Fabric& fabric, const Pattern& pattern) {
    const std::vector<EndpointId> ranks = active_hosts(fabric);
    const auto rank_of = [&](EndpointId host) { return std::ranges::find(ranks, host) - ranks.begin(); };
    const Traffic traffic = make_traffic(fabric, pattern);
    std::vector<std::pair<int, int>> flows;
    flows.reserve(traffic.streams.size());
    for (const Stream& stream : traffic.streams)
        flows.emplace_back(rank_of(stream.source), rank_of(traffic.destinations(stream).front()));
    return flows;
}

TEST(Patterns, ATornadoGoesJustShortOfHalfWayInEachDimension) {
    using testing::Pair;
    EXPECT_THAT(flows_by_rank(Sketch::ring(8, 2).build(), {PatternKind::Tornado}),
                testing::IsSupersetOf({Pair(1, 7), Pair(14, 4)}));
    const Fabric torus(generate("torus:5,8:1"));
    Pattern pattern{PatternKind::Tornado};
    for (int at = 0; at < 40; ++at) pattern.coordinates.push_back({at / 8, at % 8});
    EXPECT_THAT(flows_by_rank(torus, pattern),
                testing::IsSupersetOf({Pair(0, 2 * 8 + 3), Pair(4 * 8 + 7, 1 * 8 + 2)}));
    EXPECT_THROW(make_traffic(Sketch().hosts("S", 4).build(), {PatternKind::Tornado}), Error);
}

TEST(Patterns, ATransposeMirrorsTheLargestSquare) {
    using testing::Pair;
    EXPECT_THAT(flows_by_rank(Sketch().hosts("S", 11).build(), {PatternKind::Transpose}),
                testing::ElementsAre(Pair(1, 3), Pair(2, 6), Pair(3, 1), Pair(5, 7), Pair(6, 2), Pair(7, 5)));
}

TEST(Patterns, AllToAllInStepHasNoContention) {
    EXPECT_GT(Rig(Sketch().hosts("S", 16)).pattern({PatternKind::AllToAll}).run().all.throughput, 0.98);
}

TEST(Patterns, TheSlowestLinkPacesAWholeRingButNotAShift) {
    Rig rig(Sketch().hosts("A", 4).hosts("B", 4).cable("A", "B", {.width = 1}));
    EXPECT_NEAR(rig.pattern({PatternKind::RingAllReduce}).run().all.throughput, 0.25, 0.005);
    EXPECT_NEAR(rig.pattern({.kind = PatternKind::Shift, .shift = 1}).run().all.throughput, 6.5 / 8, 0.005);
}

TEST(Patterns, AHotSpotCountsItsVictimsApart) {
    Rig rig(Sketch().hosts("S", 32));
    rig.options.load = 0.1;
    const SimResult result = rig.pattern({.kind = PatternKind::HotSpot, .hot_hosts = 2}).run();
    EXPECT_EQ(result.hot.senders, 8);
    EXPECT_EQ(result.victims.senders, 24);
    EXPECT_NEAR(result.hot.gbps, 8 * 0.8, 0.05);
    EXPECT_NEAR(result.victims.gbps, 24 * 0.8, 0.05);
    EXPECT_GT(result.hot.latency.p90, result.victims.latency.p50);
}

TEST(Patterns, ThatGetNearlyAllThatTheyOfferHaveNoRootOfCongestion) {
    Rig rig(Sketch().hosts("A", 16));
    rig.options = {};
    const SimResult result = rig.pattern({}).run();
    EXPECT_GT(result.all.throughput, 0.97);
    EXPECT_THAT(result.roots, testing::IsEmpty());
}

TEST(Patterns, KeepToTheLargestPartOfASplitFabric) {
    EXPECT_EQ(active_hosts(Sketch().hosts("A", 2).hosts("B", 3).build()).size(), 3);
}

TEST(Patterns, RefuseWhatTheHostsCannotDo) {
    const auto refusal = [](unsigned hosts, const Pattern& pattern) {
        return [=] { make_traffic(Sketch().hosts("S", hosts).build(), pattern); };
    };
    EXPECT_THAT(refusal(1, {}), ThrowsMessage<Error>(HasSubstr("needs two hosts")));
    EXPECT_THAT(refusal(4, {.kind = PatternKind::Shift, .shift = 4}),
                ThrowsMessage<Error>(HasSubstr("1 to 3")));
    EXPECT_THAT(refusal(4, {.kind = PatternKind::HotSpot, .hot_share = 1}),
                ThrowsMessage<Error>(HasSubstr("change the share")));
}

TEST(LatencyPercentiles, AreWithinTheStatedError) {
    LatencyHistogram histogram;
    EXPECT_EQ(histogram.percentile(0.5), 0);
    for (std::uint32_t value = 1; value <= 100'000; ++value) histogram.add(value);
    for (const double share : {0.001, 0.5, 0.99})
        EXPECT_NEAR(histogram.percentile(share), share * 1e5, share * 400);
    histogram.add(UINT32_MAX);
    EXPECT_NEAR(histogram.percentile(1), UINT32_MAX, UINT32_MAX * 0.004);
}

TEST(FlowFiles, ReadTheSameHoweverTheyWereSaved) {
    const std::vector<FlowLine> expected{{2, "n1 HCA-1", "n#2", 1}, {3, "7", "0x2c9", 0.25}};
    for (const char* text : {
             "# flows\n\"n1 HCA-1\" n#2\n7 0x2c9 0.25\n",
             "\r\n  \"n1 HCA-1\"  n#2 # one, two\r\n7 0x2c9 25%",
             "Source,Destination,Share\rn1 HCA-1, n#2,\r\"7\",\"0x2c9\",\".25\"\r,,\r",
             "SRC;DST\nn1 HCA-1;n#2;1\n7;0x2c9;25 %\n\n",
             "\nn1 HCA-1\t\tn#2\n7 0x2c9 2.5e-1\t\n",
         }) {
        EXPECT_EQ(parse_flows(text, "flows"), expected) << text;
    }
}

TEST(FlowFiles, NameTheLineAndTheCause) {
    for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
             {"a b\r\nc\r\n", "flows:2: \"c\" is not SOURCE DESTINATION"},
             {"a b 1.5", "flows:1: \"1.5\" is not a share"},
             {"a b nan", "not a share"},
             {"\"a b", "quote is not closed"},
             {std::string(2000, 'a'), "limit of 1024 bytes"}}) {
        const std::string_view saved = text;
        EXPECT_THAT([&] { parse_flows(saved, "flows"); }, ThrowsMessage<Error>(HasSubstr(cause)));
    }
}

}  // namespace
}  // namespace ibweave::sim

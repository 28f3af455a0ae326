#include "formats/topology/ibnetdiscover.h"
#include "tests/cli/tool.h"

namespace ibweave {
namespace {

using FailuresCommand = Tool;

std::string part_named_in(const nlohmann::json& loss) {
    if (loss.contains("switch")) return loss["switch"]["guid"];
    return loss["cable"]["a"]["guid"].get<std::string>() + ":" + loss["cable"]["a"]["port"].dump();
}

TEST_F(FailuresCommand, EachRerouteIsWhatRouteGivesWithoutThePart) {
    folder_.write("io", "node00000\nnode00005\n");
    for (const char* spec : {"xgft:3,4:1,3", "kns:3,2,1"}) {
        printed(0, {"gen", spec, "--cut", "1", "-o", "fabric"});
        printed(0, {"route", "fabric", "--qos", "--io-guid-file", "io", "-o", "t"});
        const nlohmann::json result =
            json(0, {"failures", "fabric", "--qos", "--io-guid-file", "io", "--all"});
        ASSERT_EQ(result["losses"].size(), result["reroute_count"]);
        for (const nlohmann::json& loss : result["losses"]) {
            const Outcome routed = run({"route", "fabric", "--qos", "--io-guid-file", "io", "--from", "t",
                                        "--without", part_named_in(loss), "--json"});
            EXPECT_EQ(loss["peak_load"], nlohmann::json::parse(routed.output)["peak_load"]) << loss;
        }
    }
}

TEST_F(FailuresCommand, ShowsProgressOnRequestAsRouteDoes) {
    printed(0, {"gen", "torus:5,5:1", "-o", "fabric"});
    for (const auto& [command, step] :
         {std::pair{"route", "balancing, round 2 of 4\n"}, {"failures", "rerouting after loss 2\n"}}) {
        EXPECT_THAT(run({command, "fabric", "--progress"}).errors, testing::HasSubstr(step));
        EXPECT_EQ(run({command, "fabric"}).errors, "");
    }
}

TEST_F(FailuresCommand, SaysWhereEachFigureIsFrom) {
    folder_.write("fabric", ibnetdiscover_text(Sketch::tree(2, 3, 2).plan()));
    const nlohmann::json result = json(0, {"failures", "fabric", "--reroutes", "2"});
    std::map<std::string, unsigned> sources;
    for (const nlohmann::json& loss : result["losses"]) {
        ++sources[loss["source"].get<std::string>()];
        EXPECT_EQ(loss["peak_load"].is_null(), loss["source"] == "bound");
    }
    EXPECT_EQ(sources, (std::map<std::string, unsigned>{{"reroute", 2}, {"twin", 3}, {"bound", 6}}));
    EXPECT_THAT(printed(0, {"failures", "fabric", "--reroutes", "2"}),
                testing::AllOf(testing::ContainsRegex(">= 8 +bound"),
                               testing::ContainsRegex("8 +\\+100% +reroute +\"S"),
                               testing::HasSubstr("2 of 11 losses were rerouted")));
}

TEST_F(FailuresCommand, EstimatesWhereReroutesAreSlowUnlessTheyAreAskedFor) {
    printed(0, {"gen", "random:50,6,8", "-o", "fabric"});
    const nlohmann::json result = json(0, {"failures", "fabric"});
    EXPECT_EQ(result["reroute_count"], result["losses"].size());
    for (const nlohmann::json& loss : result["losses"]) {
        EXPECT_EQ(loss["source"], "estimate");
        EXPECT_GE(loss["peak_load"], loss["load_bound_by_speed"]);
    }
    EXPECT_THAT(printed(0, {"failures", "fabric", "--reroutes", "1"}),
                testing::Not(testing::HasSubstr("estimate")));
}

TEST_F(FailuresCommand, WithoutShowsWhatASecondFaultWouldCutOff) {
    folder_.write("fabric", ibnetdiscover_text(Sketch::tree(2, 3, 2).plan()));
    const nlohmann::json worst = json(0, {"failures", "fabric", "--without", "S0"})["losses"].at(0);
    EXPECT_EQ(worst["switch"]["name"], "S1");
    EXPECT_EQ(worst["hosts_cut_off"], 4);
}

TEST_F(FailuresCommand, TellsOfRefusalsAndTriesTheNextEngine) {
    printed(0, {"gen", "ring:5,1", "-o", "ring"});
    EXPECT_EQ(json(1, {"failures", "ring", "-e", "kns"})["routed"], false);
    EXPECT_EQ(json(0, {"failures", "ring", "-e", "kns,updown"})["engine"], "updown");
}

TEST_F(FailuresCommand, TakesTheSmallestFabrics) {
    folder_.write("one", ibnetdiscover_text(Sketch().hosts("A", 2).plan()));
    EXPECT_EQ(json(0, {"failures", "one"})["losses"].at(0)["hosts_cut_off"], 2);
    folder_.write("empty", ibnetdiscover_text(Sketch::tree(1, 2, 0).plan()));
    EXPECT_THAT(printed(0, {"failures", "empty"}),
                testing::HasSubstr("3 switches whose loss cuts off no host"));
    folder_.write("pair", "From,From port,To,To port\na,1,b,1\n");
    EXPECT_THAT(json(0, {"failures", "pair"})["losses"], testing::IsEmpty());
}

}  // namespace
}  // namespace ibweave

#include "formats/topology/ibnetdiscover.h"
#include "generators/generate.h"
#include "tests/cli/tool.h"

namespace ibweave {
namespace {

class CablingCommand : public Tool {
protected:
    void SetUp() override { printed(0, {"gen", "xgft:2,6:1,3", "--plan", "plan.csv", "-o", "whole"}); }
    void save_capture(const FabricPlan& plan) const { folder_.write("today", ibnetdiscover_text(plan)); }
};

TEST_F(CablingCommand, AFabricBuiltToThePlanMatchesItUnderOtherGuids) {
    FabricPlan built = generate("xgft:2,6:1,3", {}, {.aggregation_nodes = true});
    for (Node& node : built.nodes) {
        node.guid = Guid{raw(node.guid) ^ 0xf00000};
        for (Address& address : node.addresses) address.guid = Guid{raw(address.guid) ^ 0xf00000};
        if (node.kind == NodeKind::Switch) node.description = "MF0;" + node.description + ":MQM8700/U1";
    }
    save_capture(built);
    EXPECT_THAT(printed(0, {"cabling", "today", "--expected", "plan.csv"}), testing::StartsWith("SAME"));
    EXPECT_THAT(printed(0, {"cabling", "today"}), testing::StartsWith("FINE"));
    EXPECT_EQ(json(0, {"cabling", "plan.csv"})["host_count"], 12);
}

TEST_F(CablingCommand, AMissingCableHasTheSameEndsAgainstShapeCaptureAndPlan) {
    printed(0, {"route", "whole", "--without", "leaf-4:4", "-o", "today"});
    const nlohmann::json inferred = json(1, {"cabling", "today"})["missing_cables"].at(0);
    EXPECT_EQ(inferred["inferred"], true);
    EXPECT_EQ(inferred["a"]["likely_ports"].at(0), 4);
    EXPECT_EQ(inferred["b"]["likely_ports"].at(0), 5);
    for (const char* expected : {"whole", "plan.csv"}) {
        EXPECT_THAT(
            printed(1, {"cabling", "today", "--expected", expected}),
            testing::ContainsRegex("1 missing cable:\n  - \"leaf-4\" .* port 4 to \"spine-1\" .* port 5\n"));
        const nlohmann::json result = json(1, {"cabling", "today", "--expected", expected});
        EXPECT_EQ(result["same"], false);
        EXPECT_EQ(result["expected"]["absent_cables"].size(), 1);
    }
}

TEST_F(CablingCommand, SaysWhereSwappedHostsBelong) {
    folder_.write("plan.csv", "From,From port,To,To port\nA,1,a-h0,1\nA,2,a-h1,1\n");
    save_capture(Sketch().adapter("a-h1 mlx5_0", "A").adapter("a-h0 mlx5_0", "A").plan());
    EXPECT_THAT(printed(1, {"cabling", "today", "--expected", "plan.csv"}),
                testing::ContainsRegex("1 swapped pair of cables:\n  - the cable from \"a-h0[^\n]* ends in "
                                       "\"A\"[^\n]* port 2, and belongs in \"A\"[^\n]* port 1\n"));
}

TEST_F(CablingCommand, NamesTheRemedyForSwitchesWithoutNames) {
    FabricPlan built = generate("xgft:2,6:1,3");
    for (Node& node : built.nodes) {
        if (node.kind == NodeKind::Switch) node.description = "Quantum Mellanox Technologies";
    }
    save_capture(built);
    EXPECT_THAT(printed(1, {"cabling", "today", "--expected", "plan.csv"}),
                testing::HasSubstr("--node-name-map"));
}

TEST_F(CablingCommand, RefusesWhatCannotBeMeant) {
    EXPECT_THAT(printed(2, {"gen", "ring:5,1", "--plan", "same", "-o", "./same"}),
                testing::HasSubstr("the same file"));
    EXPECT_THAT(printed(2, {"gen", "ring:5,1", "--plan", "-", "--json"}),
                testing::HasSubstr("standard output"));
    EXPECT_THAT(printed(2, {"cabling", "-", "--expected", "-"}), testing::HasSubstr("only one input"));
    save_capture(Sketch::ring(3, 1).plan());
    EXPECT_THAT(printed(2, {"cabling", "today", "--expected", "plan.csv"}), testing::HasSubstr("shares no"));
}

}  // namespace
}  // namespace ibweave

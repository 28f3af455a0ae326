#include <algorithm>

#include "tests/cli/tool.h"

namespace ibweave {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::StartsWith;

Routed tree_via(const std::string& spine) {
    Routed tree(Sketch::tree(2, 2, 2));
    tree.send("L0", "L1-h0", spine);
    return tree;
}

TEST_F(Tool, VerifyPassesSoundTables) {
    save("tree", Routed(Sketch::tree(1, 3, 2)));
    EXPECT_THAT(printed(0, {"verify", "tree", "--strict"}),
                AllOf(StartsWith("SAFE"), HasSubstr("8 host pairs, the lowest")));
    const nlohmann::json result = json(0, {"verify", "tree/opensm-subnet.lst", "tree/opensm-lfts.dump"});
    EXPECT_EQ(result["safe"], true);
    EXPECT_EQ(result["peak_load"], 8);
    EXPECT_EQ(result["load_bound"], 8);
    EXPECT_EQ(result["pairs_by_hops"], nlohmann::json({6, 0, 24}));
}

TEST_F(Tool, VerifyPrintsACreditLoop) {
    save("ring", Routed(Sketch::ring(5, 1)));
    EXPECT_THAT(printed(1, {"verify", "ring"}), AllOf(StartsWith("UNSAFE: host traffic can deadlock"),
                                                      ContainsRegex("\"R4\" .* port [23] VL0")));
    EXPECT_EQ(json(1, {"verify", "ring"})["hosts"]["credit_loop"].size(), 5);
}

TEST_F(Tool, VerifyFailsAManagementLoopOnlyWhenStrict) {
    save("ring", Routed(Sketch::ring(5, 0).hosts("R0", 2)));
    EXPECT_THAT(printed(0, {"verify", "ring"}), HasSubstr("Credit loop in management traffic"));
    EXPECT_THAT(printed(1, {"verify", "ring", "--strict"}),
                AllOf(StartsWith("SAFE FOR HOSTS"), HasSubstr("which --strict forbids")));
}

TEST_F(Tool, VerifyTellsGrantedSlsFromArbitraryOnes) {
    Routed ring(Sketch::ring(5, 1));
    for (ChannelId out{0}; out < ring.fabric.channels().size(); ++out)
        ring.map_port(out, with_sl_on({}, 1, 1));
    ring.tables.path_sl = [apart = lid_named(ring.fabric, "R0-h0")](Lid, Lid to) {
        return to == apart ? Sl{1} : Sl{0};
    };
    save("ring", ring);
    EXPECT_THAT(printed(1, {"verify", "ring"}),
                StartsWith("UNSAFE on arbitrary SLs, safe on the granted SLs"));
    const nlohmann::json result = json(1, {"verify", "ring", "--sl", "3"});
    EXPECT_EQ(result["granted_sls"]["safe"], true);
    EXPECT_EQ(result["fixed_sl"]["safe"], false);
    EXPECT_EQ(result["fixed_sl"]["sl"], 3);
}

TEST_F(Tool, VerifyAndTraceNameAHole) {
    Routed tree = tree_via("S0");
    tree.set_entry("S0", "L1-h0", kNoPort);
    save("tree", tree);
    EXPECT_THAT(printed(1, {"verify", "tree"}),
                AllOf(StartsWith("UNSAFE: 2 host pairs cannot reach each other"), HasSubstr("has no entry")));
    EXPECT_THAT(printed(1, {"trace", "tree", "L0-h0", "L1-h0"}), StartsWith("LOST: \"S0\""));
}

TEST_F(Tool, TraceListsEachHop) {
    save("tree", tree_via("S1"));
    EXPECT_THAT(printed(0, {"trace", "tree", "L0-h0", "L1-h0"}), StartsWith("ARRIVES through 3 switches"));
    printed(0, {"report", "tree", "--fdbs", "tree/opensm.fdbs"});
    const nlohmann::json result =
        json(0, {"trace", "tree", "tree/opensm.fdbs", "L0-h1", "L1-h0", "--sl", "4"});
    EXPECT_EQ(result["sl"], 4);
    EXPECT_EQ(result["hops"][0]["in_port"], 2);
    EXPECT_EQ(result["hops"][0]["out_port"], 4);
    EXPECT_EQ(result["hops"][0]["load"], 4);
    EXPECT_EQ(result["hops"][1]["name"], "S1");
}

TEST_F(Tool, DiffExitsAsDiffDoes) {
    save("a", tree_via("S0"));
    save("b", tree_via("S1"));
    EXPECT_THAT(printed(0, {"diff", "a", "a"}), StartsWith("SAME"));
    EXPECT_THAT(printed(1, {"diff", "a", "b", "--switch", "L0", "--detail"}),
                AllOf(StartsWith("DIFFERENT: 1 entry changed, 2 host pairs rerouted"),
                      ContainsRegex("3 -> 4 .*\"L1-h0\"")));
    printed(0, {"report", "b", "--fdbs", "b/opensm.fdbs"});
    const nlohmann::json result = json(1, {"diff", "a/opensm-lfts.dump", "b/opensm.fdbs", "--fabric",
                                           "a/opensm-subnet.lst", "--switch", "L0"});
    EXPECT_EQ(result["blocks_changed"], 1);
    EXPECT_EQ(result["switches"][0]["entries"][0]["port_after"], 4);
}

TEST_F(Tool, DiffNamesALostCable) {
    save("a", Routed(Sketch::tree(2, 2, 2)));
    save("b", Routed(Sketch::tree(2, 2, 2).cut("L0", "S1")));
    EXPECT_THAT(printed(1, {"diff", "a", "b"}),
                AllOf(ContainsRegex("- cable .*\"S1\""), HasSubstr("2 -> 4")));
    EXPECT_EQ(json(1, {"diff", "b", "a"})["cables_gained"].size(), 1);
}

TEST_F(Tool, CheckingRefusesBadInput) {
    save("a", tree_via("S0"));
    EXPECT_THAT(printed(2, {"verify", "nowhere", "a"}), HasSubstr("nowhere"));
    EXPECT_THAT(printed(2, {"verify", "a", "--sl", "16"}), HasSubstr("--sl"));
    EXPECT_THAT(printed(2, {"trace", "a", "L0-h0", "nobody"}), HasSubstr("nobody"));
    EXPECT_THAT(printed(2, {"diff", "a/opensm-lfts.dump", "a/opensm-lfts.dump"}), HasSubstr("--fabric"));
    EXPECT_THAT(printed(2, {"diff", "a", "a", "--switch", "nobody"}), HasSubstr("nobody"));
}

TEST_F(Tool, AHostileDescriptionStaysText) {
    FabricPlan plan = Sketch::ring(5, 1).plan();
    for (Node& node : plan.nodes) node.description = "{} %s \x1b[2J <b> \xff";
    save("a", Routed(plan));
    save("b", Routed(without(plan, {NodeId{1}}, {})));
    for (const auto& [status, arguments] : std::vector<std::pair<int, std::vector<std::string>>>{
             {1, {"verify", "a"}}, {0, {"trace", "a", "2", "6"}}, {1, {"diff", "a", "b", "--detail"}}}) {
        const std::string text = printed(status, arguments);
        EXPECT_THAT(text, HasSubstr("{} %s "));
        EXPECT_TRUE(std::all_of(text.begin(), text.end(),
                                [](char c) { return c == '\n' || (c >= ' ' && c <= '~'); }));
        EXPECT_THAT(json(status, arguments).dump(), HasSubstr("<b>"));
    }
}

}  // namespace
}  // namespace ibweave

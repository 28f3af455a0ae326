#include <fstream>
#include <set>

#include "formats/folders/fabric_file.h"
#include "formats/text/output_file.h"
#include "formats/topology/ibnetdiscover.h"
#include "tests/cli/tool.h"
#include "tests/support/count_of.h"

namespace ibweave {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

class RouteCommand : public Tool {
protected:
    // Four leaves with four hosts each, on ports 1 to 4, under two spines.
    void SetUp() override { printed(0, {"gen", "xgft:4,4:1,2", "-o", "tree.net"}); }

    bool has(const std::string& name) const { return exists(folder_.path() / name); }
};

TEST_F(Tool, PrintsTheHelpWithoutArguments) {
    EXPECT_THAT(printed(2, {}), testing::ContainsRegex("gen .*route .*verify .*try .*doctor "));
}

TEST_F(Tool, NamesAnUnknownSubcommand) {
    EXPECT_THAT(printed(2, {"rout", "x"}), HasSubstr("\"rout\" is not a subcommand; use one of design, gen"));
}

TEST_F(RouteCommand, WritesTablesThatVerify) {
    EXPECT_THAT(printed(0, {"route", "tree.net", "-o", "out"}),
                AllOf(StartsWith("SAFE"), HasSubstr(" (inferred), by D-mod-K"),
                      HasSubstr("16 hosts, 6 switches"), HasSubstr("are in out")));
    EXPECT_THAT(printed(0, {"verify", "out"}), StartsWith("SAFE"));
    EXPECT_EQ(json(0, {"verify", "tree.net", "out/opensm-lfts.dump"})["peak_load"], 24);
}

TEST_F(RouteCommand, PrintsJson) {
    const nlohmann::json result = json(0, {"route", "tree.net"});
    EXPECT_EQ(result["routed"], true);
    EXPECT_EQ(result["engine"], "weave");
    EXPECT_EQ(result["host_count"], 16);
    EXPECT_EQ(result["safe"], true);
    EXPECT_EQ(result["peak_load"], 24);
}

TEST_F(RouteCommand, NamesTheFirstMissingCablesAndCountsTheRest) {
    const auto warnings_with_cuts = [&](const std::string& cuts) {
        printed(0, {"gen", "xgft:2,16:1,8", "--cut", cuts, "--seed", "1", "-o", "cut.net"});
        return run({"route", "cut.net"}).errors;
    };
    const std::string few = warnings_with_cuts("10");
    EXPECT_EQ(count_of(few, "a cable is missing"), 10);
    EXPECT_EQ(count_of(few, "\n"), 10);
    const std::string many = warnings_with_cuts("14");
    EXPECT_EQ(count_of(many, "a cable is missing"), 10);
    EXPECT_THAT(many, testing::EndsWith("between 4 more pairs of switches; --json lists all\n"));
    EXPECT_EQ(json(0, {"route", "cut.net"})["warnings"].size(), 14);
}

TEST_F(RouteCommand, MissingCablesHideNoOtherWarning) {
    Sketch tree = Sketch::tree(8, 16, 2);
    for (unsigned leaf = 0; leaf < 12; ++leaf)
        tree.cut(fmt::format("L{}", leaf), fmt::format("S{}", leaf % 8));
    folder_.write("looped", ibnetdiscover_text(tree.cable("L15", "L15").plan()));
    EXPECT_THAT(run({"route", "looped"}).errors, testing::ContainsRegex("is cabled to itself.*2 more pairs"));
}

TEST_F(RouteCommand, ExitsWithOneAndWritesNothingOnARefusal) {
    const Outcome outcome = run({"route", "tree.net", "-e", "kns", "-o", "out"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.errors, HasSubstr("kns refuses: "));
    EXPECT_FALSE(has("out"));
    EXPECT_EQ(json(1, {"route", "tree.net", "-e", "kns"})["routed"], false);
}

TEST_F(RouteCommand, FallsThroughToTheNextEngine) {
    const nlohmann::json result = json(0, {"route", "tree.net", "-e", "kns,updown"});
    EXPECT_EQ(result["engine"], "updown");
    EXPECT_THAT(result["refusals"].get<std::vector<std::string>>(), ElementsAre(StartsWith("kns refuses")));
}

TEST_F(RouteCommand, ExitsWithTwoOnBadInput) {
    write_file(folder_.path() / "letter", "Dear operator,\n");
    const std::vector<std::string> cases[]{{"absent.net"},
                                           {"letter"},
                                           {"tree.net", "-e", "minhop"},
                                           {"tree.net", "--without", "nowhere"},
                                           {"tree.net", "--from", "absent"},
                                           {"tree.net", "--drain-file", "absent"},
                                           {"tree.net", "--cn-guid-file", "absent"},
                                           {"tree.net", "--io-guid-file", "absent"},
                                           {"tree.net", "--root-guid-file", "absent"},
                                           {"tree.net", "--lanes", "many"}};
    for (std::vector<std::string> arguments : cases) {
        const std::string culprit = arguments.back();
        arguments.insert(arguments.begin(), {"route", "-o", "out"});
        EXPECT_THAT(printed(2, arguments), HasSubstr(culprit));
        EXPECT_FALSE(has("out"));
    }
}

TEST_F(RouteCommand, WritesTheLanesThatADamagedKnsNeeds) {
    printed(0, {"gen", "kns:4,2,1", "--cut", "3", "-o", "kns.net"});
    const nlohmann::json routed = json(0, {"route", "kns.net", "-e", "kns", "--qos", "-o", "out"});
    const nlohmann::json verified = json(0, {"verify", "out"});
    EXPECT_TRUE(has("out/opensm-sl2vl.dump"));
    EXPECT_GT(verified["vl_count"], 1);
    EXPECT_EQ(verified["vl_count"], routed["vl_count"]);
    EXPECT_EQ(verified["peak_load"], routed["peak_load"]);
}

TEST_F(RouteCommand, ListsItsCandidatesWithTheLowestScoreAsTheWinner) {
    printed(0, {"gen", "kns:5,2,1", "--cut", "4", "-o", "kns.net"});
    const nlohmann::json routed = json(0, {"route", "kns.net"});
    std::map<std::string, std::vector<nlohmann::json>> by_outcome;
    for (const nlohmann::json& candidate : routed["candidates"])
        by_outcome[candidate["outcome"]].push_back(candidate);
    ASSERT_EQ(by_outcome["won"].size(), 1);
    const nlohmann::json& winner = by_outcome["won"].front();
    EXPECT_EQ(winner["method"], routed["method"]);
    EXPECT_EQ(winner["peak_load_by_speed"], routed["peak_load"]);
    EXPECT_GE(routed["peak_load"], routed["search_bound"]);
    EXPECT_GT(by_outcome["lost"].size(), 1);
    for (const nlohmann::json& loser : by_outcome["lost"]) EXPECT_GE(loser["score"], winner["score"]);
    EXPECT_TRUE(by_outcome["lost_trial"].at(0)["trial_score"].is_number());
}

TEST_F(RouteCommand, KeepsEveryEntryWhenNothingHasChanged) {
    printed(0, {"route", "tree.net", "-o", "before"});
    EXPECT_EQ(json(0, {"route", "tree.net", "--from", "before", "-o", "after"})["host_entries_changed"], 0);
    EXPECT_EQ(json(0, {"diff", "before", "after"})["same"], true);
}

TEST_F(RouteCommand, ShowsWhatLosingACableChanges) {
    printed(0, {"route", "tree.net", "-o", "before"});
    const nlohmann::json routed =
        json(0, {"route", "tree.net", "--from", "before", "--without", "leaf-0:5", "-o", "after"});
    // Six entries at leaf-0, two of its hosts at the three other leaves, and all four at the spine.
    EXPECT_EQ(routed["host_entries_changed"], 6 + 2 * 3 + 4);
    const nlohmann::json diff = nlohmann::json::parse(run({"diff", "before", "after", "--json"}).output);
    EXPECT_EQ(diff["cables_lost"].size(), 1);
    EXPECT_EQ(diff["after"]["safe"], true);
    EXPECT_EQ(diff["after"]["peak_load"], 48);
}

TEST_F(RouteCommand, StartsAfreshFromAFolderWhoseRolesHaveChanged) {
    printed(0, {"gen", "torus:4,5:1", "-o", "torus.net"});
    write_file(folder_.path() / "one", "0x0002c90200000000\n");
    write_file(folder_.path() / "other", "0x0002c90200000070\n");
    const auto route_with = [&](const char* roots, std::vector<std::string> more) {
        more.insert(more.begin(),
                    {"route", "torus.net", "--rebalance-threshold", "9", "--root-guid-file", roots});
        return json(0, more);
    };
    route_with("one", {"-o", "before"});
    EXPECT_EQ(route_with("one", {"--from", "before"})["host_entries_changed"], 0);
    route_with("other", {"--from", "before", "-o", "after"});
    route_with("other", {"-o", "fresh"});
    EXPECT_EQ(json(1, {"diff", "before", "after"})["same"], false);
    EXPECT_EQ(json(0, {"diff", "fresh", "after"})["same"], true);

    // The tables alone tell it too.
    EXPECT_EQ(route_with("one", {"--from", "before/opensm-lfts.dump"})["host_entries_changed"], 0);
    route_with("other", {"--from", "before/opensm-lfts.dump", "-o", "after"});
    EXPECT_EQ(json(0, {"diff", "fresh", "after"})["same"], true);
}

TEST_F(RouteCommand, SeesThatAFolderWasDrained) {
    write_file(folder_.path() / "drain", "leaf-0:5\n");
    printed(0, {"route", "tree.net", "--drain-file", "drain", "-o", "drained"});
    EXPECT_EQ(json(0, {"route", "tree.net", "--from", "drained", "--rebalance-threshold", "9"})["peak_load"],
              24);
}

TEST_F(RouteCommand, ReroutesFromTheTablesAloneWhenTheirStateIsDamaged) {
    printed(0, {"route", "tree.net", "-o", "before"});
    const std::string whole = folder_.read("before/ibweave-basis.json");
    std::string foreign = whole;
    foreign.replace(foreign.rfind("0x0002c902"), 4, "0x77");
    for (const std::string& text : {whole.substr(0, 200), foreign, std::string("[]"), std::string()}) {
        folder_.write("before/ibweave-basis.json", text);
        const Outcome outcome = run({"route", "tree.net", "--from", "before"});
        EXPECT_THAT(outcome.errors, HasSubstr("ibweave-basis.json is ignored")) << text;
        EXPECT_THAT(outcome.output, HasSubstr("Changed: 0 host entries"));
    }
    folder_.write("before/ibweave-basis.json", "\xEF\xBB\xBF" + whole + "\r\n");
    EXPECT_EQ(run({"route", "tree.net", "--from", "before"}).errors, "");
}

TEST_F(RouteCommand, KeepsHostTrafficOffADrainedCable) {
    write_file(folder_.path() / "drain", "# to be replaced\r\nleaf-0:5\r\n");
    printed(0, {"route", "tree.net", "--drain-file", "drain", "-o", "out"});
    // All of leaf-0's traffic is on its other uplink.
    EXPECT_EQ(json(0, {"verify", "tree.net", "out"})["peak_load"], 4 * 12);
}

TEST_F(RouteCommand, ListsEachHostOnceWithThoseOfALeafTogether) {
    printed(0, {"gen", "xgft:4,4:1,2", "--scramble", "-o", "mixed.net"});
    printed(0, {"route", "mixed.net", "-o", "out"});
    Warnings warnings;
    const Fabric fabric = read_fabric(folder_.path() / "out", {}, warnings);
    std::ifstream order(folder_.path() / "out/ibweave-ca-order.dump");
    std::set<EndpointId> hosts;
    std::vector<SwitchId> leaves;
    for (std::string line; std::getline(order, line);) {
        const EndpointId id = fabric.endpoint_of(static_cast<Lid>(std::stoul(line, nullptr, 16)));
        ASSERT_NE(id, kNone) << line;
        EXPECT_THAT(line, testing::EndsWith("\t" + fabric.endpoint_node(id).description));
        EXPECT_TRUE(hosts.insert(id).second) << line;
        const SwitchId leaf = fabric.endpoints()[id].at;
        if (leaves.empty() || leaves.back() != leaf) leaves.push_back(leaf);
    }
    EXPECT_EQ(hosts.size(), 16);
    EXPECT_EQ(leaves.size(), 4);
}

TEST_F(RouteCommand, WritesPathSlsOnlyUpToTheirLimit) {
    printed(0, {"route", "tree.net", "-e", "path2sl", "--qos", "-o", "small"});
    EXPECT_GT(json(0, {"verify", "small"})["granted_sls"]["sl_count"], 1);
    printed(0, {"gen", "xgft:200,42:1,1", "-o", "large.net"});
    EXPECT_THAT(printed(2, {"route", "large.net", "-e", "path2sl", "--qos", "-o", "large"}),
                AllOf(HasSubstr("ibdmchk.psl would take 1.9 GB"), HasSubstr("--lanes none")));
    EXPECT_FALSE(has("large"));
}

TEST_F(Tool, RouteAndDiffPrintThePlanOfADrain) {
    save("old", Routed(Sketch::tree(2, 4, 2)));
    printed(0, {"route", "old", "-o", "now"});
    folder_.write("drain", "S0\n");
    const std::vector<std::string> preview{"route",        "now",   "--from", "now",
                                           "--drain-file", "drain", "-o",     "then"};
    EXPECT_THAT(
        printed(0, preview),
        testing::ContainsRegex("Plan: [0-9] stages?, .* 42.86% of host pairs moved, 0 repaired, 0 dark"));
    const nlohmann::json plan = json(0, preview)["plan"];
    EXPECT_EQ(plan["moved_pairs"], 24);
    EXPECT_EQ(plan["stages"][0]["kind"], "move");
    EXPECT_EQ(json(1, {"diff", "now", "then"})["plan"], plan);
    EXPECT_THAT(printed(1, {"diff", "now", "then"}), testing::HasSubstr("Plan: "));
}

}  // namespace
}  // namespace ibweave

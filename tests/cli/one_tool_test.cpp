// What all commands have in common.
#include <regex>

#include "formats/topology/ibnetdiscover.h"
#include "tests/cli/tool.h"

namespace ibweave {
namespace {

using testing::HasSubstr;
using Words = std::vector<std::string>;

class OneTool : public Tool {
protected:
    // Those of `route`, `verify`, `diff` and `report` on the fabric and its tables.
    void expect_one_verdict(const FabricPlan& plan, int status, const std::string& headline) {
        folder_.write("fabric", ibnetdiscover_text(plan));
        for (const Words& command : {Words{"route", "fabric", "-o", "t"}, Words{"verify", "t"}}) {
            EXPECT_THAT(printed(status, command), testing::StartsWith(headline + "\n"));
            const nlohmann::json result = json(status, command);
            EXPECT_EQ(result["headline"], headline);
            EXPECT_EQ(result["safe"], status == 0);
        }
        EXPECT_THAT(printed(0, {"diff", "t", "t"}), HasSubstr(headline));
        EXPECT_EQ(json(0, {"diff", "t", "t"})["after"]["headline"], headline);
        EXPECT_THAT(run({"report", "t"}).output, HasSubstr(headline));
        EXPECT_THAT(folder_.read("report.html"), HasSubstr(headline.substr(headline.find(':') + 3)));
    }
};

TEST_F(OneTool, ASplitFabricIsUnsafeEverywhere) {
    expect_one_verdict(Sketch::tree(1, 2, 2).cut("L1", "S0").plan(), 1,
                       "UNSAFE: 8 host pairs cannot reach each other (no cables join them).");
}

TEST_F(OneTool, AFabricWithoutHostsHasNothingToCheckEverywhere) {
    expect_one_verdict(Sketch::tree(1, 2, 0).plan(), 0,
                       "NOTHING TO CHECK: the fabric has no host, so no route joins two hosts.");
}

TEST_F(OneTool, ASoundFabricIsSafeEverywhere) {
    expect_one_verdict(Sketch::tree(1, 2, 2).plan(), 0,
                       "SAFE: every route arrives, and no traffic can deadlock.");
}

TEST_F(OneTool, TheSummaryNamesASlowCable) {
    save("t", Routed(Sketch::tree(3, 3, 2).cut("L1", "S2").cable("L1", "S2", {.width = 1})));
    EXPECT_THAT(printed(0, {"verify", "t"}),
                testing::ContainsRegex("1 slow cable: [^\n]*\"L1\"[^\n]* runs at 1xSDR, not 4xSDR"));
}

TEST_F(OneTool, TheSizeHasTheSameKeys) {
    for (const Words& command :
         {Words{"gen", "xgft:2,3:1,2", "-o", "fabric"}, Words{"route", "fabric", "-o", "t"},
          Words{"verify", "t"}, Words{"report", "t"}, Words{"cabling", "t"}, Words{"failures", "t"},
          Words{"simulate", "t", "--duration", "9"}}) {
        const nlohmann::json result = json(0, command);
        EXPECT_EQ(result["host_count"], 6) << command[0];
        EXPECT_EQ(result["switch_count"], 5) << command[0];
    }
}

TEST_F(OneTool, NoCommandOverwritesItsInput) {
    save("t", Routed(Sketch::tree(1, 2, 2)));
    save("kept/weave", Routed(Sketch::tree(1, 2, 2)));
    const std::string topology = folder_.read("t/fabric.ibnetdiscover");
    folder_.write("fabric", topology);
    folder_.write("flows", "L0-h0 L1-h0\n");
    folder_.write("names", "");
    folder_.write("t/port-counters.csv", "");
    std::filesystem::create_symlink("fabric", folder_.path() / "link");
    for (const Words& command :
         std::vector<Words>{{"report", "t", "-o", "t/fabric.ibnetdiscover"},
                            {"report", "t", "-o", "t/port-counters.csv"},
                            {"report", "fabric", "--dot", "link"},
                            {"report", "fabric", "t", "--slurm", "./t/../t/opensm-lfts.dump"},
                            {"report", "t", "--node-name-map", "names", "-o", "names"},
                            {"report", "t", "--after", "kept/weave", "-o", "kept/weave/opensm.mcfdbs"},
                            {"report", "t", "--fdbs", "t/opensm-lfts.dump"},
                            {"route", "t", "-o", "t/"},
                            {"route", "t/opensm-subnet.lst", "-o", "t"},
                            {"route", "fabric", "--from", "t", "-o", "t"},
                            {"try", "kept/weave", "-e", "weave", "-o", "kept"},
                            {"simulate", "t", "--flows", "flows", "--plot", "flows"}})
        EXPECT_THAT(printed(2, command), HasSubstr("would overwrite")) << testing::PrintToString(command);
    EXPECT_EQ(folder_.read("t/fabric.ibnetdiscover"), topology);
    EXPECT_EQ(folder_.read("fabric"), topology);

    for (int again = 0; again < 2; ++again) {
        printed(0, {"report", "t", "-o", "t/page.html"});
        printed(0, {"route", "fabric", "-o", "."});
    }
}

TEST_F(OneTool, OnlyOneInputIsStandardInput) {
    for (const char* command : {"route", "jobs", "counters", "report", "simulate", "failures"})
        EXPECT_THAT(printed(2, {command, "-", "--jobs-file", "-"}), HasSubstr("only one input")) << command;
    for (const char* option : {"--node-name-map", "--drain-file", "--from"})
        EXPECT_THAT(printed(2, {"route", "-", option, "-"}),
                    HasSubstr(fmt::format("not FABRIC and {}", option)));
    for (const char* option : {"--flows", "--goal"})
        EXPECT_THAT(printed(2, {"simulate", "-", option, "-"}), HasSubstr("only one input")) << option;
    EXPECT_THAT(printed(2, {"counters", "fabric", "-", "-"}), HasSubstr("only one input"));
    EXPECT_THAT(printed(2, {"gen", "kns:3,2,1", "-o", "-", "--plan", "-"}), HasSubstr("standard output"));
}

TEST_F(OneTool, AdaptersThatAreCabledToEachOtherAreCutOffWithOrWithoutTables) {
    folder_.write("fabric", ibsim_text(Sketch::tree(1, 1, 2).plan()) +
                                "\nHca 1 \"x\"\n[1] \"y\"[1]\n\nHca 1 \"y\"\n[1] \"x\"[1]\n");
    for (const char* command : {"route", "report"})
        EXPECT_THAT(printed(1, {command, "fabric"}), HasSubstr("8 host pairs"));
}

// The options come from the help, so a new one is tested too.
TEST_F(OneTool, EveryNumericOptionRefusesWhatIsNoNumber) {
    save("t", Routed(Sketch::tree(1, 2, 2)));
    const std::regex numeric("\n  (?:-.,)?(--[A-Za-z_-]+)[^ ]* (?:U?INT|FLOAT|N|FACTOR|SECONDS)\\b");
    unsigned options = 0;
    for (const Words& command :
         {Words{"gen", "ring:5,1"}, Words{"route", "t"}, Words{"verify", "t"}, Words{"try", "t"},
          Words{"trace", "t", "L0-h0", "L1-h0"}, Words{"simulate", "t"}, Words{"failures", "t"},
          Words{"status"}, Words{"counters", "t"}}) {
        const std::string help = printed(0, {command[0], "--help"});
        for (std::sregex_iterator found(help.begin(), help.end(), numeric), end; found != end;
             ++found, ++options) {
            for (const char* value : {"nan", "", "-1", "2x"}) {
                Words words = command;
                words.insert(words.end(), {found->str(1), value});
                EXPECT_THAT(printed(2, words), HasSubstr(found->str(1)))
                    << command[0] << " '" << value << "'";
            }
        }
    }
    EXPECT_GE(options, 30);
}

}  // namespace
}  // namespace ibweave

// `design`, `gen` and `pairs`, as a buyer and an installer run them.
#include <sstream>

#include "tests/cli/tool.h"

namespace ibweave {
namespace {

using testing::HasSubstr;

TEST_F(Tool, DesignGivesCommandsThatBuildJustTheHostsThatWereAskedFor) {
    const nlohmann::json list = json(
        0, {"design", "--hosts", "61", "--radix", "12", "--rate", "ndr", "--rails", "2", "--plot", "d.svg"});
    EXPECT_GT(list["designs"].size(), 10);
    for (const nlohmann::json& design : list["designs"]) {
        std::istringstream words(design["command"].get<std::string>().substr(8));
        const nlohmann::json made = json(0, {std::istream_iterator<std::string>(words), {}});
        EXPECT_EQ(made["host_count"], 61);
        EXPECT_EQ(made["switch_count"], design["switch_count"]);
        EXPECT_EQ(made["rate"], "4xNDR");
    }
    EXPECT_THAT(folder_.read("d.svg"), HasSubstr("slimmed tree"));
    EXPECT_THAT(printed(2, {"design", "--hosts", "5000", "--radix", "4"}),
                HasSubstr("give a larger --radix"));
}

TEST_F(Tool, GenSaysWhatItNeedsAndLeavesItsSparePortsAtTheEnd) {
    EXPECT_THAT(run({"gen", "ring:3,1"}).errors, HasSubstr("need 3 ports. Links are 4xSDR, 8 Gb/s; --rate"));
    EXPECT_THAT(printed(2, {"gen", "xgft:4,3:1,2", "--radix", "5"}),
                HasSubstr("leaf-0 needs 6 ports, and the radix is 5"));
    EXPECT_THAT(printed(2, {"gen", "ring:3,1", "--rate", "400G"}), HasSubstr("give SDR"));
    EXPECT_EQ(json(0, {"gen", "xgft:4,3:1,2", "--radix", "40", "--scramble"})["ports_needed"], 6);
    printed(0, {"gen", "xgft:4,3:1,2", "--radix", "8", "--rate", "NDR", "--absent", "2", "-o", "f", "--plan",
                "plan.csv"});
    EXPECT_THAT(folder_.read("plan.csv"), HasSubstr(",leaf-2,2,switch,node00009 HCA-1,1,host,4xNDR\n"));
    EXPECT_THAT(folder_.read("f"),
                testing::AllOf(HasSubstr("Switch\t8 "), testing::Not(HasSubstr("node00010"))));
    const nlohmann::json run = json(0, {"simulate", "f", "-e", "weave", "--collective", "allreduce",
                                        "--hosts", "node[00000-00003]", "--sizes", "16M"});
    EXPECT_NEAR(run["runs"][0]["mean_busbw"], 50, 1);
    // A cable that has come up at a lower rate than the plan's is a finding.
    printed(0, {"gen", "xgft:4,3:1,2", "--rate", "HDR", "--absent", "2", "-o", "slow"});
    EXPECT_THAT(printed(1, {"cabling", "slow", "--expected", "plan.csv"}), HasSubstr("4xNDR"));
}

TEST_F(Tool, PairsNamesASuspectByItsEndsAndWritesTheTestsThatWouldTellMore) {
    printed(0, {"gen", "xgft:4,4:1,2", "--rate", "EDR", "-o", "f"});
    printed(0, {"route", "f", "-o", "t"});
    std::istringstream plan(printed(0, {"pairs", "t"}));
    std::string fine = "round,source,destination,gbps\n", slow = fine, few = fine, row;
    for (std::getline(plan, row); std::getline(plan, row);) {
        fine += row + ",97\n";
        slow += row + (row.find("node00005") != std::string::npos ? ",48\n" : ",97\n");
        if (row.starts_with("1,node0000")) few += row + ",97\n";
    }
    for (const auto& [name, text] : {std::pair{"fine", fine}, {"slow", slow}, {"few", few}})
        folder_.write(name, text);
    EXPECT_THAT(printed(0, {"pairs", "t", "--results", "fine"}), testing::StartsWith("NO SUSPECT: every"));
    const nlohmann::json suspects = json(1, {"pairs", "t", "--results", "slow"})["suspects"];
    ASSERT_EQ(suspects.size(), 1);
    EXPECT_EQ(suspects[0]["adapter"]["name"], "node00005 HCA-1");
    EXPECT_EQ(suspects[0]["b"],
              (nlohmann::json{{"name", "leaf-1"}, {"guid", "0x0002c90200000010"}, {"port", 2}}));
    EXPECT_THAT(printed(0, {"pairs", "t", "--results", "few", "-o", "next.csv"}), HasSubstr("cannot tell"));
    EXPECT_THAT(folder_.read("next.csv"), HasSubstr("node00015 HCA-1"));
    EXPECT_EQ(json(0, {"pairs", "t", "--hosts", "node[00000-00002]"})["host_count"], 3);
    EXPECT_THAT(printed(2, {"pairs", "t", "--hosts", ""}), HasSubstr("the list is empty"));
    EXPECT_THAT(printed(2, {"pairs", "t", "--results", "slow", "-o", "slow"}), HasSubstr("would overwrite"));
}

}  // namespace
}  // namespace ibweave

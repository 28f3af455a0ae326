// `ibweave report`, as it is run.
#include <fcntl.h>
#include <sys/stat.h>

#include "analysis/verify/judgement.h"
#include "generators/generate.h"
#include "tests/cli/tool.h"

namespace ibweave {
namespace {

using Report = Tool;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::StartsWith;

TEST_F(Report, WritesTheLatestTablesForIbdmchk) {
    save("whole", Routed(Sketch::tree(2, 2, 2)));
    save("cut", Routed(Sketch::tree(2, 2, 2).cut("L0", "S0")));
    EXPECT_THAT(printed(0, {"report", "whole", "--after", "cut", "--fdbs", "tables"}),
                HasSubstr("Wrote tables"));
    EXPECT_FALSE(exists(folder_.path() / "report.html"));
    EXPECT_THAT(printed(0, {"diff", "cut", "tables"}), StartsWith("SAME"));
    EXPECT_EQ(printed(0, {"report", "cut", "--fdbs", "-"}), folder_.read("tables"));
    EXPECT_THAT(printed(2, {"report", "cut", "--fdbs", "-", "--json"}), HasSubstr("standard output"));
    EXPECT_THAT(printed(2, {"report", "cut/fabric.ibnetdiscover", "--fdbs", "none"}),
                HasSubstr("give TABLES"));
}

TEST_F(Report, StartsWithTheOneVerdict) {
    const auto expect_verdict = [&](const Sketch& sketch, int status, const std::string& start) {
        const Routed routed(sketch);
        save("t", routed);
        const std::string headline = judge(routed.fabric, routed.tables, routed.verdict()).headline;
        EXPECT_THAT(headline, StartsWith(start));
        EXPECT_THAT(printed(status, {"report", "t"}), StartsWith(headline + "\n"));
        EXPECT_THAT(folder_.read("report.html"), HasSubstr(headline));
    };
    expect_verdict(Sketch::tree(2, 2, 2), 0, "SAFE");
    expect_verdict(Sketch().hosts("A", 2).hosts("B", 2), 1, "UNSAFE: 8 host pairs cannot reach each other");
    expect_verdict(Sketch().cable("A", "B"), 0, "NOTHING TO CHECK");
}

TEST_F(Report, NeedsNeitherTablesNorSwitches) {
    folder_.write("pair.net", "Hca 1 \"a\"\n[1] \"b\"[1]\n\nHca 1 \"b\"\n[1] \"a\"[1]\n");
    EXPECT_THAT(printed(0, {"report", "pair.net"}),
                AllOf(StartsWith("NOTHING TO CHECK"), HasSubstr("2 hosts, no switch")));
    EXPECT_THAT(folder_.read("report.html"), HasSubstr("has no switch"));
}

TEST_F(Report, JudgesASplitFabricWithoutTables) {
    save("whole", Routed(Sketch::tree(2, 2, 2)));
    save("split", Routed(Sketch().hosts("A", 2).hosts("B", 2)));
    EXPECT_THAT(printed(0, {"report", "whole/fabric.ibnetdiscover"}), StartsWith("Cabling only"));
    EXPECT_THAT(
        printed(1, {"report", "split/fabric.ibnetdiscover"}),
        StartsWith(
            "UNSAFE: 8 host pairs cannot reach each other (no cables join them).\nNot checked: routes"));
}

TEST_F(Report, NamesASwitchThatIsCabledToItself) {
    save("t", Routed(Sketch::tree(2, 3, 2).cable("L1", "L1")));
    EXPECT_THAT(printed(0, {"report", "t"}),
                ContainsRegex("1 cable from a switch to itself: \"L1\" .* port 6"));
    EXPECT_THAT(folder_.read("report.html"), HasSubstr("<h3>1 cable from a switch to itself"));
}

TEST_F(Report, NamesItsFilesWithTheirDates) {
    save("t", Routed(Sketch::tree(2, 2, 2)));
    const std::array<timespec, 2> times{{{1'000'000'000, 0}, {1'000'000'000, 0}}};
    ASSERT_EQ(utimensat(AT_FDCWD, (folder_.path() / "t/opensm-lfts.dump").c_str(), times.data(), 0), 0);
    printed(0, {"report", "t"});
    EXPECT_THAT(
        folder_.read("report.html"),
        AllOf(HasSubstr("Fabric: t/fabric.ibnetdiscover, saved 2"),
              HasSubstr("Tables: t/opensm-lfts.dump, saved 2001-09-09 01:46 UTC"), HasSubstr("made 2")));
}

TEST_F(Report, NamesADeadSpineGivenAPlanOrAnEarlierCapture) {
    printed(0, {"gen", "xgft:4,6:1,3", "-o", "plan.net"});
    save("earlier", Routed(generate("xgft:4,6:1,3")));
    save("now", Routed(generate("xgft:4,6:1,3", {.drop = 1})));
    EXPECT_THAT(printed(0, {"report", "now"}), testing::Not(HasSubstr("spine-")));
    for (const char* expected : {"plan.net", "earlier"}) {
        EXPECT_THAT(printed(1, {"report", "now", "--expected", expected}),
                    ContainsRegex("1 absent switch: \"spine-.*\"leaf-0\" .* port [567], and 5 more"));
    }
    const nlohmann::json found = json(1, {"report", "now", "--expected", "plan.net"})["expected"];
    EXPECT_EQ(found["absent_switches"].size(), 1);
    EXPECT_EQ(found["cables_of_absent_nodes"].size(), 6);
    EXPECT_THAT(printed(0, {"report", "earlier", "--after", "now"}), HasSubstr("1 node lost: \"spine-"));
    EXPECT_THAT(printed(0, {"report", "earlier", "--expected", "now"}), HasSubstr("1 stray switch"));
    EXPECT_THAT(printed(2, {"report", "-", "--expected", "-"}), HasSubstr("only one input"));
}

TEST_F(Report, CountsLostAndRestoredPairsApartFromReroutedOnes) {
    Routed routed(Sketch::tree(2, 3, 2));
    routed.send("L0", "L2-h0", "S0");
    save("before", routed);
    routed.send("L0", "L2-h0", "S1");
    routed.set_entry("L1", "L1-h0", kNoPort);
    save("after", routed);
    EXPECT_THAT(printed(1, {"report", "before", "--after", "after"}),
                HasSubstr("Of 30 host pairs, 2 rerouted, 5 lost and 0 restored."));
    EXPECT_THAT(printed(0, {"report", "after", "--after", "before"}),
                HasSubstr("2 rerouted, 0 lost and 5 restored."));
}

}  // namespace
}  // namespace ibweave

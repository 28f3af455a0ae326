// The commands on the files that clusters really have.
#include "tests/cli/tool.h"
#include "tests/formats/ibdiagnet_tables.h"

namespace ibweave {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Files : public Tool {
protected:
    Files() {
        write_ibdiagnet_folder(folder_.path() / "run", tree.fabric, tree.tables.unicast, 0);
        folder_.write("plain", ibnetdiscover_text(tree.fabric.plan()));
    }

    const Routed tree{with_labels(Sketch::tree(2, 2, 2).plan())};
};

TEST_F(Files, EveryCommandTakesIbdiagnetsFolderAndSaysWhatItRead) {
    const std::vector<std::string> commands[]{{"verify", "run"},
                                              {"route", "plain", "--from", "run"},
                                              {"trace", "run", "run", "L0-h0", "L1-h0"},
                                              {"diff", "run", "run"},
                                              {"report", "run", "-o", "page.html"},
                                              {"simulate", "run"}};
    for (const std::vector<std::string>& command : commands) {
        const Outcome outcome = run(command);
        EXPECT_EQ(outcome.status, 0) << command[0] << outcome.errors;
        EXPECT_THAT(outcome.errors,
                    AllOf(HasSubstr("the topology is from run/ibdiagnet2.db_csv"),
                          HasSubstr("the tables are from run/ibdiagnet2.fdbs"), Not(HasSubstr("warning"))))
            << command[0];
    }
}

TEST_F(Files, LabelsNameACableAlsoAfterRoute) {
    printed(0, {"route", "run", "-o", "tables"});
    printed(0, {"route", "tables", "--without", "L0:1/2/1", "-o", "by-label"});
    printed(0, {"route", "tables", "--without", "L0:3", "-o", "by-number"});
    EXPECT_EQ(folder_.read("by-label/fabric.ibnetdiscover"), folder_.read("by-number/fabric.ibnetdiscover"));
    EXPECT_NE(folder_.read("by-label/fabric.ibnetdiscover"), folder_.read("tables/fabric.ibnetdiscover"));
}

TEST_F(Files, AnLmcTakesEffectOnACaptureWithLids) {
    EXPECT_THAT(run({"route", "plain", "--lmc", "2", "-o", "tables"}).errors,
                HasSubstr("LMC 2 needs aligned ranges"));
    EXPECT_THAT(folder_.read("tables/fabric.ibnetdiscover"), HasSubstr("lmc 2"));
    printed(0, {"verify", "tables"});
}

TEST_F(Files, QosOnACaptureOfVlCapPointsToVls) {
    const std::string own = folder_.read("plain");
    folder_.write("capture", own.substr(own.find("\n\n")));
    EXPECT_THAT(run({"route", "capture", "--qos"}).errors, HasSubstr("--vls"));
    EXPECT_THAT(run({"route", "capture", "--qos", "--vls", "4"}).errors, Not(HasSubstr("--vls")));
    EXPECT_THAT(run({"route", "capture"}).errors, Not(HasSubstr("--vls")));
}

TEST_F(Files, FlowsTakeADecimalCommaAndMessagesShowQuotes) {
    const auto simulated = [&](const std::string& flows) {
        folder_.write("flows", flows + '\n');
        nlohmann::json result = json(0, {"simulate", "run", "--flows", "flows"});
        result.erase("seconds");
        return result;
    };
    const nlohmann::json half = simulated("L0-h0 L1-h0 0.5");
    EXPECT_NE(simulated("L0-h0 L1-h0 1"), half);
    for (const char* flows :
         {R"("L0-h0";"L1-h0";0,5)", "L0-h0\tL1-h0\t0,5", "L0-h0 L1-h0 50,0%", R"(L0-h0,L1-h0,"0,5")"})
        EXPECT_EQ(simulated(flows), half) << flows;
    folder_.write("flows", R"("a";"b";"c";"d")");
    EXPECT_THAT(printed(2, {"simulate", "run", "--flows", "flows"}), HasSubstr(R"("a";"b";"c";"d")"));
}

TEST_F(Files, AGuidFileTakesNames) {
    folder_.write("by-name", "S1\n");
    folder_.write("by-guid", guid_text(tree.fabric.switches()[switch_named(tree.fabric, "S1")].guid));
    for (const std::string list : {"by-name", "by-guid"})
        EXPECT_EQ(
            run({"route", "plain", "-e", "updown", "--root-guid-file", list, "-o", list + ".out"}).errors,
            "");
    EXPECT_EQ(folder_.read("by-name.out/opensm-lfts.dump"), folder_.read("by-guid.out/opensm-lfts.dump"));
}

}  // namespace
}  // namespace ibweave

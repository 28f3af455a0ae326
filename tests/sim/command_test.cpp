// `ibweave simulate` and `ibweave report`, as a user runs them.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "formats/tables_file.h"
#include "process/process.h"
#include "tests/sim/rig.h"

namespace ibweave::sim {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class Commands : public testing::Test {
protected:
    Commands() {
        save("ring", Sketch::ring(5, 1));
        save("tree", Sketch::tree(2, 4, 4));
        save("cut", Sketch::tree(2, 4, 4).cut("L0", "S0"));
    }

    void save(const char* name, const Sketch& sketch) const {
        const Rig rig(sketch);
        write_tables(folder.path() / name, rig.fabric, rig.tables);
    }
    Outcome ibweave(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), IBWEAVE_BINARY_DIR "/ibweave");
        return Process({arguments}, folder).finish();
    }

    ScratchFolder folder;
};

TEST_F(Commands, SimulatePrintsADeadlockWithItsCycle) {
    const Outcome stuck = ibweave({"simulate", "ring", "--traffic", "shift", "--shift", "2"});
    EXPECT_EQ(stuck.status, 1);
    EXPECT_THAT(stuck.output,
                testing::ContainsRegex("^DEADLOCK[^\n]*\n(  \"R[0-4]\"[^\n]* port [0-9] VL0\n){5}\n"));

    const Outcome lucky = ibweave({"simulate", "ring", "--load", "0.1"});
    EXPECT_EQ(lucky.status, 0);
    EXPECT_THAT(lucky.output, HasSubstr("a credit loop that this run did not fill"));
}

TEST_F(Commands, SimulateSweepsTheSameAtAnyThreadCount) {
    const auto sweep = [&](const char* threads) {
        return ibweave({"simulate", "tree", "-t", "hotspot", "--sweep", "--json", "--plot", "sweep.svg",
                        "--progress", "--threads", threads});
    };
    const Outcome outcome = sweep("1");
    EXPECT_EQ(sweep("3").output, outcome.output);
    EXPECT_THAT(outcome.errors, testing::EndsWith("simulating: 100%\n"));
    const nlohmann::json runs = nlohmann::json::parse(outcome.output)["runs"];
    ASSERT_EQ(runs.size(), 10);
    EXPECT_EQ(runs[0]["victims"]["senders"], 12);
    EXPECT_NEAR(runs[0]["victims"]["throughput"], 0.1, 0.005);
    EXPECT_THAT(folder.read("sweep.svg"), testing::AllOf(StartsWith("<svg"), HasSubstr("victims p99")));
}

TEST_F(Commands, SimulateReadsFlowsByName) {
    folder.write("flows", "source,destination\r\nL0-h0,L1-h0\r\nL2-h0,L1-h0,25%\r\n");
    const nlohmann::json run =
        nlohmann::json::parse(ibweave({"simulate", "tree", "--flows", "flows", "--json"}).output)["runs"][0];
    EXPECT_EQ(run["flows"][0]["source"]["name"], "L0-h0");
    EXPECT_NEAR(run["flows"][0]["gbps"], 6, 0.05);

    folder.write("flows", "L0-h0 L1-h0\n\nL0-h1 nobody\n");
    const Outcome refusal = ibweave({"simulate", "tree", "--flows", "flows"});
    EXPECT_EQ(refusal.status, 2);
    EXPECT_THAT(refusal.errors, HasSubstr("flows:3: "));
}

TEST_F(Commands, SimulateRefusesAnOptionThatWouldDoNothing) {
    EXPECT_THAT(ibweave({"simulate", "tree", "--hot-hosts", "2"}).errors, HasSubstr("add --traffic hotspot"));
}

TEST_F(Commands, ReportComparesTwoFoldersAndExportsTheSecond) {
    const Outcome outcome =
        ibweave({"report", "tree", "--after", "cut", "-o", "page.html", "--dot", "g.dot", "--json"});
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    const nlohmann::json summary = nlohmann::json::parse(outcome.output);
    EXPECT_EQ(summary["missing_cables"].size(), 1);
    EXPECT_EQ(summary["before"]["missing_cables"].size(), 0);
    EXPECT_THAT(folder.read("page.html"), HasSubstr("1 cable lost"));
    EXPECT_THAT(folder.read("g.dot"), HasSubstr("1 missing"));
}

TEST_F(Commands, ReportWritesItsPageForUnsafeTablesToo) {
    EXPECT_EQ(ibweave({"report", "ring"}).status, 1);
    EXPECT_THAT(folder.read("report.html"), HasSubstr("UNSAFE: host traffic can deadlock"));
    EXPECT_THAT(ibweave({"report", "tree/fabric.ibnetdiscover", "--slurm", "-"}).output,
                testing::EndsWith("SwitchName=tier1-1 Switches=L[0-3]\n"));
}

}  // namespace
}  // namespace ibweave::sim

// `ibweave simulate` and `ibweave report`, as a user runs them.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "formats/folders/tables_file.h"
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
        save("full-ring", Sketch::ring(5, 3));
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
    const Outcome stuck = ibweave({"simulate", "full-ring", "--traffic", "shift", "--shift", "6"});
    EXPECT_EQ(stuck.status, 1);
    EXPECT_THAT(stuck.output, HasSubstr("queues: voq"));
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

TEST_F(Commands, SimulateGivesEachFlowsShareInTheOrderOfTheFileAndATimeline) {
    folder.write("flows", "L0-h1 L1-h0\nL2-h0 L3-h0 0.5\nL1-h1 L1-h0\n");
    const Outcome outcome = ibweave({"simulate", "tree", "--flows", "flows", "--queues", "voq", "--json",
                                     "--timeline", "t.csv", "--timeline-plot", "t.svg"});
    const nlohmann::json run = nlohmann::json::parse(outcome.output)["runs"][0];
    for (const nlohmann::json& flow : run["flows"]) EXPECT_NEAR(flow["throughput"], 0.5, 0.01);
    EXPECT_EQ(run["flows"][1]["source"]["name"], "L2-h0");
    EXPECT_EQ(run["hot"]["senders"], 2);
    EXPECT_EQ(run["roots"][0]["name"], "L1");
    EXPECT_THAT(
        folder.read("t.csv"),
        StartsWith(
            "run,until_us,all_gbps,victims_gbps,hot_gbps,flow_1_gbps,flow_2_gbps,flow_3_gbps\n100% load,"));
    EXPECT_THAT(folder.read("t.svg"), testing::AllOf(StartsWith("<svg"), HasSubstr("flow_3")));
}

TEST_F(Commands, SimulateTriesTheSettingsOfAnOpensmConf) {
    const auto messages = [&](const char* threshold, std::vector<std::string> arguments) {
        folder.write("conf", std::string("cc_sw_cong_setting_threshold ") + threshold);
        arguments.insert(arguments.begin(), {"simulate", "tree", "-t", "hotspot", "--queues", "voq",
                                             "--warmup", "0", "--json", "-F", "conf"});
        const Outcome outcome = ibweave(arguments);
        EXPECT_THAT(outcome.errors, HasSubstr("conf: OpenSM would program none"));
        return nlohmann::json::parse(outcome.output)["runs"][0]["control_messages"];
    };
    EXPECT_GT(messages("0x0F", {})["becn"], 100);
    EXPECT_TRUE(messages("0x00", {}).empty());
    EXPECT_GT(messages("0x00", {"--cc-option", "cc_sw_cong_setting_threshold=9"})["becn"], 100);
}

TEST_F(Commands, SimulatePrintsACollectiveAsNcclTestsDoes) {
    const Outcome outcome = ibweave({"simulate", "tree", "--collective", "allreduce", "--hosts", "L0-h[0-3]",
                                     "--sizes", "4M,1K", "--plot", "p.svg"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.output,
                testing::ContainsRegex("busbw .GB/s.\n +1024 .*\n +4194304 +6[23][0-9.]+ +0.67 +1.00\n"));
    EXPECT_THAT(folder.read("p.svg"), HasSubstr("busbw"));
    EXPECT_THAT(ibweave({"simulate", "tree", "--collective", "gather", "--load", "0.5"}).errors,
                HasSubstr("no effect"));
    EXPECT_THAT(ibweave({"simulate", "tree", "--collective", "alltoall", "--sizes", "1024G"}).errors,
                HasSubstr("above the limit"));
}

TEST_F(Commands, SimulateRunsAGoalOrSaysWhoWaits) {
    folder.write("goal", "num_ranks 2\nrank 0 {\nsend 1024b to 1\n}\nrank 1 {\nrecv 1024b from 0\n}\n");
    EXPECT_THAT(ibweave({"simulate", "tree", "--goal", "goal"}).output,
                HasSubstr("It ends after 11,638 ns, last at rank 1."));
    folder.write("goal", "num_ranks 2\nrank 1 {\nlate: recv 8b from 0 tag 4\n}\n");
    const Outcome stuck = ibweave({"simulate", "tree", "--goal", "goal"});
    EXPECT_EQ(stuck.status, 1);
    EXPECT_THAT(stuck.output,
                HasSubstr("goal:3: rank 1, label late, waits for a message from rank 0 with tag 4"));
    folder.write("goal", "num_ranks 17");
    EXPECT_THAT(ibweave({"simulate", "tree", "--goal", "goal"}).errors, HasSubstr("room for 16"));
}

TEST_F(Commands, SimulateAdaptsOnAnyTablesAndSaysThatOpensmCannot) {
    const Outcome outcome = ibweave({"simulate", "tree", "--adaptive"});
    EXPECT_THAT(outcome.output, HasSubstr("stock OpenSM cannot program"));
    EXPECT_THAT(outcome.errors, HasSubstr("chosen by weave's"));
    EXPECT_THAT(ibweave({"simulate", "ring", "--adaptive", "--load", "0.1"}).output,
                HasSubstr("The groups of ports have a credit loop"));
}

TEST_F(Commands, TheStudyIsWhatItsCommandsPrint) {
    const std::string script = IBWEAVE_SOURCE_DIR "/tools/study.py", tool = IBWEAVE_BINARY_DIR "/ibweave";
    const auto study = [&](const char* flag) {
        return Process({{"python3", script, "--tool", tool, flag, "--page", "page.md"}}, folder)
            .finish()
            .status;
    };
    folder.write("page.md",
                 "```sh\nibweave gen xgft:4:1 -o f\nibweave simulate f -e weave -t shift --seed 1,2 --plot "
                 "p.svg\n```\n\n```text\nold\n```\n");
    EXPECT_EQ(study("--check"), 1);
    EXPECT_EQ(study("--page=page.md"), 0);
    EXPECT_THAT(folder.read("page.md"), testing::ContainsRegex("weave +100.0 "));
    EXPECT_THAT(folder.read("p.svg"), HasSubstr("seed=[1,2]"));
    EXPECT_EQ(study("--check"), 0);
}

TEST_F(Commands, SimulateRunsEveryCombinationAsItWouldRunEachAlone) {
    const auto json_of = [&](std::vector<std::string> more) {
        more.insert(more.begin(), {"simulate", "tree", "--json", "--warmup", "200", "--duration", "300"});
        return nlohmann::json::parse(ibweave(more).output);
    };
    const nlohmann::json all = json_of({"-e", "weave,random-minimal,cut", "--buffer", "32,128", "--seed",
                                        "1,2", "--load", "0.5,1", "--csv", "all.csv", "--plot", "all.svg"});
    ASSERT_EQ(all["lines"].size(), 6);
    const nlohmann::json& line = all["lines"][2];
    EXPECT_EQ(line["label"], "random-minimal, 32 KiB");
    EXPECT_EQ(line["results"][1], json_of({"-e", "random-minimal", "--buffer", "32", "--seed", "2", "--load",
                                           "0.5,1", "--threads", "1"}));
    const double one = line["results"][0]["runs"][1]["all"]["throughput"],
                 other = line["results"][1]["runs"][1]["all"]["throughput"];
    EXPECT_EQ(line["points"][1]["throughput"], (nlohmann::json{{"mean", (one + other) / 2},
                                                               {"lowest", std::min(one, other)},
                                                               {"highest", std::max(one, other)}}));
    EXPECT_NE(line["results"][0]["settings"]["tables_hash"], line["results"][1]["settings"]["tables_hash"]);
    EXPECT_NE(all["lines"][4]["results"][0]["settings"]["fabric_hash"],
              line["results"][0]["settings"]["fabric_hash"]);
    const std::string csv = folder.read("all.csv");
    EXPECT_EQ(std::ranges::count(csv, '\n'), 1 + 6 * 2 * 2);
    EXPECT_THAT(csv, testing::ContainsRegex("\n\"cut, 128 KiB\",1.0,[^\n]*," IBWEAVE_VERSION
                                            ",cut,[^\n]*,voq,credits,none,,128,2,uniform,"));
    EXPECT_THAT(folder.read("all.svg"), HasSubstr(">cut, 128 KiB<"));
}

TEST_F(Commands, SimulateFlagsADeadlockInAComparisonAndWritesNoSvgUnderAnotherName) {
    const Outcome stuck =
        ibweave({"simulate", "full-ring", "-e", "full-ring,updown", "-t", "shift", "--shift", "6"});
    EXPECT_EQ(stuck.status, 1);
    EXPECT_THAT(stuck.output, testing::ContainsRegex("\nfull-ring [^\n]* DEADLOCK\nupdown [^\nD]*\n"));
    EXPECT_THAT(ibweave({"simulate", "tree", "--plot", "x.PNG"}).errors, HasSubstr("name it x.svg"));
    EXPECT_FALSE(exists(folder.path() / "x.PNG"));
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

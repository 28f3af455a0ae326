// The commands on ibdiagnet's folder of a fabric that routes adaptively.
#include "formats/topology/ibnetdiscover.h"
#include "tests/cli/tool.h"
#include "tests/formats/ibdiagnet_tables.h"
#include "tests/support/count_of.h"

namespace ibweave {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

// Each leaf has hosts at ports 1 and 2, and the spines at 3 and 4. A spine has leaf n at port n + 1.
class Adaptive : public Tool {
protected:
    // The rows of a switch's group for a host, without the group's number.
    using Rows = std::vector<std::string>;

    Adaptive() {
        write_ibdiagnet_folder(folder_.path() / "run", tree.fabric, tree.tables.unicast, 0);
        for (const std::string from : {"L0", "L1", "L2"}) {
            for (const std::string to : {"L0", "L1", "L2"}) {
                if (from != to) groups[{from, to + "-h0"}] = groups[{from, to + "-h1"}] = {"0 0 3,4,"};
            }
        }
    }

    std::string far() const {
        std::string text = "File version: 2\n";
        for (SwitchId at{0}; at < tree.fabric.switches().size(); ++at) {
            std::string rows, entries;
            for (unsigned number = 1; number <= raw(tree.fabric.top_lid()); ++number) {
                const auto lid = static_cast<Lid>(number);
                const auto group =
                    groups.find({tree.fabric.switch_node(at).description,
                                 tree.fabric.endpoint_node(tree.fabric.endpoint_of(lid)).description});
                entries += fmt::format("0x{:04x} {} {} {}\n", number, raw(tree.tables.unicast.port(at, lid)),
                                       group == groups.end() ? "Static" : "Free", number);
                if (group == groups.end()) continue;
                for (const std::string& row : group->second) rows += fmt::format("{} {}\n", number, row);
            }
            text += fmt::format("Switch {}\nGroups Definition:\n{}\nLFT Definition:\n{}\n",
                                guid_text(tree.fabric.switches()[at].guid), rows, entries);
        }
        return text;
    }

    nlohmann::json verdict_on(const std::string& far_text, int status) const {
        folder_.write("run/ibdiagnet2.far", far_text);
        nlohmann::json result = json(status, {"verify", "run"});
        EXPECT_EQ(result["safe"], status == 0);
        EXPECT_EQ(result["granted_sls"]["safe"], status == 0);
        EXPECT_EQ(result["fixed_sl"]["safe"], status == 0);
        return result;
    }

    Routed tree{with_labels(Sketch::tree(2, 3, 2).plan())};
    std::map<std::pair<std::string, std::string>, Rows> groups;
};

TEST_F(Adaptive, AChoiceAmongUplinksIsSafe) {
    EXPECT_THAT(verdict_on(far(), 0)["headline"].get<std::string>(), StartsWith("SAFE: "));
    remove(folder_.path() / "run/ibdiagnet2.fdbs");
    EXPECT_EQ(verdict_on(far(), 0)["grade"], "safe");
}

TEST_F(Adaptive, APortToAnotherHostLosesThePairsThatMayTakeIt) {
    groups[{"L0", "L1-h0"}] = {"0 0 3,4,", "1 0 2,"};
    const nlohmann::json result = verdict_on(far(), 1);
    EXPECT_EQ(result["unreachable_host_pairs"], 2);
    EXPECT_THAT(result["hosts"]["problems"].at(0).get<std::string>(),
                testing::ContainsRegex("adaptive.*\"L0\".* to port 2, which leads to \"L0-h1\""));
    groups[{"L0", "L1-h0"}] = {"0 0 3,200"};
    EXPECT_EQ(verdict_on(far(), 1)["unreachable_host_pairs"], 2);
}

TEST_F(Adaptive, AFaultBehindAnyUplinkCounts) {
    tree.send("L0", "L1-h0", "S0");
    tree.send("L2", "L1-h0", "S0");
    tree.set_entry("S1", "L1-h0", kNoPort);
    remove(folder_.path() / "run/ibdiagnet2.fdbs");
    EXPECT_EQ(verdict_on(far(), 1)["unreachable_host_pairs"], 4);
}

TEST_F(Adaptive, AChoiceThatLeadsBackIsAForwardingLoop) {
    groups[{"S1", "L1-h0"}] = {"0 0 1,2,"};
    EXPECT_EQ(verdict_on(far(), 1)["hosts"]["looping_pairs"], 4);
    groups.erase({"S1", "L1-h0"});
    groups[{"L1", "L1-h0"}] = {"0 0 1,3,"};
    EXPECT_EQ(verdict_on(far(), 1)["hosts"]["looping_pairs"], 5);
}

// Two detours down and up again, through L1 and through L2, close a cycle with the direct routes.
TEST_F(Adaptive, ChoicesThatArriveCanCloseACreditLoop) {
    for (const auto& [host, leaf, spine, choice] :
         {std::tuple{"L2-h0", "L1", "S1", std::pair{"S0", "0 0 2,3,"}},
          {"L1-h0", "L2", "S0", {"S1", "0 0 2,3,"}}}) {
        groups.erase({leaf, host});
        tree.send(leaf, host, spine);
        groups[{choice.first, host}] = {choice.second};
    }
    remove(folder_.path() / "run/ibdiagnet2.fdbs");
    const nlohmann::json result = verdict_on(far(), 1);
    EXPECT_EQ(result["grade"], "unsafe");
    EXPECT_THAT(result["headline"].get<std::string>(), HasSubstr("needs the adaptive ports"));
    EXPECT_EQ(result["hosts"]["lost_pairs"], 0);
    EXPECT_EQ(result["hosts"]["credit_loop"].size(), 4);
}

TEST_F(Adaptive, AGroupThatCannotBeReadLeavesTheTablesUnverified) {
    for (const Rows& rows : {Rows{}, Rows{"3,4,"}, Rows{"0 0 3-4"}, Rows{"0 0 3,260,"}}) {
        groups[{"L0", "L1-h0"}] = rows;
        const nlohmann::json result = verdict_on(far(), 1);
        EXPECT_EQ(result["grade"], "unverified");
        EXPECT_THAT(result["not_checked"].at(0).get<std::string>(), HasSubstr("on in 1 switch "));
    }
    EXPECT_EQ(verdict_on(std::string(9, '\0'), 1)["grade"], "unverified");
    EXPECT_THAT(printed(1, {"report", "run", "-o", "page.html"}), HasSubstr("UNVERIFIED"));
    EXPECT_EQ(json(0, {"route", "run", "--from", "run"})["grade"], "safe");
}

// The static routes of both jobs take S0.
class AdaptiveJobs : public Adaptive {
protected:
    AdaptiveJobs() {
        for (const auto& [leaf, far] : {std::pair("L0", "L1"), std::pair("L1", "L0")}) {
            for (const char* host : {"-h0", "-h1"}) tree.send(leaf, far + std::string(host), "S0");
        }
        save("static", tree);
        remove(folder_.path() / "run/ibdiagnet2.fdbs");
        folder_.write("run/ibdiagnet2.far", far());
        folder_.write("jobs", "1 L0-h0,L1-h0\n2 L0-h1,L1-h1\n");
    }
};

TEST_F(AdaptiveJobs, SpreadOverTheGroupsAndSoDoNotCollide) {
    EXPECT_EQ(json(0, {"jobs", "static", "--jobs-file", "jobs"})["jobs"][0]["causes"].at(0)["kind"],
              "neighbour");
    const nlohmann::json job = json(0, {"jobs", "run", "--jobs-file", "jobs"})["jobs"][0];
    EXPECT_EQ(job["ring"]["bandwidth"], 1);
    EXPECT_EQ(job["verdict"], "none");
    const auto simulated = [&](const char* tables) -> double {
        return json(0, {"simulate", tables, "--jobs-file", "jobs", "--warmup", "500", "--duration",
                        "500"})["runs"][0]["all"]["throughput"];
    };
    EXPECT_NEAR(simulated("static"), 0.5, 0.03);
    EXPECT_GT(simulated("run"), 0.95);
}

TEST_F(AdaptiveJobs, HaveEvenLoadsThatNoStaticTablesBeat) {
    const nlohmann::json figures = json(0, {"verify", "run"});
    EXPECT_EQ(figures["peak_load"], 4);
    EXPECT_NEAR(figures["bisection_bandwidth"], 1, 1e-9);
    printed(0, {"route", "run", "-o", "weave"});
    printed(0, {"report", "run", "--after", "weave"});
    EXPECT_THAT(folder_.read("report.html"),
                AllOf(HasSubstr("lower: worse"), testing::Not(HasSubstr("class=\"better\""))));
    const nlohmann::json difference = json(1, {"diff", "run", "static"});
    EXPECT_EQ(difference["adaptive_groups_changed"], 12);
    EXPECT_FALSE(difference.contains("plan"));
}

TEST_F(AdaptiveJobs, ShowTheirChoicesInATrace) {
    EXPECT_THAT(printed(0, {"trace", "run", "L0-h0", "L1-h0"}),
                testing::ContainsRegex("^ARRIVES, whichever.*\"L0\"[^\n]*: 3, 4\n.*\"S1\""));
    tree.set_entry("S1", "L1-h0", kNoPort);
    folder_.write("run/ibdiagnet2.far", far());
    EXPECT_THAT(printed(1, {"trace", "run", "L0-h0", "L1-h0"}),
                StartsWith("LOST: at the worst choice of adaptive ports, \"S1\""));
}

TEST_F(AdaptiveJobs, GetNoFigureAndNoPraiseWithoutTheGroups) {
    groups[{"L0", "L1-h0"}] = {};
    folder_.write("run/ibdiagnet2.far", far());
    EXPECT_TRUE(json(1, {"verify", "run"})["bisection_bandwidth"].is_null());
    EXPECT_THAT(printed(1, {"trace", "run", "L0-h0", "L1-h0"}), StartsWith("UNVERIFIED"));
    EXPECT_THAT(printed(1, {"jobs", "run", "--jobs-file", "jobs"}),
                AllOf(HasSubstr("UNKNOWN"), testing::Not(HasSubstr("%"))));
    EXPECT_THAT(printed(2, {"simulate", "run"}), HasSubstr("groups of ports are not known"));
    EXPECT_THAT(printed(1, {"diff", "run", "static"}), HasSubstr("not known -> "));
    printed(0, {"report", "run", "--after", "static"});
    EXPECT_THAT(folder_.read("report.html"),
                testing::Not(testing::ContainsRegex("class=\"(better|worse)\"")));
    EXPECT_THAT(run({"verify", "run", "--adaptive-routing", "off"}).output, StartsWith("UNVERIFIED"));
}

TEST_F(Adaptive, FilesThatCannotTellSaySoOnceAndTakeAFlag) {
    FabricPlan plan = Sketch::tree(2, 3, 2).plan();
    save("old", Routed(plan));
    for (Cable& cable : plan.cables) cable.rate = {4, SignallingRate::Hdr};
    save("new", Routed(plan));
    folder_.write("fabric", ibnetdiscover_text(plan));
    const auto doubts = [&](const std::vector<std::string>& command) {
        const Outcome outcome = run(command);
        EXPECT_EQ(outcome.status, 0) << outcome.errors;
        return count_of(outcome.output + outcome.errors, "--adaptive-routing");
    };
    for (std::vector<std::string> command :
         std::vector<std::vector<std::string>>{{"verify", "new"},
                                               {"diff", "new", "new"},
                                               {"report", "new", "--after", "new"},
                                               {"trace", "new", "L0-h0", "L1-h0"},
                                               {"jobs", "new", "--hosts", "L0-h0,L1-h0"},
                                               {"jobs", "fabric", "--hosts", "L0-h0,L1-h0"},
                                               {"simulate", "new", "--duration", "9"}}) {
        EXPECT_EQ(doubts(command), 1) << command[0];
        command.insert(command.end(), {"--adaptive-routing", "off"});
        EXPECT_EQ(doubts(command), 0) << command[0];
    }
    EXPECT_EQ(json(1, {"verify", "new", "--adaptive-routing", "on"})["grade"], "unverified");
    printed(0, {"route", "new", "-o", "ours"});
    EXPECT_EQ(doubts({"verify", "ours"}) + doubts({"verify", "old"}), 0);
}

TEST_F(Adaptive, TheJsonOfATraceHasTheDoubtOfItsText) {
    FabricPlan plan = Sketch::tree(2, 3, 2).plan();
    for (Cable& cable : plan.cables) cable.rate = {4, SignallingRate::Hdr};
    save("new", Routed(plan));
    const nlohmann::json doubts = json(0, {"trace", "new", "L0-h0", "L1-h0"}).at("not_checked");
    ASSERT_EQ(doubts.size(), 1);
    EXPECT_THAT(printed(0, {"trace", "new", "L0-h0", "L1-h0"}),
                HasSubstr("\nNot checked: " + doubts[0].get<std::string>() + ".\n"));
    EXPECT_EQ(json(0, {"trace", "new", "L0-h0", "L1-h0", "--adaptive-routing", "off"}).at("not_checked"),
              nlohmann::json::array());
}

TEST_F(Adaptive, JobsWithoutTablesGoByTheCaptureAndElseByTheFlag) {
    FabricPlan plan = Sketch::tree(2, 3, 2).plan();
    for (Cable& cable : plan.cables) cable.rate = {4, SignallingRate::Hdr};
    const auto jobs_on = [&](const std::string& capture, const std::string& flag) {
        folder_.write("fabric", capture);
        return run({"jobs", "fabric", "--hosts", "L0-h0,L1-h0", "--adaptive-routing", flag});
    };
    const auto telling = [&](Adaptivity adaptivity) {
        for (Node& node : plan.nodes) {
            if (node.kind == NodeKind::Switch) node.adaptivity = adaptivity;
        }
        return Printer(plan).db_csv(false);
    };
    EXPECT_THAT(jobs_on(ibnetdiscover_text(plan), "on").output, HasSubstr("UNKNOWN"));
    const Outcome on = jobs_on(telling(Adaptivity::On), "off");
    EXPECT_THAT(on.output, HasSubstr("UNKNOWN"));
    EXPECT_THAT(on.errors, HasSubstr("files show that it is on"));
    const Outcome off = jobs_on(telling(Adaptivity::Off), "on");
    EXPECT_THAT(off.output, HasSubstr("NO CAUSE FOUND"));
    EXPECT_THAT(off.errors, HasSubstr("files show that it is off"));
    EXPECT_THAT(printed(0, {"jobs", "fabric", "--hosts", "L0-h0,L1-h0"}),
                testing::Not(HasSubstr("--adaptive-routing")));
}

TEST_F(Adaptive, PrivateLftsLeaveTheTablesUnverified) {
    groups.clear();
    EXPECT_EQ(verdict_on(far() + "PLFT_NUM: 1, top: 0x1\n0x0001 1 Static 0\n", 1)["grade"], "unverified");
}

}  // namespace
}  // namespace ibweave

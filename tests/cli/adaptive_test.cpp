// `verify` on ibdiagnet's folder of a fabric that routes adaptively.
#include "tests/cli/tool.h"
#include "tests/formats/ibdiagnet_tables.h"

namespace ibweave {
namespace {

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

TEST_F(Adaptive, PrivateLftsLeaveTheTablesUnverified) {
    groups.clear();
    EXPECT_EQ(verdict_on(far() + "PLFT_NUM: 1, top: 0x1\n0x0001 1 Static 0\n", 1)["grade"], "unverified");
}

}  // namespace
}  // namespace ibweave

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "generators/generate.h"
#include "process/process.h"
#include "report/export/dot.h"
#include "report/export/host_list.h"
#include "report/export/simgrid.h"
#include "report/export/slurm.h"
#include "tests/report/hostile.h"
#include "tests/support/shortest_paths.h"
#include "topology/faults/recognise.h"

namespace ibweave::report {
namespace {

using testing::Contains;
using testing::EndsWith;
using testing::HasSubstr;

// Without the first line, which is a comment.
std::string slurm_lines(const Fabric& fabric) {
    const std::string text = slurm_topology(fabric, recognise_shape(fabric)).text;
    return text.substr(text.find('\n') + 1);
}

TEST(Slurm, BlocksAreTheUnitsOfARailClusterDespiteACrossedCable) {
    FabricPlan plan = generate("rails:4,4,3,2", {.spare = 5});
    const auto cable_of = [&](const char* name) -> Cable& {
        return *std::ranges::find(plan.cables, name,
                                  [&](const Cable& cable) { return plan.nodes[cable.b.node].description; });
    };
    std::swap(cable_of("node00001 HCA-2").a, cable_of("node00006 HCA-3").a);
    EXPECT_THAT(
        slurm_blocks(Fabric(plan)).text,
        EndsWith("\nBlockName=block1 Nodes=node[00000-00003]\nBlockName=block2 Nodes=node[00004-00007]\n"
                 "BlockName=block3 Nodes=node[00008-00010]\nBlockSizes=3\n"));
}

TEST(Simgrid, GetsEachRouteWithItsDirectionsAndNoHostileMarkup) {
    const Fabric line(generate("mesh:2:1", {}, {.rate = {4, SignallingRate::Edr}}));
    const std::string platform = simgrid_platform(line, shortest_path_tables(line), line.hosts());
    EXPECT_THAT(platform, HasSubstr(R"(<link id="c2" bandwidth="100Gbps")"));
    EXPECT_THAT(
        platform,
        HasSubstr(
            R"(<route src="node00001" dst="node00000" symmetrical="NO"><link_ctn id="c1" direction="DOWN"/>)"
            R"(<link_ctn id="c2" direction="DOWN"/><link_ctn id="c0" direction="UP"/></route>)"));
    const Fabric hostile = hostile_fabric();
    EXPECT_THAT(simgrid_platform(hostile, shortest_path_tables(hostile), hostile.hosts()),
                testing::Not(HasSubstr("<script")));
    EXPECT_THROW(simgrid_platform(line, {ForwardingTables(line)}, line.hosts()), Error);
}

TEST(Slurm, HostListsKeepTheirZeros) {
    EXPECT_EQ(host_list({"n10", "n9", "n8", "n1", "n9", "login", "gpu009", "gpu010", "gpu11", "x7"}),
              "gpu[009-010,11],login,n[1,8-10],x7");
    EXPECT_EQ(host_list({"a12345678901234567890123"}), "a12345678901234567890123");
}

TEST(Slurm, ATreeGetsALineForEachLeafAndPod) {
    EXPECT_EQ(slurm_lines(Fabric(generate("xgft:4,2,3:1,2,2"))),
              "SwitchName=leaf-0 Nodes=node[00000-00003]\n"
              "SwitchName=leaf-1 Nodes=node[00004-00007]\n"
              "SwitchName=leaf-2 Nodes=node[00008-00011]\n"
              "SwitchName=leaf-3 Nodes=node[00012-00015]\n"
              "SwitchName=leaf-4 Nodes=node[00016-00019]\n"
              "SwitchName=leaf-5 Nodes=node[00020-00023]\n"
              "SwitchName=tier1-1 Switches=leaf-[0-1]\n"
              "SwitchName=tier1-2 Switches=leaf-[2-3]\n"
              "SwitchName=tier1-3 Switches=leaf-[4-5]\n"
              "SwitchName=tier2-1 Switches=tier1-[1-3]\n");
}

TEST(Slurm, EmptyLeavesAreLeftOutAndHostsOnSpinesKept) {
    Sketch sketch = Sketch::tree(2, 3, 2);
    sketch.cable("empty", "S0").cable("empty", "S1").adapter("io1.example.org mlx5_0", "S1");
    EXPECT_THAT(slurm_lines(sketch.build()),
                EndsWith("SwitchName=S1 Nodes=io1\nSwitchName=tier1-1 Switches=L[0-2],S1\n"));
}

TEST(Slurm, GroupsJoinUnderOneRoot) {
    EXPECT_THAT(slurm_lines(Fabric(generate("dragonfly:4,2,2"))),
                EndsWith("SwitchName=tier2-1 Switches=tier1-[1-9]\n"));
}

TEST(Slurm, TakesNoSyntaxFromDescriptions) {
    const Fabric fabric = Sketch()
                              .adapter(kHostileHost, "MF0;a=b\n#:MQM8700/U1")
                              .adapter("MT4123 ConnectX6 Mellanox Technologies", "MF0;a=b\n#:MQM8700/U1")
                              .adapter("good1 HCA-1", "MF0;a=b\n#:MQM8700/U1")
                              .build();
    EXPECT_EQ(slurm_topology(fabric, recognise_shape(fabric)).nameless.size(), 2);
    EXPECT_THAT(slurm_lines(fabric),
                testing::MatchesRegex("(# Left out[^\n]*\\)\n){2}SwitchName=a-b Nodes=good1\n"));
}

TEST(Dot, GraphvizShowsDescriptionsAsTheyAre) {
    FabricPlan plan = hostile_fabric().plan();
    for (Node& node : plan.nodes) node.port_labels[Port{2}] = "<b>&amp;";
    const Fabric fabric(plan);
    const Tables tables = shortest_path_tables(fabric);
    const ScratchFolder folder;
    folder.write("fabric.dot", dot_graph(survey_fabric(kHostileHost, fabric, &tables), true));
    const Outcome outcome = Process({{"dot", "-Tjson", "fabric.dot"}}, folder).finish();
    ASSERT_EQ(outcome.status, 0) << outcome.errors;

    const nlohmann::json graph = nlohmann::json::parse(outcome.output);
    std::vector<std::string> drawn;
    for (const nlohmann::json& node : graph["objects"]) {
        for (const nlohmann::json& step : node.value("_ldraw_", nlohmann::json::array())) {
            if (step.contains("text")) drawn.push_back(step["text"]);
        }
    }
    EXPECT_THAT(drawn, Contains(kHostileSwitch));
    EXPECT_THAT(drawn, Contains(R"(a,b\x0aSwitchName=x \N" &amp; \x1b\xff" onclick="pwned=1\)"));
    EXPECT_THAT(outcome.output, HasSubstr(R"("text": "port 2 [<b>&amp;]")"));
    std::size_t in_loop = 0;
    for (const nlohmann::json& edge : graph["edges"])
        in_loop += edge.value("color", "") == kLoopColour ? 1 : 0;
    EXPECT_EQ(in_loop, 5);
}

TEST(Dot, CountsParallelAndMissingCables) {
    const Fabric fabric = Sketch::tree(3, 4, 4, 2).cut("L0", "S0").build();
    const std::string text = dot_graph(survey_fabric("", fabric, nullptr), false);
    EXPECT_THAT(text,
                HasSubstr(R"([cables=2, label="2", tooltip="S1 port 1, port 2 to L0 port 7, port 8"])"));
    EXPECT_THAT(text, HasSubstr(R"x(label="1 missing (inferred)", taillabel="port 1", headlabel="port 5")x"));
}

}  // namespace
}  // namespace ibweave::report

#include "analysis/verify/verify.h"
#include "formats/folders/tables_file.h"
#include "generators/generate.h"
#include "tests/e2e/tap.h"
#include "tests/e2e/tools.h"
#include "tests/support/sketch.h"

namespace ibweave {
namespace {

void expect_safe_trees(Trial& trial, const GroupMembers& groups) {
    RecordedSweep sweep = rerouted(trial);
    Warnings warnings;
    sweep.tables.multicast = read_tables(trial.sm().folder().path(), sweep.fabric, warnings).multicast;
    expect_members_reached(sweep.fabric, sweep.tables, groups);
    EXPECT_TRUE(is_safe(sweep));
    EXPECT_TRUE(ibdmchk_approves(trial.sm().folder(), {"-M"}));
}

void expect_safe_multicast(const FabricPlan& plan) {
    Trial trial(plan, with_engines("weave", {"log_flags 0x43"}));
    const Fabric fabric = routed(trial).fabric;
    const GroupMembers groups = join_groups(trial, fabric);
    ASSERT_EQ(groups.size(), 2);
    expect_safe_trees(trial, groups);

    const auto between_switches = [&](const Cable& cable) {
        return plan.nodes[cable.a.node].kind == NodeKind::Switch &&
               plan.nodes[cable.b.node].kind == NodeKind::Switch;
    };
    trial.unplug(CableId(std::ranges::find_if(plan.cables, between_switches) - plan.cables.begin()));
    expect_safe_trees(trial, groups);
}

// From the dump that OpenSM writes whenever it has sent the groups.
std::vector<ChannelId> tree_sent(Trial& trial, const Fabric& fabric, Lid group) {
    Warnings warnings;
    return read_tables(trial.sm().folder().path(), fabric, warnings).multicast[group];
}

TEST(Multicast, IsRebuiltAfterARerouteFromTheConsole) {
    const Fabric fabric = Sketch::tree(2, 3, 1).build();
    Trial trial(fabric.plan(),
                watched("weave", {"log_flags 0x43", "event_plugin_options --drain-file drain"}));
    routed(trial);
    const Lid group = join_groups(trial, fabric).begin()->first;
    rerouted(trial);
    const auto crosses = [&](const char* spine) {
        return std::ranges::count(tree_sent(trial, fabric, group), channel_between(fabric, "L1", spine)) == 1;
    };
    const char* used = crosses("S0") ? "S0" : "S1";
    trial.sm().folder().write(
        "drain-and-reroute",
        fmt::format("L1:{}\n", raw(fabric.channels()[channel_between(fabric, "L1", used)].port)));
    rerouted(trial);
    trial.sm().wait_for_log("rerouted\n");
    EXPECT_NE(crosses("S0"), crosses("S1"));
    EXPECT_FALSE(crosses(used));
}

TEST(Multicast, IsCutBackWhileUnicastRoutesChangeAndGrowsAfterwards) {
    const Fabric fabric = Sketch::tree(2, 3, 2).build();
    const Tap tap(fabric);
    Trial trial(fabric.plan(), tap.on(watched("weave", {"event_plugin_options --drain-file drain"})));
    routed(trial);
    const Lid group = join_groups(trial, fabric).begin()->first;
    rerouted(trial);
    const auto tree = [&] { return programmed_tables(trial.sim(), fabric).multicast[group]; };
    const std::vector<ChannelId> before = tree();
    const bool uses_first = std::ranges::count(before, channel_between(fabric, "L1", "S0")) == 1;
    const ChannelId old_link = channel_between(fabric, "L1", uses_first ? "S0" : "S1");
    const ChannelId new_link = channel_between(fabric, "L1", uses_first ? "S1" : "S0");

    tap.hold(UMAD_SM_ATTR_LINEAR_FT);
    trial.sm().folder().write("drain", fmt::format("L1:{}\n", raw(fabric.channels()[old_link].port)));
    trial.sm().process().signal(SIGHUP);
    tap.await_holding();
    const std::vector<ChannelId> meanwhile = tree();
    EXPECT_THAT(meanwhile, testing::IsSubsetOf(before));
    EXPECT_THAT(meanwhile, testing::Not(testing::Contains(old_link)));

    tap.release();
    await_log(trial.sm(), "sweep ended\n", 3);
    EXPECT_THAT(tree(), testing::Contains(new_link));
}

TEST(Multicast, KeepsToTheCablesThatAreLeftWhenTheEngineRefuses) {
    const Fabric fabric = kns_with_annex().build();
    const CableId annex = cables_of(fabric.plan(), "bridge").front();
    Trial trial(fabric.plan(), with_engines("kns", {"log_flags 0x43"}), {annex});
    const Lid group = join_groups(trial, routed(trial).fabric).begin()->first;
    trial.replug(annex);
    for (const CableId cable : cables_of(fabric.plan(), "K4")) trial.unplug(cable);
    ASSERT_FALSE(trial.resweep());
    EXPECT_THAT(trial.sm().sweep_log(), testing::Not(testing::HasSubstr("built no multicast tree")));
    const std::vector<ChannelId> tree = tree_sent(trial, fabric, group);
    EXPECT_THAT(tree, testing::Contains(channel_between(fabric, "K8", "column2")));
    EXPECT_THAT(tree, testing::Not(testing::Contains(channel_between(fabric, "column1", "K4"))));
}

// OpenSM drops the switch only after discovery, and with it the memberships of its hosts.
TEST(Multicast, IsErasedFromALeafThatComesBackAfterItAnsweredOnlyInPart) {
    const Fabric fabric = Sketch::tree(2, 3, 2).build();
    const SwitchId leaf = switch_named(fabric, "L2");
    Trial trial(fabric.plan(), watched("weave"));
    GroupMembers groups = join_groups(trial, routed(trial).fabric);
    sweep_once(trial);
    drop_packets(trial.sim(), fabric.switch_node(leaf), UMAD_SM_ATTR_PORT_INFO, 100);
    sweep_once(trial);
    EXPECT_THAT(trial.sm().log(), testing::ContainsRegex("the switch \"L2\"[^\n]* has gone"));
    drop_packets(trial.sim(), fabric.switch_node(leaf), UMAD_SM_ATTR_PORT_INFO, 0);
    sweep_once(trial);
    sweep_until_quiet(trial.sm());

    const auto has_left = [&](Guid port) {
        return fabric.endpoints()[fabric.find_endpoint(port)].at == leaf;
    };
    for (auto& [group, members] : groups) std::erase_if(members, has_left);
    const Tables held = programmed_tables(trial.sim(), fabric);
    expect_members_reached(fabric, held, groups);
    EXPECT_TRUE(is_safe(fabric, held));
}

TEST(Multicast, NamesASwitchThatHasNoRoomForTheGroup) {
    Trial trial(Sketch::tree(2, 3, 1).plan(), watched("weave"));
    join_groups(trial, routed(trial).fabric);
    trial.sm().folder().write("no-multicast", "");
    rerouted(trial);
    EXPECT_THAT(trial.sm().sweep_log(),
                testing::ContainsRegex("\"[LS][0-9]\" [^\n]* has room for 0 multicast groups"));
}

TEST(Multicast, IsSafeBesideUnicastOnATree) {
    expect_safe_multicast(Sketch::tree(2, 3, 1).hosts("S1", 1).plan());
}

TEST(Multicast, IsSafeBesideUnicastOnARing) {
    expect_safe_multicast(Sketch::ring(6, 1).plan());
}

TEST(Multicast, IsSafeBesideUnicastOnAKns) {
    expect_safe_multicast(generate("kns:4,2,1"));
}

TEST(Multicast, IsSafeBesideUnicastOnARandomGraph) {
    expect_safe_multicast(generate("random:12,4,1"));
}

}  // namespace
}  // namespace ibweave

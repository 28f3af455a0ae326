// Changes to a running subnet.
#include <set>

#include "analysis/verify/path.h"
#include "analysis/verify/verify.h"
#include "fabric/names.h"
#include "tests/e2e/tools.h"
#include "tests/support/sketch.h"

namespace ibweave {
namespace {

TEST(Events, AChangeThatTheLastEngineCannotRouteLeavesItsRoutesInUse) {
    const Sketch sketch = kns_with_annex();
    const CableId annex = cables_of(sketch.plan(), "bridge").front();
    Trial trial(sketch.plan(), with_engines("kns"), {annex});
    const RecordedSweep before = routed(trial);

    trial.replug(annex);
    EXPECT_FALSE(trial.resweep());
    EXPECT_EQ(count_of(trial.sm().sweep_log(), "ibweave: kns refuses: "), 1);
    EXPECT_THAT(trial.sm().sweep_log(),
                testing::ContainsRegex("last good tables, which leaves 138 host pairs.*SUBNET UP"));
    EXPECT_TRUE(
        query_path_sl(trial.sim(), lid_named(before.fabric, "K0-h0"), lid_named(before.fabric, "K8-h0")));

    trial.unplug(annex);
    EXPECT_TRUE(is_safe(rerouted(trial)));
    EXPECT_THAT(trial.sm().sweep_log(), testing::Not(testing::HasSubstr("changed tables")));
}

TEST(Events, TheRootFileIsReadAtEachSweep) {
    const Fabric ring = Sketch::ring(5, 1).build();
    const auto guid_of = [&](const char* name) {
        return guid_text(ring.switches()[switch_named(ring, name)].guid);
    };
    const ScratchFolder files;
    Trial trial(ring.plan(),
                with_engines("updown", {"root_guid_file " + (files.path() / "roots.txt").string()}));
    EXPECT_TRUE(is_safe(routed(trial)));
    EXPECT_THAT(trial.sm().log(), testing::ContainsRegex("ibweave: [^\n]*roots.txt"));

    const auto tables_with = [&](const std::string& text) {
        files.write("roots.txt", text);
        RecordedSweep sweep = rerouted(trial);
        EXPECT_TRUE(is_safe(sweep)) << text;
        return std::move(sweep.tables.unicast);
    };
    tables_with("");
    const ForwardingTables first = tables_with(guid_of("R1") + "\n");
    EXPECT_FALSE(first == tables_with(guid_of("R3") + "\n"));
    EXPECT_TRUE(first == tables_with(fmt::format("{0}\r\n{0}\r\n0x0123456789abcdef\r\n", guid_of("R1"))));
    EXPECT_THAT(trial.sm().sweep_log(), testing::ContainsRegex("roots.txt(:|, line )2"));
    EXPECT_THAT(trial.sm().sweep_log(), testing::ContainsRegex("roots.txt(:|, line )3"));
}

TEST(Events, ALeafThatWasAbsentAtTheStartJoins) {
    const FabricPlan plan = Sketch::tree(2, 3, 2).plan();
    Trial trial(plan, with_engines("weave"), cables_of(plan, "L2"));
    EXPECT_EQ(routed(trial).fabric.hosts().size(), 4);
    for (const CableId cable : cables_of(plan, "L2")) trial.replug(cable);
    const RecordedSweep whole = rerouted(trial);
    EXPECT_EQ(whole.fabric.hosts().size(), 6);
    EXPECT_TRUE(is_safe(whole));
}

TEST(Events, PathQueriesWorkAfterTheCacheHasDroppedALeaf) {
    const Fabric fabric = Sketch::tree(2, 3, 2).build();
    Trial trial(fabric.plan(), with_engines("path2sl", {"use_ucast_cache TRUE", "qos TRUE"}));
    const RecordedSweep before = routed(trial);
    const auto lid = [&](const char* name) { return lid_named(before.fabric, name); };
    for (const CableId cable : cables_of(fabric.plan(), "L2")) trial.unplug(cable);
    EXPECT_TRUE(is_safe(rerouted(trial)));
    EXPECT_EQ(query_path_sl(trial.sim(), lid("L0-h1"), lid("L1-h1")),
              before.tables.path_sl(lid("L0-h1"), lid("L1-h1")));
    EXPECT_EQ(query_path_sl(trial.sim(), lid("L0-h1"), lid("L2-h1")), std::nullopt);
    for (const CableId cable : cables_of(fabric.plan(), "L2")) trial.replug(cable);
    EXPECT_TRUE(is_safe(rerouted(trial)));
    EXPECT_TRUE(query_path_sl(trial.sim(), lid("L0-h1"), lid("L2-h1")));
}

TEST(Events, AHostThatRebootsMovesNoOtherRoute) {
    const FabricPlan plan = Sketch::tree(7, 24, 12).cut("L3", "S1").plan();
    Trial trial(plan, with_engines("weave"));
    const RecordedSweep before = routed(trial);
    const Lid rebooting = lid_named(before.fabric, "L5-h4");
    const auto expect_others_unmoved = [&](const RecordedSweep& now) {
        for (const Endpoint& endpoint : now.fabric.endpoints()) {
            if (endpoint.lid == rebooting) continue;
            EXPECT_TRUE(std::ranges::equal(now.tables.unicast.toward(endpoint.lid),
                                           before.tables.unicast.toward(endpoint.lid)))
                << "LID " << raw(endpoint.lid);
        }
        EXPECT_TRUE(is_safe(now));
    };
    EXPECT_TRUE(rerouted(trial).tables.unicast == before.tables.unicast);
    trial.unplug(cables_of(plan, "L5-h4").front());
    expect_others_unmoved(rerouted(trial));
    trial.replug(cables_of(plan, "L5-h4").front());
    expect_others_unmoved(rerouted(trial));
}

TEST(Events, TheDrainFileIsReadAtEachSweep) {
    const Fabric fabric = Sketch::tree(3, 4, 3).build();
    const ChannelId cable = channel_between(fabric, "L1", "S0");
    const ScratchFolder files;
    Trial trial(fabric.plan(), with_engines("weave", {"event_plugin_options --drain-file " +
                                                      files.write("drain", "").string()}));
    const auto load_on_cable = [&](const RecordedSweep& sweep) {
        EXPECT_TRUE(is_safe(sweep));
        const Verdict verdict = verify(sweep.fabric, sweep.tables);
        return verdict.load[cable] + verdict.load[fabric.channels()[cable].reverse];
    };
    const double usual = load_on_cable(routed(trial));
    EXPECT_GT(usual, 0);
    files.write("drain", fmt::format("L1:{}\n", raw(fabric.channels()[cable].port)));
    EXPECT_EQ(load_on_cable(rerouted(trial)), 0);
    files.write("drain", "S0\n");
    EXPECT_EQ(load_on_cable(rerouted(trial)), 0);
    files.write("drain", "");
    EXPECT_EQ(load_on_cable(rerouted(trial)), usual);
}

TEST(Lmc, APortsLidsTakeDifferentSwitchesAndThenDifferentCables) {
    Trial trial(Sketch::tree(2, 2, 2, 2).plan(), with_engines("weave", {"lmc 2"}));
    const RecordedSweep sweep = routed(trial);
    EXPECT_TRUE(is_safe(sweep));
    const Fabric& fabric = sweep.fabric;
    const Endpoint& target = fabric.endpoints()[endpoint_named(fabric, "L1-h0")];
    ASSERT_EQ(target.lid_count, 4);
    std::vector<ChannelId> uplinks;
    uplinks.reserve(target.lid_count);
    for (unsigned offset = 0; offset < target.lid_count; ++offset) {
        uplinks.push_back(
            follow_path(fabric, sweep.tables.unicast, endpoint_named(fabric, "L0-h0"), target.lid_at(offset))
                .channels.front());
    }
    EXPECT_EQ(std::set(uplinks.begin(), uplinks.end()).size(), 4);
    EXPECT_NE(fabric.channels()[uplinks[0]].to, fabric.channels()[uplinks[1]].to);
}

}  // namespace
}  // namespace ibweave

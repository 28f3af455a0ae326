// A new opensm on switches that carry traffic.
#include <csignal>

#include "analysis/verify/verify.h"
#include "formats/contents.h"
#include "generators/generate.h"
#include "tests/e2e/switches.h"
#include "tests/e2e/tap.h"
#include "tests/e2e/tools.h"

namespace ibweave {
namespace {

// The next opensm starts with the routing state that this one has stored.
OpensmSettings with_state_of(const Opensm& last, OpensmSettings settings) {
    settings.environment["KEPT_STATE"] = last.folder().path() / kStateName;
    return settings;
}

void expect_only_held_blocks(const Tap& tap, const RecordedSweep& held) {
    for (const SentSet& set : tap.sets_of(UMAD_SM_ATTR_LINEAR_FT)) {
        for (unsigned i = 0; i < kLidsPerBlock; ++i) {
            const auto lid = static_cast<Lid>(set.modifier * kLidsPerBlock + i);
            if (lid == kNoLid || lid > held.fabric.top_lid()) continue;
            ASSERT_EQ(set.data[i], raw(held.tables.unicast.port(set.to, lid))) << "LID " << raw(lid);
        }
    }
}

void expect_only_held_maps(const Tap& tap, const RecordedSweep& held) {
    for (const SentSet& set : tap.sets_of(UMAD_SM_ATTR_SLVL_TABLE)) {
        const auto in = static_cast<Port>(set.modifier >> 8), out = static_cast<Port>(set.modifier & 0xFF);
        const Sl2VlMap map = held.tables.sl2vl.turn(in, held.fabric.channel_id(set.to, out));
        for (unsigned sl = 0; sl < kSlCount; ++sl)
            ASSERT_EQ(set.data[sl / 2] >> (sl % 2 == 0 ? 4 : 0) & 15, raw(map.vl(static_cast<Sl>(sl))));
    }
}

// What opensm sends counts whether it arrives or not, so that no lucky loss hides a bad write.
void expect_restarts_to_overwrite_nothing(unsigned lost_attribute, const char* qos) {
    const Fabric fabric = Sketch::tree(2, 10, 6).build();
    const Node& lossy = fabric.switch_node(switch_named(fabric, "L3"));
    const std::vector<std::string> options{qos, "event_plugin_options --status-file status.json"};
    Trial trial(fabric.plan(), watched("weave", options));
    const RecordedSweep first = routed(trial);
    trial.sm().terminate();
    for (const unsigned percent : {100, 90}) {
        SCOPED_TRACE(percent);
        const Tap tap(first.fabric);
        drop_packets(trial.sim(), lossy, lost_attribute, percent);
        Opensm sm(trial.sim(), tap.on(with_state_of(trial.sm(), watched("weave", options))));
        await_log(sm, "sweep ended\n", 1);
        EXPECT_TRUE(query_path_sl(trial.sim(), lid_named(fabric, "L3-h0"), lid_named(fabric, "L9-h5")));
        drop_packets(trial.sim(), lossy, lost_attribute, 0);
        sweep_once(sm);
        await_status(sm, "in_force", true);
        sm.terminate();
        EXPECT_THAT(tap.sets_of(lost_attribute), testing::Not(testing::IsEmpty()));
        expect_only_held_blocks(tap, first);
        expect_only_held_maps(tap, first);
        EXPECT_TRUE(programmed_tables(trial.sim(), first.fabric).unicast == first.tables.unicast);
    }
}

TEST(Restart, OverwritesNoBlockThatItCouldNotRead) {
    expect_restarts_to_overwrite_nothing(UMAD_SM_ATTR_LINEAR_FT, "qos FALSE");
}

TEST(Restart, OverwritesNoSl2VlMapThatItCouldNotRead) {
    expect_restarts_to_overwrite_nothing(UMAD_SM_ATTR_SLVL_TABLE, "qos TRUE");
}

TEST(Restart, ErasesTheLastMastersMulticastTreesBeforeItsFirstStage) {
    const Fabric fabric = Sketch::tree(2, 3, 2).build();
    Trial trial(fabric.plan(), watched("weave"));
    const RecordedSweep first = routed(trial);
    const GroupMembers groups = join_groups(trial, fabric);
    rerouted(trial);
    trial.sm().terminate();
    expect_members_reached(fabric, programmed_tables(trial.sim(), fabric), groups);

    const Tap tap(fabric);
    // OpenSM itself first sends each switch the one block that it has.
    tap.hold(UMAD_SM_ATTR_LINEAR_FT, fabric.switches().size());
    const ScratchFolder files;
    const Opensm sm(trial.sim(), tap.on(watched("weave", {"event_plugin_options --drain-file " +
                                                          files.write("drain", "S0\n").string()})));
    tap.await_holding();
    const Tables held = programmed_tables(trial.sim(), fabric);
    EXPECT_TRUE(held.unicast == first.tables.unicast);
    EXPECT_THAT(held.multicast, testing::IsEmpty());
}

TEST(Restart, FinishesAChangeInWhichOpensmWasKilledAndDarkensNoPair) {
    const Fabric fabric(generate("kns:5,2,2"));
    const Tap tap(fabric);
    const ScratchFolder files;
    files.write("drain", drain_lines(fabric, {0}));
    const OpensmSettings settings = watched(
        "weave",
        {"event_plugin_options --status-file status.json --drain-file " + (files.path() / "drain").string()});
    Trial trial(fabric.plan(), tap.on(settings));
    const RecordedSweep first = routed(trial);
    const std::string first_state = trial.sm().folder().read(kStateName);

    files.write("drain", "");
    tap.hold(UMAD_SM_ATTR_LINEAR_FT, fabric.switches().size() / 2);
    trial.sm().process().signal(SIGHUP);
    tap.await_holding();
    trial.sm().process().signal(SIGKILL);
    trial.sm().process().finish();
    const Tables halfway = programmed_tables(trial.sim(), fabric);
    EXPECT_FALSE(halfway.unicast == first.tables.unicast);
    EXPECT_TRUE(is_safe(fabric, halfway));
    EXPECT_TRUE(trial.sm().folder().read(kStateName) != first_state);

    Opensm sm(trial.sim(), with_state_of(trial.sm(), settings));
    Switches switches(sm, fabric, halfway.unicast);
    await_log(sm, "sweep ended\n", 1);
    sweep_until_quiet(sm);
    EXPECT_TRUE(switches.were_safe(switches.stages(), {})) << sm.log();
    Trial cold(fabric.plan(), with_engines("weave"));
    EXPECT_EQ(verify(fabric, {switches.held()}).peak_load, verify(fabric, routed(cold).tables).peak_load)
        << sm.log();
    shown_status(sm.folder(), 0, {"--strict"});
}

}  // namespace
}  // namespace ibweave

// Healing in opensm. The watcher holds discovery back, so what the switches hold then is healing's work.
#include <thread>

#include "analysis/verify/verify.h"
#include "formats/topology/ibnetdiscover.h"
#include "generators/generate.h"
#include "tests/e2e/tap.h"
#include "tests/e2e/tools.h"

namespace ibweave {
namespace {

using testing::HasSubstr;
using testing::Not;

OpensmSettings on_traps(std::vector<std::string> options = {}) {
    OpensmSettings settings = watched("weave", std::move(options));
    settings.sweeps_on_traps = true;
    return settings;
}

// Ends with discovery held. Removing the file that it returns lets the sweep go on.
std::filesystem::path heal(Trial& trial, const std::function<void()>& fail) {
    std::filesystem::path hold = trial.sm().folder().write("hang-before-discovery", "");
    trial.sm().expect_sweep();
    fail();
    trial.sm().wait_for_log("discovery is held");
    return hold;
}

TEST(Healing, RepairsRoutesAndPathsBeforeDiscoveryAndTellsHowLongItTook) {
    const Fabric whole = Sketch::tree(3, 6, 3).build();
    Trial trial(whole.plan(),
                on_traps({"event_plugin_options --status-file status.json --metrics-file m.prom"}));
    const Fabric first = routed(trial).fabric;
    const CableId cable = cable_between(first, "L4", "S1");
    const std::filesystem::path hold = heal(trial, [&] { trial.unplug(cable); });

    const Fabric left(without(first.plan(), {}, {cable}));
    EXPECT_TRUE(is_safe(left, programmed_tables(trial.sim(), left)));
    for (const char* host : {"L4-h0", "L4-h1", "L4-h2"}) {
        EXPECT_TRUE(query_path_sl(trial.sim(), left.endpoints()[endpoint_named(left, "L2-h0")].lid,
                                  left.endpoints()[endpoint_named(left, host)].lid));
    }
    remove(hold);
    EXPECT_EQ(trial.sm().wait(), Sweep::Up);
    await_status(trial.sm(), "phase", "settled");
    EXPECT_EQ(status_in(trial.sm().folder())["last_healing"]["pairs"], 15 + 15);
    EXPECT_THAT(shown_status(trial.sm().folder(), 0), testing::ContainsRegex("Last healing .*1 cable lost"));
    EXPECT_THAT(trial.sm().folder().read("m.prom"), HasSubstr("\nibweave_last_healing_cables 1\n"));
}

TEST(Healing, RepairsMulticastRoundADeadSwitchAndAsksItNothing) {
    const Fabric whole(generate("kns:3,2,1"));
    Trial trial(whole.plan(), on_traps());
    const Fabric first = routed(trial).fabric;
    const GroupMembers groups = join_groups(trial, first);
    rerouted(trial);
    const NodeId crossbar = first.switches()[switch_named(first, "dim1-line0-stage1-0")].node;
    const std::filesystem::path hold =
        heal(trial, [&] { trial.sim().console("Unlink \"" + node_id(first.plan().nodes[crossbar]) + '"'); });
    EXPECT_THAT(trial.sm().sweep_log(), Not(HasSubstr("completed in error")));

    const Fabric left(without(first.plan(), {crossbar}, {}));
    const Tables held = programmed_tables(trial.sim(), left);
    EXPECT_TRUE(is_safe(left, held));
    expect_members_reached(left, held, groups);
    remove(hold);
    EXPECT_EQ(trial.sm().wait(), Sweep::Up);
}

TEST(Healing, StopsAtASilentProbe) {
    const Fabric whole = Sketch::tree(3, 6, 3).build();
    Trial trial(whole.plan(), on_traps());
    const Fabric first = routed(trial).fabric;
    const Node& leaf = first.switch_node(switch_named(first, "L4"));
    drop_packets(trial.sim(), leaf, UMAD_SM_ATTR_PORT_INFO, 100);
    const CableId cable = cable_between(first, "L4", "S1");
    const std::filesystem::path hold = heal(trial, [&] { trial.unplug(cable); });
    EXPECT_THAT(trial.sm().sweep_log(),
                testing::ContainsRegex("takes over: \"L4\".* did not answer a probe"));

    drop_packets(trial.sim(), leaf, UMAD_SM_ATTR_PORT_INFO, 0);
    remove(hold);
    EXPECT_EQ(trial.sm().wait(), Sweep::Up);
    EXPECT_TRUE(is_safe(rerouted(trial)));
}

TEST(Healing, WithdrawsItsBlocksWhenTheRepliesStop) {
    const Fabric whole = Sketch::tree(3, 6, 3).build();
    const Tap tap(whole);
    Trial trial(whole.plan(), tap.on(on_traps({"transaction_timeout 400"})));
    routed(trial);
    tap.forget_sets();
    tap.hold(UMAD_SM_ATTR_LINEAR_FT);
    const std::filesystem::path hold = heal(trial, [&] {
        trial.sim().console("Unlink \"" + node_id(whole.switch_node(switch_named(whole, "S1"))) + '"');
        tap.await_holding();
        std::this_thread::sleep_for(std::chrono::seconds(1));
        tap.release();
    });
    EXPECT_THAT(trial.sm().sweep_log(), HasSubstr("did not answer a block"));
    EXPECT_EQ(tap.sets_of(UMAD_SM_ATTR_LINEAR_FT).size(), 1);

    remove(hold);
    EXPECT_EQ(trial.sm().wait(), Sweep::Up);
    EXPECT_TRUE(is_safe(rerouted(trial)));
}

}  // namespace
}  // namespace ibweave

// Tables that change under a running opensm, judged by the blocks that switches acknowledge.
#include "analysis/verify/verify.h"
#include "fabric/names.h"
#include "formats/topology/ibnetdiscover.h"
#include "generators/generate.h"
#include "tests/e2e/switches.h"
#include "tests/e2e/tap.h"
#include "tests/e2e/tools.h"
#include "tests/support/environment.h"
#include "tests/support/sketch.h"

namespace ibweave {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(Updates, AFaultAndItsRepairAreStagedAndLoseNothing) {
    const FabricPlan plan = generate("xgft:3,3,3:1,3,3");
    Trial trial(plan, watched("weave"));
    const RecordedSweep first = routed(trial);
    Switches switches(trial.sm(), first);
    const CableId cable = switch_cables(first.fabric).front();

    trial.unplug(cable);
    EXPECT_TRUE(is_safe(rerouted(trial)));
    EXPECT_TRUE(switches.were_safe(switches.stages(), {cable}));
    EXPECT_THAT(trial.sm().sweep_log(), testing::ContainsRegex("changed tables in [0-9] stages?, .* 0 dark"));

    trial.replug(cable);
    EXPECT_TRUE(rerouted(trial).tables.unicast == first.tables.unicast);
    EXPECT_TRUE(switches.were_safe(switches.stages(), {}));
    // OpenSM says so once it has made the link Active.
    const std::string log = trial.sm().sweep_log();
    EXPECT_THAT(log.substr(log.find("SUBNET UP")), HasSubstr("changed tables in"));
}

TEST(Updates, WithoutStagingAllEntriesGoAtOnce) {
    const FabricPlan plan = generate("kns:4,2,1");
    for (const bool staged : {true, false}) {
        Trial trial(plan, watched("weave", {staged ? "qos FALSE" : "event_plugin_options --no-staging"}));
        const RecordedSweep first = routed(trial);
        Switches switches(trial.sm(), first);
        const CableId cable = switch_cables(first.fabric).front();
        trial.unplug(cable);
        EXPECT_TRUE(is_safe(rerouted(trial)));
        const UpdatePlan sent = switches.stages();
        EXPECT_EQ(sent.stages.size() > 1, staged);
        EXPECT_EQ(static_cast<bool>(switches.were_safe(sent, {cable})), staged);
    }
}

TEST(Updates, TheSecondVlComesBeforeTheRoutesThatNeedItAndGoesAfterThem) {
    Trial trial(generate("kns:5,2,2"), watched("weave", {"qos TRUE"}));
    const RecordedSweep first = routed(trial);
    Switches switches(trial.sm(), first);
    const std::vector<CableId> cables = switch_cables(first.fabric);
    const std::vector<CableId> out{cables[1], cables[13], cables[27], cables[40]};
    for (const CableId cable : out) trial.unplug(cable);
    EXPECT_TRUE(is_safe(rerouted(trial)));
    switches.stages();
    EXPECT_THAT(switches.had_layers, testing::AllOf(Not(testing::IsEmpty()), testing::Each(true)));

    for (const CableId cable : out) trial.replug(cable);
    const RecordedSweep repaired = rerouted(trial);
    switches.stages();
    EXPECT_TRUE(switches.had_layers.at(0));
    EXPECT_TRUE(repaired.tables.unicast == first.tables.unicast);
    const ChannelId link =
        first.fabric.channels()[channel_between(first.fabric, "router-0-0", "dim0-line0-stage1-0")].reverse;
    for (const Channel& in : first.fabric.ports(first.fabric.channels()[link].from))
        EXPECT_EQ(repaired.tables.sl2vl.turn(in.port, link), first.tables.sl2vl.turn(in.port, link))
            << raw(in.port);
}

TEST(Updates, VlsThatLinksGetAfterRoutingBringAnotherSweep) {
    Trial trial(generate("torus:5,5:1"), watched("weave", {"qos TRUE", "max_op_vls 1"}));
    routed(trial);
    const ScratchFolder& folder = trial.sm().folder();
    folder.write("opensm.conf", folder.read("opensm.conf") + "max_op_vls 2\n");
    trial.sm().process().signal(SIGHUP);
    await_log(trial.sm(), "sweep ended\n", 3);
    EXPECT_THAT(trial.sm().log(), testing::ContainsRegex("; 1 VL; .*; 1 VL; .*; 2 VLs; "));
    EXPECT_TRUE(is_safe(rerouted(trial)));
}

TEST(Updates, ASwitchThatDoesNotAnswerStopsTheChangeUntilItDoes) {
    const Fabric fabric = Sketch::tree(3, 4, 3).build();
    Trial trial(fabric.plan(), watched("weave", {"transaction_timeout 50"}));
    Switches switches(trial.sm(), routed(trial));
    const CableId cable = fabric.channels()[channel_between(fabric, "L1", "S0")].cable;
    drop_lft_packets(trial, fabric.switch_node(switch_named(fabric, "L1")), 100);
    trial.unplug(cable);
    sweep_once(trial);
    EXPECT_THAT(trial.sm().log(),
                testing::ContainsRegex("stops at a safe stage: \"L1\" .* did not acknowledge"));

    drop_lft_packets(trial, fabric.switch_node(switch_named(fabric, "L1")), 0);
    await_log(trial.sm(), "changed tables in", 1);
    EXPECT_TRUE(switches.were_safe(switches.stages(Stage::Kind::Blank), {cable}));
    EXPECT_TRUE(is_safe(Fabric(without(fabric.plan(), {}, {cable})), {switches.held()}));
}

// IBWEAVE_SOAK_EVENTS makes it longer.
TEST(Updates, EveryStageIsSafeWhileRepliesGetLost) {
    const Fabric fabric(generate("random:12,4,1"));
    Trial trial(fabric.plan(),
                watched("weave", {"transaction_timeout 50", "transaction_retries 1",
                                  "event_plugin_options --flap-count 0 --status-file status.json"}));
    Switches switches(trial.sm(), routed(trial));
    const std::vector<CableId> cables = switch_cables(fabric);
    std::mt19937 random(from_environment("IBWEAVE_SOAK_SEED", 1));
    std::vector<CableId> out;
    for (unsigned event = 0; event < from_environment("IBWEAVE_SOAK_EVENTS", 10); ++event) {
        const Node& lossy = fabric.switch_node(SwitchId(random() % fabric.switches().size()));
        drop_lft_packets(trial, lossy, 50);
        const CableId cable = out.size() == 2 ? out[random() % 2] : cables[random() % cables.size()];
        if (std::erase(out, cable) > 0) {
            trial.replug(cable);
        } else {
            trial.unplug(out.emplace_back(cable));
        }
        sweep_once(trial);
        drop_lft_packets(trial, lossy, 0);
        // The first may have begun with the losses still on.
        for (int sweep = 0; sweep < 3; ++sweep) sweep_once(trial);
        ASSERT_TRUE(switches.were_safe(switches.stages(Stage::Kind::Blank), out)) << event;
        ASSERT_TRUE(is_safe(Fabric(without(fabric.plan(), {}, out)), {switches.held()})) << event;
    }
    EXPECT_THAT(trial.sm().log(), HasSubstr("LinearForwardingTable"));
}

TEST(Updates, ARestartChangesNoEntryAndGoesOnFromAStageThatWasCutShort) {
    for (const char* qos : {"qos FALSE", "qos TRUE"}) {
        const Fabric fabric(generate("torus:4,5:1"));
        Trial trial(fabric.plan(), watched("weave", {qos}));
        routed(trial);
        trial.unplug(switch_cables(fabric)[3]);
        trial.sm().folder().write("end-in-a-stage", "");
        trial.sm().process().signal(SIGHUP);
        EXPECT_EQ(trial.sm().process().finish().status, 0);

        std::string lfts;
        for (const bool is_settled : {false, true}) {
            Opensm sm(trial.sim(), watched("weave", {qos}));
            await_log(sm, "sweep ended\n", 1);
            EXPECT_THAT(sm.log(), Not(HasSubstr("have a loop")));
            EXPECT_THAT(sm.log(), HasSubstr("previous routes kept"));
            // Balance follows the repair.
            if (!is_settled) sweep_until_quiet(sm);
            const std::string before = std::exchange(lfts, programmed_lfts(trial.sim(), fabric));
            if (is_settled) {
                EXPECT_EQ(before, lfts) << qos;
                EXPECT_THAT(sm.log(), Not(HasSubstr("changed tables")));
            }
            sm.terminate();
        }
    }
}

// Another list of I/O nodes shows in the stored state alone.
TEST(Updates, ARestartGoesOnFromTheStoredState) {
    const Fabric fabric(generate("random:12,4,2"));
    Trial trial(fabric.plan(), watched("weave"));
    routed(trial);
    trial.unplug(switch_cables(fabric)[3]);
    rerouted(trial);
    trial.sm().terminate();
    const auto io = trial.sm().folder().write("io", guid_text(fabric.endpoints()[fabric.hosts()[5]].guid));
    for (const bool has_new_roles : {false, true}) {
        OpensmSettings settings = watched("weave", {has_new_roles ? "io_guid_file " + io.string() : ""});
        settings.environment["KEPT_STATE"] = trial.sm().folder().path() / "ibweave-basis.json";
        Opensm sm(trial.sim(), settings);
        await_log(sm, "sweep ended\n", 1);
        EXPECT_EQ(count_of(sm.log(), "previous routes kept") == 0, has_new_roles);
        EXPECT_EQ(count_of(sm.log(), "changed tables") > 0, has_new_roles);
        sm.terminate();
    }
}

// The rate of a path tells which spine it is taken to cross.
TEST(Updates, PathRecordsFollowTheStageInForce) {
    const Fabric fabric =
        Sketch::tree(1, 2, 1).cable("L0", "slow", {.width = 1}).cable("L1", "slow", {.width = 1}).build();
    const Tap tap(fabric);
    Trial trial(fabric.plan(), tap.on(watched("weave", {"event_plugin_options --drain-file drain"})));
    const Fabric found = routed(trial).fabric;
    const ScratchFolder& folder = trial.sm().folder();
    const auto path_rate = [&](const char* from, const char* to) {
        const std::string record =
            trial.sim()
                .run({"saquery", "--src-to-dst",
                      fmt::format("{}:{}", raw(lid_named(found, from)), raw(lid_named(found, to)))})
                .output;
        const std::size_t field = record.find("\trate.");
        return field == std::string::npos ? "no path"
                                          : record.substr(field, record.find('\n', field) - field);
    };
    const std::string fast = path_rate("L1-h0", "L0-h0");

    drop_lft_packets(trial, fabric.switch_node(switch_named(fabric, "L1")), 100);
    folder.write("drain", "S0\n");
    tap.hold(UMAD_SM_ATTR_LINEAR_FT);
    trial.sm().process().signal(SIGHUP);
    tap.await_holding();
    const std::string slow = path_rate("L1-h0", "L0-h0");
    EXPECT_THAT(slow, testing::AllOf(HasSubstr("rate"), testing::Ne(fast)));
    tap.release();

    // From the next sweep on, a block that was not acknowledged counts with its old value.
    await_log(trial.sm(), "routes go round it", 1);
    EXPECT_EQ(path_rate("L1-h0", "L0-h0"), fast);
    EXPECT_EQ(path_rate("L0-h0", "L1-h0"), slow);

    // Also while OpenSM sends its own part, in which it sets the packets' lifetime.
    tap.hold(UMAD_SM_ATTR_SWITCH_INFO);
    folder.write("opensm.conf", folder.read("opensm.conf") + "packet_life_time 0x11\n");
    trial.sm().process().signal(SIGHUP);
    tap.await_holding();
    EXPECT_EQ(path_rate("L1-h0", "L0-h0"), fast);
    drop_lft_packets(trial, fabric.switch_node(switch_named(fabric, "L1")), 0);
    tap.release();
    EXPECT_TRUE(wait_until([&] { return path_rate("L1-h0", "L0-h0") == slow; }, Seconds(30)));
}

TEST(Updates, ATakeoverStartsFromTheOtherMastersTablesAndEndsTheirLoop) {
    const Fabric ring = Sketch::ring(5, 1).build();
    const Ibsim sim(ibsim_text(ring.plan()));
    Opensm other(sim, {.options = {"sm_priority 9"}, .host = node_id(ring.endpoint_node(ring.hosts()[2]))});
    other.wait();
    OpensmSettings settings =
        watched("weave", {"sminfo_polling_timeout 300", "polling_retry_number 2", "transaction_timeout 200"});
    settings.host = node_id(ring.endpoint_node(ring.hosts()[0]));
    Opensm ours(sim, settings);
    ours.wait_for_log("Entering STANDBY state");
    // ibsim never times out a poll that it has handed to a process which then ends, and any opensm waits for
    // that reply for ever. So the standby is halted, and a later query shows that its polls are answered.
    ours.process().signal(SIGSTOP);
    ASSERT_THAT(sim.run({"sminfo"}).output, HasSubstr("SMINFO_MASTER"));
    other.terminate();
    ours.process().signal(SIGCONT);

    await_log(ours, "sweep ended\n", 1);
    EXPECT_THAT(ours.log(),
                testing::ContainsRegex("the tables in force have a loop.*changed tables in .* 2 dark"));
}

TEST(Updates, AMasterThatComesBackFromStandbyForgetsWhatItKnew) {
    Trial trial(Sketch::ring(5, 1).plan(), watched("weave"));
    routed(trial);
    trial.sm().folder().write("be-another-master", "");
    rerouted(trial);
    EXPECT_TRUE(is_safe(rerouted(trial)));
    EXPECT_THAT(trial.sm().sweep_log(),
                testing::ContainsRegex("previous routes kept.*have a loop.*changed tables in"));
}

TEST(Updates, ACableThatKeepsGoingDownIsSuppressedAndThenLetBack) {
    const Fabric fabric = Sketch::tree(3, 4, 3).build();
    const ChannelId link = channel_between(fabric, "L1", "S0");
    Trial trial(fabric.plan(), watched("weave", {"event_plugin_options --flap-quiet 4"}));
    routed(trial);
    for (int down = 1; down <= 3; ++down) {
        trial.unplug(fabric.channels()[link].cable);
        if (down < 3) rerouted(trial);
        trial.replug(fabric.channels()[link].cable);
        const RecordedSweep sweep = rerouted(trial);
        EXPECT_EQ(verify(sweep.fabric, sweep.tables).load[link] > 0, down < 3);
    }
    EXPECT_THAT(trial.sm().sweep_log(),
                testing::ContainsRegex("\"L1\".* is suppressed, since it went down 3 times"));
    await_log(trial.sm(), "sweep ended\n", 7);
    const RecordedSweep sweep = rerouted(trial);
    EXPECT_THAT(trial.sm().sweep_log(), Not(HasSubstr("changed tables")));
    EXPECT_GT(verify(sweep.fabric, sweep.tables).load[link], 0);
}

}  // namespace
}  // namespace ibweave

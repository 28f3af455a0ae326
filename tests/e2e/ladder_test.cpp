// From another engine to weave and back, as docs/tasks/switch-over.md has it.
#include <csignal>

#include "analysis/verify/verify.h"
#include "formats/topology/ibnetdiscover.h"
#include "generators/generate.h"
#include "tests/e2e/commands.h"
#include "tests/e2e/switches.h"
#include "tests/e2e/tap.h"

namespace ibweave {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

class Ladder : public testing::Test {
protected:
    // One subnet manager, with the switches' acknowledgements to it.
    struct Running {
        Running(const Ibsim& sim, const OpensmSettings& settings) : sm(sim, settings) {}

        Opensm sm;
        std::optional<Switches> switches;
    };

    std::unique_ptr<Running> start(const std::string& engine, const std::string& options,
                                   const std::string& host, unsigned priority) {
        OpensmSettings settings =
            watched(engine, {"event_plugin_options --status-file status.json " + options,
                             fmt::format("sm_priority {}", priority), "sminfo_polling_timeout 200",
                             "polling_retry_number 2", "transaction_timeout 300"});
        settings.host = host;
        return std::make_unique<Running>(trial.sim(), settings);
    }

    nlohmann::json await_master(Running& running, const std::string& mode,
                                const std::string& phase = "settled") {
        await_log(running.sm, "sweep ended\n", 1);
        running.switches.emplace(running.sm, fabric, held);
        status_with(trial.sim(), running.sm, "/phase", phase);
        const nlohmann::json status = status_with(trial.sim(), running.sm, "/mode", mode);
        EXPECT_THAT(status["findings"], IsEmpty()) << status;
        return status;
    }

    // Returns the host pairs that have moved since the last step.
    double expect_safe_step(Running& running) {
        Switches& switches = running.switches.value();
        const UpdatePlan stages = switches.stages();
        EXPECT_TRUE(switches.were_safe(stages, {}));
        EXPECT_TRUE(switches.darkened_no_pair(stages, {}));
        const Tables before{std::exchange(held, switches.held())},
            now = programmed_tables(trial.sim(), fabric);
        EXPECT_TRUE(now.unicast == held) << "some blocks went out unstaged";
        return check_unstaged({fabric, before, now}).moved_pairs;
    }

    double load_at(const std::string& spine) const {
        const std::vector<double> load = verify(fabric, {held}).load;
        double sum = 0;
        for (const Channel& port : fabric.ports(switch_named(fabric, spine)))
            sum += load[fabric.channel_id(port.from, port.port)];
        return sum;
    }

    Outcome run(const Running& running, std::vector<std::string> arguments, const std::string& host = "") {
        return operate(trial.sim(), running.sm, std::move(arguments), host);
    }

    // Slimmed, so that ftree's routes are not weave's.
    Trial trial{Sketch::tree(3, 6, 5).plan(), with_engines("ftree")};
    const RecordedSweep under_ftree = routed(trial);
    const Fabric& fabric = under_ftree.fabric;
    ForwardingTables held = under_ftree.tables.unicast;
};

TEST_F(Ladder, IsClimbedFromFtreeAndBackWithNoLoopAndNoDarkPair) {
    const nlohmann::json observed = status_with(trial.sim(), trial.sm(), "/alternative/engine", "weave");
    EXPECT_EQ(std::tuple(observed["mode"], observed["engine"], observed["safe"]),
              std::tuple("observing", "ftree", true));
    EXPECT_GT(observed["alternative"]["moved_share"], 0);
    EXPECT_THAT(operate(trial.sim(), trial.sm(), {"drain", "S1"}),
                Ends(1, "another engine chooses the routes"));
    trial.sm().terminate();

    auto master = start("ftree", "--guard", "L0-h0", 9);
    await_master(*master, "guarding");
    EXPECT_EQ(expect_safe_step(*master), 0);
    master->sm.terminate();

    master = start("weave", "--keep-routes", "L0-h0", 9);
    await_master(*master, "keeping");
    EXPECT_EQ(expect_safe_step(*master), 0);
    const auto standby = start("weave", "", "L4-h1", 1);
    status_with(trial.sim(), standby->sm, "/other_managers/0/name", "L0-h0");
    EXPECT_THAT(run(*standby, {"status"}), Ends(0, "not the master.*Master +\"L0-h0\""));
    EXPECT_THAT(run(*standby, {"rebalance"}), Ends(1, "not the master"));
    sweep_once(master->sm);
    EXPECT_THAT(run(*master, {"status"}), Ends(0, "Other managers +\"L4-h1\"[^\n]*standby, priority 1"));

    EXPECT_THAT(run(*master, {"rebalance", "--dry-run"}), Ends(0, "0 dark.*Nothing was changed"));
    EXPECT_EQ(expect_safe_step(*master), 0);
    EXPECT_THAT(run(*master, {"rebalance"}), Ends(0, "Done"));
    EXPECT_GT(expect_safe_step(*master), 0);
    EXPECT_EQ(verify(fabric, {held}).peak_load, observed["alternative"]["peak_load"]);

    EXPECT_THAT(run(*master, {"drain", "S1", "--reason", "a fan"}), Ends(0, "\"S1\" [^\n]* is safe to pull"));
    expect_safe_step(*master);
    EXPECT_EQ(load_at("S1"), 0);

    // ibsim never times out a poll that the master has taken with it.
    standby->sm.process().signal(SIGSTOP);
    ASSERT_THAT(trial.sim().run({"sminfo"}, "L2-h0").output, HasSubstr("SMINFO_MASTER"));
    master->sm.process().signal(SIGKILL);
    master->sm.process().finish();
    standby->sm.process().signal(SIGCONT);
    EXPECT_THAT(run(*master, {"status"}), Ends(1, "has ended"));
    EXPECT_THAT(shown_status(master->sm.folder(), 1), testing::ContainsRegex("has ended.*DO NOT PULL"));
    EXPECT_THAT(run(*master, {"history"}), Ends(0, "rebalance"));
    EXPECT_EQ(await_master(*standby, "routing")["drained"][0]["safe_to_pull"], true);
    expect_safe_step(*standby);
    EXPECT_EQ(load_at("S1"), 0);

    EXPECT_THAT(run(*standby, {"undrain", "S1", "--watch", "1"}, "L4-h1"), Ends(0, "Checked 6 cables.*Done"));
    expect_safe_step(*standby);
    EXPECT_GT(load_at("S1"), 0);
    standby->sm.terminate();

    master = start("ftree", "--guard", "L0-h0", 9);
    await_master(*master, "guarding");
    EXPECT_GT(expect_safe_step(*master), 0);
    EXPECT_EQ(check_unstaged({fabric, {held}, under_ftree.tables}).moved_pairs, 0);
}

TEST_F(Ladder, AManagerThatWasNeverToldKeepsOffADrainedCableThatIsUnpluggedWhenItStarts) {
    trial.sm().terminate();
    const auto first = start("weave", "", "L0-h0", 1);
    await_master(*first, "routing");
    const Port port = fabric.channels()[channel_between(fabric, "L1", "S1")].port;
    EXPECT_THAT(run(*first, {"drain", fmt::format("L1:{}", raw(port))}), Ends(0, "safe to pull"));
    trial.unplug(cable_between(fabric, "L1", "S1"));
    first->sm.terminate();
    const auto second = start("weave", "", "L4-h1", 1);
    EXPECT_EQ(await_master(*second, "routing")["drained"][0]["is_down"], true);
    trial.replug(cable_between(fabric, "L1", "S1"));
    sweep_once(second->sm);
    const nlohmann::json status = status_with(trial.sim(), second->sm, "/drained/0/is_down", false);
    EXPECT_EQ(status["drained"].size(), 1);
    EXPECT_EQ(status["drained"][0]["safe_to_pull"], true);
}

TEST_F(Ladder, AfterAHandoverOnlyOneManagerClaimsToBeTheMaster) {
    trial.sm().terminate();
    const auto low = start("weave", "", "L0-h0", 1);
    await_master(*low, "routing");
    const auto high = start("weave", "", "L4-h1", 9);
    status_with(trial.sim(), high->sm, "/other_managers/0/name", "L0-h0");
    low->sm.process().signal(SIGHUP);
    await_log(low->sm, "Entering STANDBY state", 1);
    EXPECT_THAT(run(*low, {"status"}), Ends(0, "not the master.*Master +\"L4-h1\""));
    status_with(trial.sim(), high->sm, "/master", true);
    await_status(low->sm, "master", false);
}

// What opensm sends from its start until a cable has failed and come back.
std::vector<std::tuple<unsigned, SwitchId, std::uint32_t>> sets_of_minhop(const Fabric& fabric,
                                                                          bool with_plugin) {
    const Tap tap(fabric);
    OpensmSettings settings = watched("minhop", {"qos TRUE"});
    if (!with_plugin) settings.plugins.erase(settings.plugins.begin());
    Trial trial(fabric.plan(), tap.on(settings));
    await_log(trial.sm(), "sweep ended\n", 1);
    trial.unplug(cable_between(fabric, "L1", "S1"));
    sweep_once(trial);
    trial.replug(cable_between(fabric, "L1", "S1"));
    sweep_once(trial);
    if (with_plugin) status_with(trial.sim(), trial.sm(), "/alternative/engine", "weave");
    std::vector<std::tuple<unsigned, SwitchId, std::uint32_t>> sets;
    for (unsigned attribute = UMAD_SM_ATTR_SWITCH_INFO; attribute <= UMAD_SM_ATTR_MCAST_FT; ++attribute) {
        for (const SentSet& set : tap.sets_of(attribute)) sets.emplace_back(attribute, set.to, set.modifier);
    }
    std::ranges::sort(sets);
    return sets;
}

TEST(Observing, SendsNoSet) {
    const Fabric fabric = Sketch::tree(2, 3, 2).build();
    const auto plain = sets_of_minhop(fabric, false);
    EXPECT_THAT(plain, testing::Not(IsEmpty()));
    EXPECT_EQ(sets_of_minhop(fabric, true), plain);
}

TEST(Observing, RecordsEachChangeInAHistoryThatOutlastsARestart) {
    const Fabric fabric = Sketch::tree(3, 4, 3).build();
    OpensmSettings settings =
        watched("minhop", {"event_plugin_options --status-file status.json --metrics-file m.prom"});
    Trial trial(fabric.plan(), settings);
    routed(trial);
    trial.unplug(cable_between(fabric, "L1", "S1"));
    rerouted(trial);
    status_with(trial.sim(), trial.sm(), "/alternative/engine", "weave");
    EXPECT_THAT(operate(trial.sim(), trial.sm(), {"status", "--strict"}),
                Ends(1, "1 cable missing.*SAFE: .*minhop.*observing.*Alternative"));
    const char* record =
        "minhop, observing: lost the cable from \"L1\".*LOOP.*had a route again after.*weave would have "
        "changed .* 0.00% moved";
    EXPECT_THAT(operate(trial.sim(), trial.sm(), {"history"}), Ends(0, record));
    ASSERT_TRUE(wait_until(
        [&] {
            return count_of(trial.sm().folder().read("m.prom"), "\nibweave_alternative_peak_load_pairs") > 0;
        },
        Seconds(20)));
    expect_valid_metrics(trial.sm().folder());
    trial.sm().terminate();

    Opensm next(trial.sim(), watched("weave", {"event_plugin_options --socket own-%g"}));
    const std::string guid = status_in(trial.sm().folder())["writer"]["port_guid"],
                      file = "ibweave-" + guid + "-history.json";
    next.folder().write(file, trial.sm().folder().read(file));
    await_log(next, "sweep ended\n", 1);
    EXPECT_THAT(operate(trial.sim(), next, {"drain", "S0", "--force", "--socket", "own-" + guid}),
                Ends(0, "safe to pull"));
    EXPECT_THAT(operate(trial.sim(), next, {"history", "--socket", "own-" + guid}),
                Ends(0, record + std::string(".*weave, routing: drain S0")));
}

TEST(Observing, JudgesAnEngineByItsSlsAndDoesNotGuardIt) {
    Trial trial(generate("torus:5,5:1"), watched("dfsssp", {"qos TRUE", "event_plugin_options --guard"}));
    routed(trial);
    status_with(trial.sim(), trial.sm(), "/mode", "observing");
    EXPECT_THAT(operate(trial.sim(), trial.sm(), {"status"}),
                Ends(1, "not guarded.*dfsssp cannot be guarded.*safe on the granted SLs"));
    EXPECT_THAT(trial.sm().log(), HasSubstr("dfsssp cannot be guarded"));
}

TEST(Observing, SaysWhenNoEngineRoutesAnyMore) {
    const Fabric fabric = Sketch::tree(3, 6, 3).build();
    for (const char* options : {"--threads 1", "--guard"}) {
        Trial trial(fabric.plan(), watched("ftree", {std::string("event_plugin_options ") + options}));
        routed(trial);
        status_with(trial.sim(), trial.sm(), "/safe", true);
        trial.unplug(cable_between(fabric, "L1", "S1"));
        EXPECT_FALSE(trial.resweep());
        EXPECT_EQ(status_with(trial.sim(), trial.sm(), "/fallback",
                              "no engine routes the fabric; see opensm's log")["safe"],
                  false);
    }
}

TEST(Guarding, SendsTablesWithACreditLoopAndTheirMulticastTreesUnderAnAlarm) {
    const Fabric fabric = Sketch::ring(6, 1).build();
    // With no engine listed, OpenSM's own default routes.
    OpensmSettings settings = watched("minhop", {"event_plugin_options --guard"});
    settings.options.pop_back();
    Trial trial(fabric.plan(), settings);
    routed(trial);
    const GroupMembers groups = join_groups(trial, fabric);
    const RecordedSweep sweep = rerouted(trial);
    EXPECT_EQ(verify(sweep.fabric, sweep.tables).hosts.lost_pairs, 0);
    expect_members_reached(fabric, programmed_tables(trial.sim(), fabric), groups);
    EXPECT_THAT(operate(trial.sim(), trial.sm(), {"status"}),
                Ends(1, "the tables are unsafe.*can deadlock.*guarding"));
}

TEST(Guarding, TakesLayersBackOnTheWayToNue) {
    Trial trial(generate("torus:4,4:2"), watched("weave", {"qos TRUE"}));
    const RecordedSweep ours = routed(trial);
    ASSERT_GT(ours.tables.sl2vl.empty() ? 0 : verify(ours.fabric, ours.tables).vl_count, 1);
    trial.sm().terminate();
    Opensm sm(trial.sim(), watched("nue", {"qos TRUE", "event_plugin_options --guard"}));
    Switches switches(sm, ours);
    EXPECT_THAT(status_with(trial.sim(), sm, "/phase", "settled")["findings"], IsEmpty());
    EXPECT_TRUE(switches.darkened_no_pair(switches.stages(), {}));
    EXPECT_TRUE(verify(ours.fabric, {switches.held()}).hosts.sound());
}

}  // namespace
}  // namespace ibweave

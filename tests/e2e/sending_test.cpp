// How stages and SL2VL maps go out, and what happens when some do not arrive.
#include <csignal>

#include "formats/topology/ibnetdiscover.h"
#include "generators/generate.h"
#include "tests/e2e/tap.h"
#include "tests/e2e/tools.h"

namespace ibweave {
namespace {

// A drain changes no port's state, so OpenSM sends no map of its own accord.
TEST(Sending, PathQueriesAreAnsweredDuringAnSl2VlStageAndAfterItsLoss) {
    const Fabric fabric(generate("kns:5,2,1"));
    const Tap tap(fabric);
    Trial trial(fabric.plan(),
                tap.on(watched("weave", {"qos TRUE", "event_plugin_options --drain-file drain"})));
    routed(trial);
    const auto unanswered_queries = [&] {
        const std::vector<EndpointId>& hosts = fabric.hosts();
        const auto lid = [&](std::size_t i) { return fabric.endpoints()[hosts[i % hosts.size()]].lid; };
        std::size_t count = 0;
        for (std::size_t i = 0; i < hosts.size(); ++i)
            count += query_path_sl(trial.sim(), lid(i), lid(7 * i + 3)) ? 0 : 1;
        return count;
    };
    tap.hold(UMAD_SM_ATTR_SLVL_TABLE);
    trial.sm().folder().write("drain", drain_lines(fabric, {1, 13, 27, 40}));
    trial.sm().process().signal(SIGHUP);
    tap.await_holding();
    EXPECT_EQ(unanswered_queries(), 0);

    for (SwitchId at{0}; at < fabric.switches().size(); ++at)
        drop_packets(trial.sim(), fabric.switch_node(at), UMAD_SM_ATTR_SLVL_TABLE, 100);
    tap.release();
    await_log(trial.sm(), "did not acknowledge an SL2VL table", 1);
    EXPECT_EQ(unanswered_queries(), 0);
}

class LostSl2Vl : public testing::Test {
protected:
    void drop(unsigned percent) {
        drop_packets(sim, fabric.switch_node(switch_named(fabric, "L1")), UMAD_SM_ATTR_SLVL_TABLE, percent);
    }

    // Without the first line, which names the switch.
    std::string maps_of(const char* leaf) const {
        const std::string text =
            sim.run({"smpquery", "sl2vl", std::to_string(raw(lid_named(fabric, leaf))), "3"}).output;
        return text.substr(text.find('\n'));
    }

    // No sweep is asked for from outside.
    void expect_noticed_and_sent_again(Opensm& sm, std::size_t sweeps) {
        await_log(sm, "sweep ended\n", sweeps);
        EXPECT_EQ(status_in(sm.folder())["in_force"], false);
        EXPECT_THAT(sm.log(), testing::ContainsRegex("\"L1\"[^\n]* did not acknowledge an SL2VL table"));
        shown_status(sm.folder(), 1);
        drop(0);
        await_status(sm, "in_force", true);
        EXPECT_THAT(maps_of("L1"), testing::HasSubstr("| 0| 1| 0| 1| 0|"));
        EXPECT_EQ(maps_of("L1"), maps_of("L2"));
    }

    const Fabric fabric = Sketch::tree(2, 3, 2).build();
    const std::string two_vls = "qos_sl2vl 0,1,0,1,0,1,0,1,0,1,0,1,0,1,0,1";
    Ibsim sim{ibsim_text(fabric.plan())};
};

TEST_F(LostSl2Vl, IsSentAgainAfterAColdStart) {
    drop(100);
    Opensm sm(sim, watched("dmodk", {"qos TRUE", two_vls, "event_plugin_options --status-file status.json"}));
    expect_noticed_and_sent_again(sm, 1);
}

TEST_F(LostSl2Vl, IsSentAgainWithoutStaging) {
    Opensm sm(sim,
              watched("dmodk", {"qos TRUE", "event_plugin_options --no-staging --status-file status.json"}));
    await_log(sm, "sweep ended\n", 1);
    drop(100);
    sm.folder().write("opensm.conf", sm.folder().read("opensm.conf") + two_vls + '\n');
    sm.process().signal(SIGHUP);
    expect_noticed_and_sent_again(sm, 2);
}

TEST(Sending, AVlTableThatOnlyOpensmSendsIsAwaitedToo) {
    const Fabric fabric = Sketch::tree(2, 3, 2).build();
    const Node &leaf = fabric.switch_node(switch_named(fabric, "L1")),
               &host = fabric.endpoint_node(endpoint_named(fabric, "L2-h1"));
    for (const auto& [node, attribute] :
         {std::pair{&leaf, UMAD_SM_ATTR_VL_ARB_TABLE}, std::pair{&host, UMAD_SM_ATTR_SLVL_TABLE}}) {
        SCOPED_TRACE(node->description);
        Ibsim sim(ibsim_text(fabric.plan()));
        drop_packets(sim, *node, attribute, 100);
        Opensm sm(sim, watched("path2sl", {"qos TRUE", "event_plugin_options --status-file status.json"}));
        await_log(sm, "did not acknowledge an SL2VL or VL arbitration table", 1);
        await_status(sm, "phase", "waiting");
        EXPECT_THAT(shown_status(sm.folder(), 1), testing::HasSubstr(node->description));
        drop_packets(sim, *node, attribute, 0);
        await_status(sm, "in_force", true);
    }
}

TEST(Sending, APauseSpacesTheStages) {
    constexpr std::chrono::milliseconds kPause(200);
    const Fabric fabric(generate("kns:4,2,1"));
    const Tap tap(fabric);
    Trial trial(fabric.plan(),
                tap.on(watched("weave",
                               {fmt::format("event_plugin_options --status-file status.json --stage-pause {}",
                                            kPause.count())})));
    routed(trial);
    tap.forget_sets();
    trial.unplug(switch_cables(fabric).front());
    EXPECT_TRUE(is_safe(rerouted(trial)));
    const std::size_t stages = status_in(trial.sm().folder())["last_change"]["stages"];
    ASSERT_GT(stages, 1);
    const std::vector<SentSet> sets = tap.sets_of(UMAD_SM_ATTR_LINEAR_FT);
    std::size_t pauses = 0;
    for (std::size_t i = 1; i < sets.size(); ++i) pauses += sets[i].time - sets[i - 1].time >= kPause ? 1 : 0;
    EXPECT_GE(pauses, stages - 1);
}

}  // namespace
}  // namespace ibweave

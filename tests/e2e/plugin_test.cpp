// The plugin as a guest in opensm: loading, falling through, bad settings, leaving.
#include <sstream>

#include "formats/folders/tables_file.h"
#include "formats/topology/ibnetdiscover.h"
#include "generators/generate.h"
#include "tests/e2e/tools.h"
#include "tests/support/sketch.h"

namespace ibweave {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

TEST(Plugin, ExportsOnlyItsEntrySymbol) {
    const ScratchFolder folder;
    const Invocation symbols{
        {"nm", "--dynamic", "--defined-only", "--format=just-symbols", built_file("libibweave.so")}};
    EXPECT_EQ(Process(symbols, folder).finish().output, "osm_event_plugin\n");
}

TEST(Plugin, LogsOneSummaryLineForEachRouting) {
    Trial trial(Sketch::tree(2, 3, 2).plan(), with_engines("dmodk"));
    routed(trial);
    EXPECT_THAT(trial.sm().log(), ContainsRegex("ibweave: dmodk: [^\n]+; peak load 4; 1 VLs?; [0-9.]+ s\n"));
    rerouted(trial);
    EXPECT_EQ(count_of(trial.sm().log(), "; peak load "), 2);
}

TEST(Plugin, FlushesTheLogAfterEachRouting) {
    Trial trial(Sketch::tree(2, 3, 2).plan(), watched("dmodk"));
    routed(trial);
    trial.sm().folder().write("buffer-the-log", "");
    rerouted(trial);
    EXPECT_EQ(count_of(trial.sm().folder().read("log-after-routing.txt"), "; peak load "), 2);
}

TEST(Plugin, CutsALineThatWouldOverrunOpensmsBuffer) {
    Trial trial(Sketch::tree(2, 3, 2).plan(),
                with_engines("weave", {"event_plugin_options --lanes " + std::string(980, '\xE9')}));
    EXPECT_TRUE(is_safe(routed(trial)));
    std::istringstream lines(trial.sm().log());
    std::size_t longest = 0;
    for (std::string line; std::getline(lines, line);) longest = std::max(longest, line.size());
    EXPECT_THAT(longest, testing::AllOf(testing::Gt(3000), testing::Lt(3200)));
}

TEST(Plugin, ANewOptionNeedsARestart) {
    Trial trial(Sketch::tree(2, 3, 2).plan(), with_engines("weave"));
    const RecordedSweep before = routed(trial);
    const ScratchFolder& folder = trial.sm().folder();
    folder.write("drain", "S0\n");
    folder.write("opensm.conf", folder.read("opensm.conf") + "event_plugin_options --drain-file drain\n");
    EXPECT_TRUE(rerouted(trial).tables.unicast == before.tables.unicast);
}

TEST(Plugin, WarnsThatAQueryForSl0CanFail) {
    Trial trial(Sketch::tree(2, 3, 2).plan(), with_engines("path2sl", {"qos TRUE"}));
    routed(trial);
    EXPECT_THAT(trial.sm().log(), ContainsRegex("names SL 0 [^\n]*--lanes none"));
}

TEST(Plugin, FallsThroughToTheNextEngineWhenOneRefuses) {
    const FabricPlan ring = Sketch::ring(5, 1).plan();
    Trial chain(ring, with_engines("kns,updown"));
    const RecordedSweep sweep = routed(chain);
    EXPECT_TRUE(is_safe(sweep));
    EXPECT_EQ(count_of(chain.sm().log(), "ibweave: kns refuses: "), 1);
    EXPECT_THAT(chain.sm().log(), HasSubstr("updown tables configured on all switches"));

    Trial alone(ring, with_engines("updown"));
    EXPECT_TRUE(sweep.tables.unicast == routed(alone).tables.unicast);
}

TEST(Plugin, LeavesNoTraceForABuiltInEngineAfterRefusing) {
    const FabricPlan ring = Sketch::ring(5, 1).plan();
    Trial chain(ring, with_engines("kns,minhop"));
    Trial alone(ring, with_engines("minhop"));
    EXPECT_TRUE(routed(chain).tables.unicast == routed(alone).tables.unicast);
}

TEST(Plugin, RoutesWithDefaultsAfterABadOption) {
    for (const std::string flags :
         {"--no-such-flag", "--threads many", "--lanes rainbow", "--lane-sls 1-99"}) {
        Trial trial(Sketch::tree(2, 3, 2).plan(), with_engines("weave", {"event_plugin_options " + flags}));
        EXPECT_TRUE(is_safe(routed(trial))) << flags;
        EXPECT_THAT(trial.sm().log(), ContainsRegex("ibweave: [^\n]*" + flags.substr(0, flags.find(' '))));
    }
}

TEST(Plugin, RoutesWithoutAFileThatItCannotRead) {
    for (const std::string line :
         {"event_plugin_options --drain-file absent.txt", "event_plugin_options --drain-file /",
          "cn_guid_file absent.txt", "io_guid_file /", "guid_routing_order_file absent.txt"}) {
        Trial trial(Sketch::tree(2, 3, 2).plan(), with_engines("weave", {line}));
        EXPECT_TRUE(is_safe(routed(trial))) << line;
        EXPECT_THAT(trial.sm().log(), ContainsRegex("ibweave: [^\n]*" + line.substr(line.rfind(' ') + 1)));
        EXPECT_TRUE(is_safe(rerouted(trial))) << line;
    }
}

OpensmSettings with_failing_allocation(int number) {
    OpensmSettings settings = with_engines("weave");
    settings.environment["LD_PRELOAD"] += " " + built_file("libfailing_new.so").string();
    settings.environment["FAILING_ALLOCATION"] = std::to_string(number);
    return settings;
}

TEST(Plugin, RefusesCleanlyWhenAnAllocationFailsAndRoutesAtTheNextSweep) {
    const Ibsim sim(ibsim_text(generate("torus:3,5:1")));
    for (const int allocation : {100, 200, 700, 1200, 2500}) {
        Opensm sm(sim, with_failing_allocation(allocation));
        ASSERT_EQ(sm.wait(), Sweep::Refused) << allocation;
        EXPECT_THAT(sm.log(), ContainsRegex("ibweave: [^\n]*out of memory")) << allocation;
        EXPECT_EQ(sm.resweep(), Sweep::Up) << allocation;
    }
}

TEST(Plugin, TriesAgainByItselfAfterALackOfMemory) {
    const Ibsim sim(ibsim_text(generate("torus:3,5:1")));
    Opensm sm(sim, with_failing_allocation(1200));
    ASSERT_EQ(sm.wait(), Sweep::Refused);
    EXPECT_THAT(sm.log(), HasSubstr("ibweave: weave refuses: out of memory"));
    await_log(sm, "SUBNET UP\n", 1);
}

TEST(Plugin, ShutsDownCleanlyWithItsThreadsStarted) {
    Trial trial(Sketch::tree(4, 8, 4).plan(),
                with_engines("path2sl", {"qos TRUE", "event_plugin_options --threads 4"}));
    routed(trial);
    const Outcome outcome = trial.sm().terminate();
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    EXPECT_THAT(trial.sm().log(), HasSubstr("Exiting SM"));
}

TEST(FileEngine, LoadsWhatRouteWrites) {
    const FabricPlan plan = Sketch::tree(3, 4, 4).cut("L1", "S2").plan();
    const ScratchFolder work;
    work.write("fabric.ibnd", ibnetdiscover_text(plan));
    ASSERT_EQ(run_ibweave(work, {"route", "fabric.ibnd", "-e", "weave", "-o", "."}).status, 0);
    ASSERT_EQ(run_ibweave(work, {"report", ".", "--fdbs", "opensm.fdbs"}).status, 0);
    EXPECT_TRUE(ibdmchk_approves(work, {"-a"}));

    const std::filesystem::path lfts = work.path() / "opensm-lfts.dump";
    Trial trial(plan, {.options = {"routing_engine file,no_fallback", "lfts_file " + lfts.string()}});
    const RecordedSweep sweep = routed(trial);
    Warnings warnings;
    EXPECT_TRUE(sweep.tables.unicast == read_tables(lfts, sweep.fabric, warnings).unicast);
    EXPECT_TRUE(is_safe(sweep));
}

TEST(Ibdmchk, FindsTheLoopThatMinhopLeavesInARing) {
    Trial trial(Sketch::ring(5, 1).plan(), with_engines("minhop", {"log_flags 0x43"}));
    EXPECT_FALSE(is_safe(routed(trial)));
    EXPECT_FALSE(ibdmchk_approves(trial.sm().folder()));
}

}  // namespace
}  // namespace ibweave

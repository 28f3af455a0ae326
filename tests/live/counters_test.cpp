// Counters as `dump`, perfquery and ibqueryerrors read them from ibsim.
#include "formats/folders/counter_file.h"
#include "tests/live/dump.h"
#include "tests/support/count_of.h"
#include "tests/support/port_loads.h"

namespace ibweave {
namespace {

class LiveCounters : public DumpTest {
protected:
    void set(SideId side, const std::string& setting) {
        sim->console(fmt::format("PerformanceSet \"{}\"[{}] {}", node_id(sides.node(side)),
                                 raw(sides.end(side).port), setting));
    }
    CounterSample read(const std::filesystem::path& path) {
        return read_counters(path, sides, warnings).value_or(CounterSample());
    }

    const Sides sides{fabric};
    const SideId trunk = side_between(sides, "big", "S0"), second_port = side_between(sides, "storage", "L1");
};

TEST_F(LiveCounters, AreTheSameFromDumpAndFromTheToolsAndNeverCleared) {
    set(trunk, "PortCounters.SymbolErrorCounter=700");
    set(trunk, "PortCountersExtended.PortXmitData=50000000000");
    set(second_port, "PortCounters.PortXmitWait=1234");
    for (int again = 0; again < 2; ++again) {
        const Outcome outcome = dump({"--counters"});
        ASSERT_EQ(outcome.status, 0) << outcome.output << outcome.errors;
    }
    EXPECT_EQ(read(saved).port_count(), sides.size());
    const std::string big = std::to_string(raw(lid_named(fabric, "big")));
    const std::string storage = std::to_string(raw(fabric.endpoints()[sides.host(second_port)].lid));
    const std::string queried = output_of({"perfquery", big, "18"}) +
                                output_of({"perfquery", "-x", big, "18"}) +
                                output_of({"perfquery", storage, "2"});
    for (const std::filesystem::path& path :
         {saved, folder.write("perfquery", queried),
          folder.write("errors", sim->run({"ibqueryerrors", "--data"}).output)}) {
        const CounterSample sample = read(path);
        ASSERT_EQ(sample.ports.size(), sides.size()) << text_of(path);
        EXPECT_EQ(sample.ports[trunk].counters[Counter::SymbolErrors].value, 700) << path;
        EXPECT_NEAR(sample.ports[trunk].counters[Counter::XmitData].value, 5e10, 1e6) << path;
        EXPECT_EQ(sample.ports[second_port].counters[Counter::XmitWait].value, 1234) << path;
    }
    EXPECT_THAT(warnings, IsEmpty());
    EXPECT_TRUE(manager->process().running());
}

TEST_F(LiveCounters, HaveTheTickOfEachNodeThatTellsIt) {
    environment = with_faults("");
    environment["MOCK_TICK"] = "31";
    ASSERT_EQ(dump({"--counters"}).status, 0);
    EXPECT_EQ(read(saved).ports[trunk].tick, 31);
    EXPECT_EQ(read(saved).ports[second_port].tick, 31);
}

TEST_F(LiveCounters, StopAskingForATickThatNoNodeTells) {
    ASSERT_GT(fabric.endpoints().size(), 9);
    const Outcome outcome = dump({"--counters"});
    EXPECT_EQ(outcome.status, 0);
    // libibmad warns of each query that fails.
    EXPECT_EQ(count_of(outcome.errors, "mad_rpc: "), 8) << outcome.errors;
    EXPECT_FALSE(read(saved).ports[trunk].tick);
}

TEST_F(LiveCounters, KeepANarrowCountWhoseWideOneIsZero) {
    set(trunk, "PortCounters.SymbolErrorCounter=700");
    // CapabilityMask2 promises all counters in 64 bits, and ibsim leaves those at zero.
    ASSERT_EQ(dump({"--counters"}, "pm-set -1 1 -1 -1 7 64").status, 0);
    EXPECT_EQ(read(saved).ports[trunk].counters[Counter::SymbolErrors].value, 700);
    EXPECT_EQ(read(saved).ports[trunk].counters[Counter::RcvErrors].width, Reading::Width::Wide);
}

TEST_F(LiveCounters, AreAskedForAgainOnTheirOwnDevice) {
    const Outcome outcome =
        dump({"--counters"}, "pm-gsi -1 -1 -1 -1 0 0\npm-lose -1 18 -1 2 0 0\npm-busy -1 29 -1 2 0 0");
    EXPECT_EQ(outcome.status, 0) << outcome.output;
    EXPECT_EQ(read(saved).port_count(), sides.size());
    EXPECT_THAT(dump({"--counters"}, "pm-lose -1 29 -1 3 0 0").output,
                HasSubstr("did not give its 64-bit counters"));
}

TEST_F(LiveCounters, OfAPortThatIsDownAreSavedToo) {
    set(trunk, "PortCounters.SymbolErrorCounter=700");
    sim->console(fmt::format("Unlink \"{}\"[{}]", node_id(sides.node(trunk)), raw(sides.end(trunk).port)));
    ASSERT_EQ(manager->resweep(), Sweep::Up);
    ASSERT_EQ(dump({"--counters"}).status, 0);
    EXPECT_THAT(sim->run({IBWEAVE_BINARY_DIR "/ibweave", "counters", saved}).output,
                HasSubstr("port 18 is down: 700 symbol errors"));
}

TEST_F(LiveCounters, OfAnEarlierDumpDoNotOutliveOneWithout) {
    ASSERT_EQ(dump({"--counters"}).status, 0);
    ASSERT_EQ(dump().status, 0);
    EXPECT_EQ(read(saved).port_count(), 0);
}

}  // namespace
}  // namespace ibweave

// Dirty counters must not become rates, or hide a bad cable.
#include "counters/poll_collector.h"
#include "tests/control/small_tree.h"

namespace ibweave::counters {
namespace {

constexpr Reading::Width kNarrow = Reading::Width::Narrow;

class TwoSamples : public SmallTree {
protected:
    void set(SideId port, Counter counter, std::uint64_t from, std::uint64_t to,
             Reading::Width width = Reading::Width::Wide) {
        earlier.ports[port].counters[counter] = {from, width};
        later.ports[port].counters[counter] = {to, width};
    }
    Diagnosis diagnosis(std::optional<double> seconds = {}) const {
        return {sides, activity_between(sides, earlier, later, seconds), &tables};
    }
    PortActivity at_sender() const { return diagnosis().activity.ports[sender]; }
    void forget_times() {
        for (SideId port{0}; port < sides.size(); ++port)
            earlier.ports[port].time = later.ports[port].time = {};
    }
    static std::vector<SideId> sides_of(const std::vector<PortErrors>& found) {
        std::vector<SideId> listed(found.size());
        std::ranges::transform(found, listed.begin(), &PortErrors::side);
        return listed;
    }

    CounterSample earlier = sample(kTwoFlowsOnOneCable, 100), later = sample(kTwoFlowsOnOneCable, 110);
    const SideId sender = side("L0-h0", "L0"), first = side("L1", "S1"), second = side("S2", "L2");
};

TEST_F(TwoSamples, GiveSharesOfTheTime) {
    EXPECT_NEAR(at_sender().busy.value_or(0), 0.5, 1e-6);
    EXPECT_NEAR(at_sender().waiting.value_or(0), 0.5, 1e-6);
    EXPECT_NEAR(diagnosis(20).activity.ports[sender].busy.value_or(0), 0.25, 1e-6);
    EXPECT_THAT(diagnosis().caveats(), IsEmpty());
}

TEST(WaitTicks, AreWorthWhatTheDeviceCounts) {
    const Fabric fabric =
        Sketch().cable("a", "b", {4, SignallingRate::Ndr}).cable("c", "d", {4, SignallingRate::Edr}).build();
    const Sides sides(fabric);
    const WaitTicks ticks(sides);
    EXPECT_DOUBLE_EQ(ticks.per_second(side_between(sides, "a", "b")), 6.25e9);
    EXPECT_DOUBLE_EQ(ticks.per_second(side_between(sides, "c", "d")), 100e9 / 8 / (4 * 32));
    EXPECT_DOUBLE_EQ(ticks.per_second(side_between(sides, "c", "d"), 7), 100e9 / 8 / 8);
}

TEST_F(TwoSamples, GiveNoRateForACounterAtAllOnes) {
    set(sender, Counter::XmitWait, UINT32_MAX, UINT32_MAX, kNarrow);
    EXPECT_FALSE(at_sender().waiting);
    EXPECT_FALSE(at_sender().waits());
    EXPECT_THAT(diagnosis().stuck_waits, ElementsAre(sender));
    EXPECT_THAT(diagnosis().waited_in_all, ElementsAre(side("L0-h1", "L0")));
    EXPECT_THAT(diagnosis().caveats(), Contains(HasSubstr("1 port: a counter is stuck")));
}

TEST_F(TwoSamples, GiveNoRateAcrossAClearEvenForACounterThatHasCaughtUp) {
    set(sender, Counter::LinkDowns, 3, 0);
    EXPECT_EQ(at_sender().rise[Counter::XmitWait].doubt, Doubt::Cleared);
    EXPECT_FALSE(at_sender().waiting);
    EXPECT_NEAR(at_sender().busy.value_or(0), 0.5, 1e-6) << "the far end has received it";
    EXPECT_THAT(diagnosis().cables.bad, IsEmpty());
}

TEST_F(TwoSamples, GiveNoRateForWhatIsAbsentOrAbsurd) {
    earlier.ports[sender] = {};
    EXPECT_FALSE(at_sender().waiting);
    set(first, Counter::XmitWait, 0, 1ULL << 40);
    set(first, Counter::SymbolErrors, 0, UINT64_MAX);
    set(second, Counter::LinkDowns, 0, 1ULL << 30);
    const Diagnosis found = diagnosis();
    EXPECT_THAT(found.waiting_now, ElementsAre(side("L0-h1", "L0")));
    EXPECT_EQ(found.activity.ports[first].total[Counter::SymbolErrors].doubt, Doubt::Absurd);
    EXPECT_EQ(found.activity.ports[second].rise[Counter::LinkDowns].doubt, Doubt::Absurd);
}

TEST_F(TwoSamples, TakeAPortThatAnswersWithOnesThroughoutForGarbage) {
    for (const CounterInfo& counter : kCounters) {
        const std::uint64_t ones = (1ULL << counter.narrow_bits) - 1;
        set(first, counter.id, ones, ones, kNarrow);
    }
    EXPECT_THAT(diagnosis().cables.bad, IsEmpty());
    EXPECT_THAT(diagnosis().stuck_waits, IsEmpty());
}

TEST_F(TwoSamples, MustBeInOrder) {
    std::swap(earlier, later);
    EXPECT_THROW(diagnosis(), Error);
}

TEST_F(TwoSamples, WithoutTimesGiveRisesButNoRates) {
    forget_times();
    EXPECT_EQ(diagnosis().activity.interval, Activity::Interval::Unknown);
    EXPECT_THAT(diagnosis().roots, IsEmpty());
    EXPECT_EQ(diagnosis().waiting_now.size(), 2);
    EXPECT_THAT(diagnosis().caveats(), Contains(HasSubstr("--interval")));
    EXPECT_EQ(diagnosis(10).roots.size(), 1);
}

TEST_F(TwoSamples, StretchARoughIntervalUntilNoPortIsAboveLineRate) {
    forget_times();
    earlier.saved = 0;
    later.saved = 6;
    EXPECT_NEAR(diagnosis().activity.seconds, 10, 1e-6);
}

TEST_F(TwoSamples, RankCablesByTheirOwnErrorsAndNotByReboots) {
    set(sender, Counter::LinkDowns, 0, 1);
    set(first, Counter::RcvErrors, 1'000'000, 1'000'000);
    set(far_side(first), Counter::SymbolErrors, 20, 20);
    set(side("L3", "S3"), Counter::RemoteErrors, 0, 5'000'000);
    set(second, Counter::LinkRecoveries, 11, 11);
    EXPECT_THAT(sides_of(diagnosis().cables.bad), ElementsAre(first, second));
    EXPECT_THAT(sides_of(diagnosis().cables.arriving), ElementsAre(side("L3", "S3")));

    set(second, Counter::LinkRecoveries, 11, 40);
    EXPECT_THAT(sides_of(diagnosis().cables.bad), ElementsAre(second, first)) << "those that rise come first";
    EXPECT_THAT(sides_of(diagnosis(3600).cables.old), ElementsAre(first));
}

TEST_F(TwoSamples, OneAloneRanksTotalsAndSaysWhatItCannotTell) {
    set(first, Counter::XmitWait, 0, 500'000);
    set(second, Counter::XmitWait, 0, 5);
    const Diagnosis found(sides, activity_in(sides, later), &tables);
    EXPECT_THAT(found.waited_in_all, ElementsAre(sender, side("L0-h1", "L0"), first));
    EXPECT_FALSE(found.has_findings());
    EXPECT_THAT(found.caveats(), ElementsAre(HasSubstr("cannot tell rates, roots")));
}

TEST_F(TwoSamples, AreNotNeededWithIbdiagnetsDeltas) {
    later.deltas = sample(kTwoFlowsOnOneCable, 1).ports;
    EXPECT_EQ(Diagnosis(sides, activity_in(sides, later), &tables).roots.size(), 1);
}

class Polls : public SmallTree {
protected:
    void report(double now, std::uint64_t errors, double stated_seconds = 10) {
        Report heard{sides.key(port), false, {}, stated_seconds};
        heard.rise[Counter::SymbolErrors] = errors;
        collector.add(heard, now);
    }
    // -1 without a poll.
    double errors_taken(double now) {
        const std::optional<PollCollector::Poll> poll = collector.take(now, 2);
        return poll ? static_cast<double>(
                          activity_of(sides, *poll).ports[port].rise[Counter::SymbolErrors].value)
                    : -1;
    }

    const SideId port = side("L0", "S0");
    PollCollector collector;
};

TEST_F(Polls, BeginWithAPortsSecondReportAndEndAfterAQuietSpell) {
    report(0, 60'000);
    EXPECT_EQ(errors_taken(9), -1);
    report(10, 5);
    EXPECT_EQ(errors_taken(11), -1);
    EXPECT_EQ(errors_taken(12), 5);
    EXPECT_EQ(errors_taken(19), -1);
}

TEST_F(Polls, EndWhenAPortReportsAgain) {
    for (const unsigned second : {0, 1, 2}) report(second, second, 1);
    EXPECT_EQ(errors_taken(2), 1);
    EXPECT_EQ(errors_taken(4), 2);
}

TEST_F(Polls, TakeNoRiseFromTheWholeValuesThatFollowAnotherToolsClear) {
    report(0, 0);
    report(10, 500, 0);
    EXPECT_EQ(errors_taken(12), 0);
}

}  // namespace
}  // namespace ibweave::counters

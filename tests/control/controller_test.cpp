// The controller's rules, on drawn loads that follow its diversions.
#include "control/controller.h"

#include "base/shuffler.h"
#include "pipeline/update.h"
#include "tests/control/small_tree.h"

namespace ibweave::control {
namespace {

using Steps = std::vector<std::pair<unsigned, Action::Step>>;
constexpr Action::Step kAdvised = Action::Step::Advised, kWithheld = Action::Step::Withheld,
                       kTaken = Action::Step::Taken, kUndone = Action::Step::Undone,
                       kEnded = Action::Step::Ended;

class Controlled : public SmallTree {
protected:
    using SmallTree::SmallTree;

    void allow(const std::vector<std::string>& words) {
        ControlOptions options;
        for (const std::string& word : words) options.allow(word);
        controller = Controller(options);
    }

    // The actions, by the number of their poll in this call.
    Steps poll(unsigned times, const PortLoads& loads) {
        Steps steps;
        for (unsigned number = 1; number <= times; ++number) {
            last = controller.observe({sides, activity(loads), tables, routing.state.rule, obstacle});
            tables = routing.tables.unicast;
            if (obeys)
                divert(SwitchGraph::usable(fabric), routing.state.rule, last.measures.diversions, tables);
            for (const Action& action : last.actions) {
                steps.emplace_back(number, action.step);
                said = action.text();
            }
        }
        return steps;
    }

    Controller controller{{}};
    Outlook last;
    std::string said, obstacle;
    bool obeys = true;
    const PortLoads bad_trunk{.faults = {{"L0", "S1"}}};
    const PortLoads relieved_victim{
        {{"L0-h0", "L1-h0", 0.3}, {"L2-h1", "L1-h0", 0.3}, {"L3-h1", "L1-h0", 0.3}, {"L0-h1", "L2-h0", 0.6}}};
};

TEST_F(Controlled, ActsOnlyOnWhatLasts) {
    allow({"reroute", "drain", "throttle"});
    for (unsigned round = 0; round < 10; ++round) {
        for (const PortLoads& loads : {kTwoFlowsOnOneCable, bad_trunk, kHotHostWithVictim})
            EXPECT_THAT(poll(2, loads), IsEmpty());
    }
}

TEST_F(Controlled, OnlyAdvisesWhatItIsNotAllowed) {
    const std::pair<PortLoads, std::vector<std::string>> cases[]{{kTwoFlowsOnOneCable, {"drain"}},
                                                                 {bad_trunk, {"reroute", "throttle"}},
                                                                 {kHotHostWithVictim, {"reroute", "drain"}}};
    for (std::size_t remedy = 0; remedy < kRemedyNames.size(); ++remedy) {
        allow(cases[remedy].second);
        EXPECT_EQ(poll(50, cases[remedy].first), (Steps{{3, kAdvised}, {15, kAdvised}, {39, kAdvised}}));
        EXPECT_TRUE(last.measures == Measures());
        EXPECT_THAT(last.standings[remedy].advice, ElementsAre(testing::StartsWith("would ")));
        poll(1, {});
        EXPECT_THAT(last.standings[remedy].advice, IsEmpty());
    }
}

TEST_F(Controlled, PartsCollidingFlowsUntilTheyEnd) {
    allow({"reroute"});
    EXPECT_EQ(poll(100, kTwoFlowsOnOneCable), (Steps{{3, kTaken}}));
    EXPECT_THAT(said, testing::ContainsRegex("move routes off \"L0\" .* 100% busy.* 1 entry"));
    EXPECT_THAT(last.roots, IsEmpty());
    EXPECT_EQ(poll(20, {}), (Steps{{12, kEnded}}));
    EXPECT_TRUE(tables == routing.tables.unicast);
}

TEST_F(Controlled, MovesOneOfTwoFlowsThoughTheCountersAreNoisy) {
    for (unsigned seed = 0; seed < 20; ++seed) {
        allow({"reroute"});
        Shuffler noise(seed);
        counters::Activity noisy = activity(kTwoFlowsOnOneCable);
        for (counters::PortActivity& port : noisy.ports)
            port.busy = port.busy.value_or(0) * (1 - static_cast<double>(noise.below(10)) / 100);
        for (unsigned number = 0; number < 3; ++number)
            last = controller.observe({sides, noisy, tables, routing.state.rule, obstacle});
        EXPECT_EQ(last.measures.diversions.size(), 1) << seed;
    }
}

TEST_F(Controlled, UndoesAMoveThatDoesNotHelpAndTriesEverMoreSeldom) {
    allow({"reroute"});
    obeys = false;
    EXPECT_EQ(poll(100, kTwoFlowsOnOneCable), (Steps{{3, kTaken},
                                                     {6, kUndone},
                                                     {15, kTaken},
                                                     {18, kUndone},
                                                     {39, kTaken},
                                                     {42, kUndone},
                                                     {87, kTaken},
                                                     {90, kUndone}}));
    EXPECT_THAT(said, HasSubstr("what 2 hosts sent went from 8.0 to 8.0 Gb/s"));
    EXPECT_TRUE(last.measures == Measures());
}

TEST_F(Controlled, DrainsACableWhoseErrorsRiseAndLetsItBackLaterEachTime) {
    allow({"drain"});
    EXPECT_EQ(poll(30, bad_trunk), (Steps{{3, kTaken}}));
    ASSERT_EQ(last.measures.drained.size(), 1);
    EXPECT_EQ(cable_at(sides.find(last.measures.drained[0])), cable_at(side("L0", "S1")));
    EXPECT_THAT(said, HasSubstr("rose in each of the last 3 polls, by 300"));
    EXPECT_EQ(poll(30, {}), (Steps{{12, kEnded}}));
    EXPECT_EQ(poll(3, bad_trunk), (Steps{{3, kTaken}}));
    EXPECT_EQ(poll(30, {}), (Steps{{24, kEnded}}));
}

TEST_F(Controlled, DrainsNothingForErrorsThatOnlyArrive) {
    allow({"drain"});
    EXPECT_THAT(poll(30, {.faults = {{"L0", "S1", Counter::RemoteErrors}, {"L1", "S1", Counter::Discards}}}),
                IsEmpty());
}

TEST_F(Controlled, DrainsTheWorstFirstAndNoMoreThanAllowed) {
    allow({"drain"});
    const PortLoads three{.faults = {{"L0", "S0"}, {"L1", "S1", Counter::RcvErrors, 20}, {"L2", "S2"}}};
    EXPECT_EQ(poll(10, three), (Steps{{3, kTaken}, {4, kTaken}, {5, kWithheld}}));
    EXPECT_THAT(said, testing::ContainsRegex("does not drain .*\"L1\".*2 cables are out of use already"));
}

class ControlledWithABridge : public Controlled {
protected:
    ControlledWithABridge() : Controlled(Sketch::tree(4, 4, 4).hosts("annex", 1).cable("annex", "L0")) {}
};

TEST_F(ControlledWithABridge, NeverCutsAHostOff) {
    allow({"drain"});
    for (const char* at : {"annex", "L0-h0"}) {
        EXPECT_EQ(poll(10, {.faults = {{at, "L0"}}}), (Steps{{3, kWithheld}}));
        EXPECT_THAT(said, HasSubstr("that would cut a"));
    }
}

TEST_F(Controlled, ThrottlesWhileTheHotSpotWouldHaveVictims) {
    allow({"reroute", "throttle"});
    EXPECT_EQ(poll(3, kHotHostWithVictim), (Steps{{3, kTaken}}));
    EXPECT_THAT(said, testing::ContainsRegex("throttle hard.*hot host \"L1-h0\""));
    EXPECT_THAT(poll(100, relieved_victim), IsEmpty());
    EXPECT_TRUE(last.measures.throttles);
    EXPECT_EQ(poll(10, {}), (Steps{{3, kEnded}}));
    EXPECT_TRUE(last.measures == Measures());
}

TEST_F(Controlled, HoldsOnLongerWhenAHotSpotComesBack) {
    allow({"throttle"});
    for (const unsigned polls_held : {3, 6, 12}) {
        poll(3, kHotHostWithVictim);
        poll(5, relieved_victim);
        EXPECT_EQ(poll(polls_held, {}), (Steps{{polls_held, kEnded}}));
    }
}

TEST_F(Controlled, DoesNotThrottleWithoutVictimsOrMeansOrUse) {
    allow({"throttle"});
    PortLoads harmless = kHotHostWithVictim;
    harmless.flows.pop_back();
    EXPECT_THAT(poll(20, harmless), IsEmpty());
    EXPECT_EQ(poll(10, kHotHostWithVictim), (Steps{{3, kTaken}, {6, kUndone}}));
    obstacle = "there is none";
    EXPECT_EQ(poll(10, kHotHostWithVictim), (Steps{{8, kWithheld}}));
}

TEST_F(Controlled, AnObstacleEndsTheTrialOfThrottlingWithoutAVerdict) {
    allow({"throttle"});
    EXPECT_EQ(poll(3, kHotHostWithVictim), (Steps{{3, kTaken}}));
    obstacle = "no switch took the setting";
    EXPECT_EQ(poll(4, kHotHostWithVictim), (Steps{{1, kWithheld}}));
    EXPECT_THAT(said, testing::HasSubstr(obstacle));
    EXPECT_FALSE(last.measures.throttles);
}

TEST_F(Controlled, DiversionsLieOverTheTablesAndLeaveNoTrace) {
    allow({"reroute"});
    poll(3, kTwoFlowsOnOneCable);
    Request request;
    request.diversions = last.measures.diversions;
    const Previous before{fabric, routing.tables, &routing.state};
    const Routing diverted = route(fabric, engine_named("weave"), request, &before);
    EXPECT_TRUE(diverted.tables.unicast == tables);
    EXPECT_FALSE(tables == routing.tables.unicast);
    const Previous during{fabric, diverted.tables, &diverted.state};
    EXPECT_TRUE(route(fabric, engine_named("weave"), {}, &during).tables.unicast == routing.tables.unicast);
}

TEST_F(Controlled, NoDiversionMakesTablesUnsafe) {
    Request request;
    for (const Switch& at : fabric.switches()) {
        for (const EndpointId to : fabric.hosts())
            request.diversions.push_back(
                {at.guid, fabric.endpoints()[to].guid, static_cast<Port>(request.diversions.size() % 11)});
    }
    const Routing diverted = route(fabric, engine_named("weave"), request);
    EXPECT_TRUE(diverted.verdict.safe());
    EXPECT_EQ(diverted.fallback, "");
    EXPECT_FALSE(diverted.tables.unicast == routing.tables.unicast);
}

}  // namespace
}  // namespace ibweave::control

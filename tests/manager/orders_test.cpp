// The operator's commands, on the fake fabric.
#include <gmock/gmock.h>

#include "fabric/names.h"
#include "generators/generate.h"
#include "graph/search.h"
#include "manager/preview.h"
#include "tests/manager/fake/cluster.h"

namespace ibweave::fake {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

struct Operated : Cluster {
    explicit Operated(FabricPlan plan = tree(), const OpensmSetup& setup = {.has_multicast = true})
        : Cluster(std::move(plan), setup) {}

    const Standing& standing() const { return opensm.standing(); }
    void give(Preview preview) {
        ASSERT_THAT(preview.objections, IsEmpty());
        preview.order.number = ++orders;
        opensm.tell(event::Ordered{preview.order});
        run();
        EXPECT_EQ(standing().last_order.number, orders);
    }
    void drain(const std::string& name) { give(preview_drain(standing(), {name}, "ticket 7", false)); }
    void undrain(const std::string& name) { give(preview_undrain(standing(), {name}, false)); }
    std::string end_of(const std::string& a, const std::string& b) const {
        return fmt::format("{}:{}", a, raw(whole().channels()[channel_between(whole(), a, b)].port));
    }
    bool carries_traffic(CableId cable) const { return cables_in_use(fabric, Arrivals(fabric))[cable]; }
    // With no file of the master before it, unless it is the same host.
    void restart(bool is_same_host) {
        opensm.restart(is_same_host);
        run(std::chrono::minutes(2));
    }

    std::uint64_t orders = 0;
};

TEST(Drain, MakesASwitchSafeToPullAndUndrainBringsTheBestTablesBack) {
    Operated cluster;
    const auto best = cluster.lfts();
    const Preview preview = preview_drain(cluster.standing(), {"S1"}, "", false);
    cluster.drain("S1");
    const Status::Drained part = cluster.opensm.status().drained.at(0);
    EXPECT_TRUE(part.safe_to_pull);
    EXPECT_EQ(part.note, "ticket 7");
    EXPECT_FALSE(cluster.carries_traffic(cluster.cable("L0", "S1")));
    EXPECT_EQ(cluster.opensm.history.back().cause, "drain S1");
    EXPECT_EQ(cluster.opensm.history.back().entries, preview.figures.entries);
    cluster.undrain("S1");
    EXPECT_EQ(cluster.lfts(), best);
    cluster.expect_balanced_without_dark_pairs();
}

TEST(Drain, RefusesAnUnknownNameHostsCutOffAndTwiceThePeak) {
    Operated cluster;
    const auto objections = [&](const std::vector<std::string>& names, bool is_forced = false) {
        return preview_drain(cluster.standing(), names, "", is_forced).objections;
    };
    EXPECT_THROW(objections({"S1", "S9"}, true), Error);
    EXPECT_THAT(objections({"L3"}), Contains(HasSubstr("a host is cabled to it")));
    EXPECT_THAT(objections({"S[0-3]"}), Contains(HasSubstr("host traffic has no other way")));
    EXPECT_THAT(objections({"S[0-1]"}), IsEmpty());
    // One at a time must not get past the limit.
    cluster.drain("S[0-1]");
    EXPECT_THAT(objections({"S2"}), ElementsAre(HasSubstr("would be 448, over twice the 112")));
    EXPECT_THAT(objections({"S2"}, true), IsEmpty());
}

TEST(Drain, RefusesTwiceThePeakOfTheRestWhereABottleneckHidesIt) {
    Operated cluster(Sketch::tree(4, 8, 4).hosts("login", 6).cable("login", "L0").plan());
    EXPECT_THAT(preview_drain(cluster.standing(), {"S[0-1]"}, "", false).objections, IsEmpty());
    EXPECT_THAT(preview_drain(cluster.standing(), {"S[0-2]"}, "", false).objections,
                ElementsAre(HasSubstr("outside the bottlenecks would be 112, over twice the 28")));
}

class DrainedPart : public testing::TestWithParam<bool> {
protected:
    void drain(const std::string& name) {
        if (!GetParam()) return cluster.drain(name);
        cluster.name_files(name, "");
        cluster.run();
    }

    void expect_listed_without_alarm(bool is_down) {
        Status status = cluster.opensm.status();
        ASSERT_EQ(status.drained.size(), 1);
        EXPECT_EQ(status.drained[0].is_down, is_down);
        EXPECT_THAT(review(status, cluster.opensm.epoch_seconds(), UINT_MAX, true).findings, IsEmpty());
        EXPECT_EQ(status.last_healing.time, 0);
        EXPECT_THAT(cluster.opensm.log, Not(HasSubstr("warning")));
    }

    Operated cluster;
};

TEST_P(DrainedPart, ThatIsACableMayGoDownAsOftenAsItLikes) {
    const CableId cable = cluster.cable("L2", "S1");
    drain(cluster.end_of("L2", "S1"));
    cluster.opensm.after_discovery = [&] { EXPECT_THAT(cluster.findings(), IsEmpty()); };
    for (unsigned flap = 0; flap < 5; ++flap) {
        cluster.fabric.unplug(cable);
        cluster.run();
        expect_listed_without_alarm(true);
        cluster.fabric.plug(cable);
        cluster.run();
        expect_listed_without_alarm(false);
        EXPECT_FALSE(cluster.carries_traffic(cable));
    }
}

TEST_P(DrainedPart, ThatIsASwitchStaysDrainedWhenAnotherTakesItsPlaceAfterARestart) {
    drain("S1");
    cluster.fabric.power_off(cluster.named("S1"));
    cluster.run();
    expect_listed_without_alarm(true);
    cluster.restart(true);
    expect_listed_without_alarm(true);
    cluster.fabric.power_on(cluster.named("S1"), true);
    cluster.run(std::chrono::minutes(2));
    expect_listed_without_alarm(false);
    for (unsigned leaf = 0; leaf < 8; ++leaf)
        EXPECT_FALSE(cluster.carries_traffic(cluster.cable(fmt::format("L{}", leaf), "S1")));
    GetParam() ? drain("") : cluster.undrain("S1");
    cluster.expect_balanced_without_dark_pairs();
}

INSTANTIATE_TEST_SUITE_P(ByFile, DrainedPart, testing::Bool());

TEST(DrainFile, ALineThatNamesNothingIsAFinding) {
    Operated cluster;
    cluster.name_files("S1\nS77", "");
    cluster.run();
    EXPECT_THAT(cluster.opensm.status().drained.at(1).reason, HasSubstr("\"S77\" names no switch"));
    EXPECT_THAT(cluster.findings(), Not(IsEmpty()));
    EXPECT_THAT(preview_undrain(cluster.standing(), {"S1"}, true).objections,
                ElementsAre(HasSubstr("remove its line")));
}

class Takeover : public testing::TestWithParam<const char*> {};

TEST_P(Takeover, ByAManagerThatWasNeverToldKeepsEachDrainedCableIdleAndInventsNoOther) {
    Operated cluster(generate(GetParam()));
    cluster.restart(false);
    EXPECT_THAT(cluster.opensm.status().drained, IsEmpty());
    const std::vector<CableId> links = cluster.links();
    for (const CableId cable : {links.front(), links[links.size() / 2], links.back()}) {
        const Channel& end = *std::ranges::find(cluster.whole().channels(), cable, &Channel::cable);
        const std::string name =
            fmt::format("{}:{}", cluster.whole().switch_node(end.from).description, raw(end.port));
        cluster.give(preview_drain(cluster.standing(), {name}, "", true));
        cluster.restart(false);
        EXPECT_FALSE(cluster.carries_traffic(cable)) << name;
        ASSERT_EQ(cluster.opensm.status().drained.size(), 1) << name;
        EXPECT_EQ(cluster.opensm.status().drained[0].source, "tables");
        cluster.undrain(name);
        cluster.run(std::chrono::minutes(2));
        EXPECT_TRUE(cluster.carries_traffic(cable)) << name;
    }
}

INSTANTIATE_TEST_SUITE_P(Shapes, Takeover,
                         testing::Values("xgft:3,3,3:1,3,3", "kns:4,2,2", "torus:4,4:2", "dragonfly:3,1,2"));

TEST(NewMaster, FindsADrainedSwitchAndOneOfParallelCables) {
    Operated cluster(Sketch::tree(3, 6, 8, 2).plan());
    cluster.drain("S1");
    cluster.drain(cluster.end_of("L2", "S0"));
    const auto drained = cluster.lfts();
    cluster.restart(false);
    EXPECT_EQ(cluster.lfts(), drained);
    const Status status = cluster.opensm.status();
    ASSERT_EQ(status.drained.size(), 2);
    EXPECT_THAT(status.drained[0].name, testing::MatchesRegex("\"S1\" \\(0x[0-9a-f]*\\)"));
}

TEST(NewMaster, KeepsOffDrainedPartsThatWereUnpluggedDuringTheTakeoverAndUsesOneThatHadFailed) {
    Operated cluster;
    const CableId drained = cluster.cable("L2", "S0"), failed = cluster.cable("L5", "S2");
    cluster.drain("S1");
    cluster.drain(cluster.end_of("L2", "S0"));
    cluster.fabric.power_off(cluster.named("S1"));
    cluster.fabric.unplug(drained);
    cluster.fabric.unplug(failed);
    cluster.run();
    for (unsigned takeovers = 0; takeovers < 2; ++takeovers) cluster.restart(false);
    cluster.fabric.power_on(cluster.named("S1"), true);
    cluster.fabric.plug(drained);
    cluster.fabric.plug(failed);
    cluster.run(std::chrono::minutes(2));
    EXPECT_FALSE(cluster.carries_traffic(drained));
    EXPECT_FALSE(cluster.carries_traffic(cluster.cable("L0", "S1")));
    EXPECT_TRUE(cluster.carries_traffic(failed));
    EXPECT_THAT(cluster.opensm.status().drained,
                testing::AllOf(testing::SizeIs(2),
                               testing::Each(testing::Field(&Status::Drained::safe_to_pull, true))));

    // The marks go with the drains.
    cluster.undrain("S1");
    cluster.undrain(cluster.end_of("L2", "S0"));
    cluster.fabric.unplug(drained);
    cluster.restart(false);
    cluster.fabric.plug(drained);
    cluster.run(std::chrono::minutes(2));
    EXPECT_THAT(cluster.opensm.status().drained, IsEmpty());
    EXPECT_TRUE(cluster.carries_traffic(drained));
}

TEST(NewMaster, DropsARecordThatAnotherMasterHasUndrained) {
    Operated cluster;
    const Tables whole = cluster.opensm.view()->target->routing.tables;
    cluster.drain("S1");
    cluster.fabric.install(whole);
    cluster.restart(true);
    EXPECT_THAT(cluster.opensm.status().drained, IsEmpty());
    EXPECT_THAT(cluster.opensm.log, HasSubstr("counts as undrained"));
}

TEST(Undrain, ChecksPlaceAndRate) {
    FabricPlan plan = tree();
    for (Cable& cable : plan.cables) cable.rate.speed = SignallingRate::Edr;
    const Fabric before(plan);
    const Channel first = before.channels()[channel_between(before, "L2", "S1")],
                  second = before.channels()[channel_between(before, "L3", "S2")];
    const auto objections = [&](const FabricPlan& now) {
        Standing standing{Phase::Settled};
        standing.unused.drained = {Drain::of(before, {first.from, first.port}, Drain::Source::Command, "it")};
        standing.target =
            route_again(with_drained(Fabric(now), standing.unused.drained), "weave", {}, nullptr);
        const std::string name =
            fmt::format("{}:{}", guid_text(before.switches()[first.from].guid), raw(first.port));
        EXPECT_THAT(preview_undrain(standing, {name}, true).objections, IsEmpty());
        EXPECT_THROW(preview_undrain(standing, {"S3"}, true), Error);
        return preview_undrain(standing, {name}, false).objections;
    };
    EXPECT_THAT(objections(plan), IsEmpty());
    EXPECT_THAT(objections(without(plan, {}, {first.cable})), ElementsAre(HasSubstr("is down")));
    FabricPlan slow = plan, swapped = plan;
    slow.cables[first.cable].rate.width = 1;
    EXPECT_THAT(objections(slow), Contains(HasSubstr("runs at 25 Gb/s, and ran at 100 before")));
    std::swap(swapped.cables[first.cable].b, swapped.cables[second.cable].b);
    EXPECT_THAT(objections(swapped), Contains(HasSubstr("belongs at \"S1\"")));
}

TEST(Undrain, ReleasesASuppressedCable) {
    Operated cluster;
    const CableId cable = cluster.cable("L2", "S1");
    for (unsigned flap = 0; flap < 3; ++flap) {
        cluster.fabric.unplug(cable);
        cluster.run();
        cluster.fabric.plug(cable);
        cluster.run();
    }
    ASSERT_EQ(cluster.opensm.status().held.size(), 1);
    cluster.undrain(cluster.end_of("S1", "L2"));
    EXPECT_THAT(cluster.opensm.status().held, IsEmpty());
    EXPECT_TRUE(cluster.carries_traffic(cable));
}

// Safe, and as unbalanced as can be: the lowest port that is on a shortest route.
ForwardingTables first_ports(const Fabric& fabric) {
    const SwitchGraph graph = SwitchGraph::cabled(fabric);
    ForwardingTables tables(fabric);
    for (const Endpoint& to : fabric.endpoints()) {
        const std::vector<unsigned> hops = hops_from(graph, std::array{to.at});
        for (SwitchId at{0}; at < graph.size(); ++at) {
            const auto nearer = std::ranges::find_if(
                graph.links(at), [&](const Link& link) { return hops[link.to] < hops[at]; });
            tables.set(at, to.lid,
                       at == to.at                       ? to.switch_port
                       : nearer != graph.links(at).end() ? nearer->port
                                                         : kNoPort);
        }
    }
    return tables;
}

struct Guarded : Operated {
    explicit Guarded(FabricPlan plan = tree()) : Operated(std::move(plan)) {
        opensm.guarded = first_ports;
        restart(true);
    }
};

TEST(Guard, SendsTheEnginesOwnTablesWithoutALoopOrADarkPair) {
    Guarded cluster;
    for (const bool is_out : {true, false}) {
        is_out ? cluster.fabric.unplug(cluster.cable("L2", "S0"))
               : cluster.fabric.plug(cluster.cable("L2", "S0"));
        cluster.run();
        const RoutedFabric& routed = *cluster.opensm.view()->target;
        EXPECT_TRUE(routed.routing.tables.unicast == first_ports(routed.fabric));
        EXPECT_THAT(cluster.findings(), IsEmpty());
    }
    EXPECT_EQ(cluster.promises.dark_sweeps, 0);
    EXPECT_EQ(cluster.opensm.status().mode, "guarding");
    EXPECT_GT(cluster.opensm.status().last_healing.pairs, 0);
    EXPECT_THAT(why_no_orders(cluster.standing()), HasSubstr("another engine"));
}

TEST(Guard, RaisesAnAlarmOnACreditLoopAndStillLetsNoPacketCircle) {
    const Fabric ring = Sketch::ring(6, 1).build();
    const Routing ours = route(ring, "weave");
    const Previous previous{ring, ours.tables, &ours.state};
    const GivenTables given{GivenTables::Use::Guard, {first_ports(ring)}};
    const Routing guarded = route(ring, engine_named("weave"), {}, &previous, &given);
    EXPECT_FALSE(guarded.verdict.hosts.credit_loop.empty());
    EXPECT_TRUE(guarded.tables.unicast == given.tables.unicast);
    EXPECT_EQ(guarded.update.verdict.dark_pairs, 0);
    EXPECT_THAT(check_plan({ring, ours.tables, guarded.tables}, guarded.update.plan).fault,
                HasSubstr("a credit loop can form"));
    // All at once, some would be lost.
    EXPECT_GT(check_unstaged({ring, ours.tables, guarded.tables}).dark_pairs, 0);
}

TEST(KeepRoutes, MovesNothingThroughFaultsAndRestartsUntilRebalance) {
    Guarded cluster;
    const double peak = cluster.peak();
    cluster.opensm.guarded = nullptr;
    cluster.opensm.setup.routing.keeps_routes = true;
    cluster.opensm.history.clear();
    cluster.restart(true);
    EXPECT_EQ(cluster.peak(), peak);
    cluster.fabric.unplug(cluster.cable("L2", "S0"));
    cluster.run(std::chrono::minutes(2));
    cluster.fabric.plug(cluster.cable("L2", "S0"));
    cluster.run(std::chrono::minutes(2));
    cluster.restart(true);
    EXPECT_EQ(cluster.opensm.status().mode, "keeping");
    EXPECT_THAT(cluster.opensm.status().drained, IsEmpty());
    EXPECT_THAT(cluster.opensm.history, testing::Each(testing::Field(&ChangeRecord::moved_share, 0)));

    cluster.give(preview_rebalance(cluster.standing(), false));
    cluster.expect_balanced_without_dark_pairs();
    cluster.restart(true);
    EXPECT_EQ(cluster.opensm.status().mode, "routing");
}

TEST(Rebalance, NamesThePairsThatWouldGoDarkAndNeedsTheirLossAllowed) {
    // Tables with a credit loop cannot be left without a loss.
    const Fabric ring = Sketch::ring(6, 1).build();
    auto looping = std::make_shared<RoutedFabric>(*route_again(ring, "weave", {}, nullptr));
    looping->routing.tables.unicast = first_ports(ring);
    Standing standing{Phase::Settled};
    standing.target = looping;
    const Preview refused = preview_rebalance(standing, false), allowed = preview_rebalance(standing, true);
    EXPECT_THAT(refused.objections, ElementsAre(HasSubstr("--allow-loss")));
    EXPECT_THAT(refused.lines, Contains(testing::ContainsRegex("from the hosts at \"R.\" .* to \"R.-h0\"")));
    EXPECT_THAT(allowed.objections, IsEmpty());
    EXPECT_GT(allowed.order.allowed_dark_pairs, 0);
}

TEST(Restore, InstallsSafeTablesKeepsThemAndRefusesOthers) {
    Operated cluster;
    const Fabric found = cluster.standing().target->fabric;
    const auto saved = std::make_shared<const SavedTables>(SavedTables{found, {first_ports(found)}});
    const auto restoring = [&] { return preview_restore(cluster.standing(), saved, "saved", false); };
    cluster.give(restoring());
    cluster.run(std::chrono::minutes(2));
    cluster.restart(true);
    EXPECT_EQ(cluster.peak(), 448);
    EXPECT_EQ(cluster.promises.dark_sweeps, 0);

    cluster.drain("S0");
    EXPECT_THAT(restoring().objections, ElementsAre(HasSubstr("undrain it first")));
    cluster.undrain("S0");
    // The fabric changes between the preview and the routing.
    Preview late = restoring();
    cluster.fabric.unplug(cluster.cable("L2", "S0"));
    cluster.give(std::move(late));
    EXPECT_THAT(cluster.standing().last_order.fault, HasSubstr("do not serve the fabric as it is now"));
    EXPECT_EQ(cluster.promises.lost_pairs(), 0);
}

TEST(Observer, RecordsALoopInTransitAndWhatWeaveWouldHaveDone) {
    const Fabric whole = Sketch::tree(2, 3, 2).build();
    const Fabric cut(without(whole.plan(), {}, {whole.channels()[channel_between(whole, "L1", "S0")].cable}));
    const Engine weave = engine_named("weave");
    Observer observer(weave);
    const Time trap{};
    const auto see = [&](const Fabric& fabric) {
        return observer.take(
            {fabric, {first_ports(fabric)}, "theirs", {}, true, trap, trap + std::chrono::seconds(2)});
    };
    EXPECT_FALSE(see(whole));
    EXPECT_FALSE(see(whole));
    const Alternative alternative = alternative_to(observer.standing().target, weave);
    const Status status = StatusComposer().compose(observer.standing(), trap, 1, alternative);
    EXPECT_TRUE(status.safe && status.in_force);
    EXPECT_EQ(std::tuple(status.engine, status.peak_load, status.alternative.peak_load,
                         status.alternative.dark_pairs),
              std::tuple("theirs", 8, 4, 0));
    EXPECT_GT(status.alternative.bandwidth, status.alternative.bandwidth_in_force);

    const ObservedChange change = see(cut).value();
    EXPECT_THAT(change.record.cause, HasSubstr("lost the cable from \"L1\""));
    EXPECT_EQ(change.record.healing_seconds, 2);
    EXPECT_EQ(change.record.repaired_pairs, 16);
    // L0 may send up to S0 while that already sends back down to L0.
    EXPECT_TRUE(change.record.had_loop);
    EXPECT_EQ(repair_instead(change, weave).moved_share, 0);
    EXPECT_EQ(observer.standing().lost_cables.size(), 1);

    Tables one_moved{first_ports(cut)};
    one_moved.unicast.set(switch_named(cut, "L0"), lid_named(cut, "L2-h0"),
                          cut.channels()[channel_between(cut, "L0", "S1")].port);
    const ChangeRecord harmless = observer.take({cut, one_moved, "theirs"}).value().record;
    EXPECT_EQ(std::tuple(harmless.entries, harmless.had_loop, harmless.healing_seconds),
              std::tuple(1, false, std::nullopt));
}

TEST(History, HasChangesThatWereNotStaged) {
    Operated cluster(tree(), {.sending = {.is_staged = false}});
    EXPECT_THAT(cluster.opensm.history, IsEmpty());
    cluster.fabric.unplug(cluster.cable("L0", "S1"));
    cluster.opensm.sweep();
    cluster.opensm.sweep();
    // The healing, and then the balance of the first sweep alone.
    ASSERT_EQ(cluster.opensm.history.size(), 2U);
    EXPECT_EQ(cluster.opensm.history[1].stages, 1U);
    EXPECT_GT(cluster.opensm.history[1].entries, 0U);
}

TEST(Status, WarnsOfNdr) {
    FabricPlan plan = tree();
    EXPECT_THAT(Operated(plan).opensm.status().warnings, Not(Contains(HasSubstr("NDR"))));
    plan.cables.front().rate.speed = SignallingRate::Ndr;
    EXPECT_THAT(Operated(plan).opensm.status().warnings, Contains(HasSubstr("1 link runs at NDR")));
}

}  // namespace
}  // namespace ibweave::fake

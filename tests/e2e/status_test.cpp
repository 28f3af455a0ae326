// What the operator sees of a running plugin.
#include <csignal>
#include <ctime>

#include "formats/folders/folder.h"
#include "tests/e2e/tap.h"
#include "tests/e2e/tools.h"
#include "tests/support/sketch.h"

namespace ibweave {
namespace {

using testing::HasSubstr;

const char* const kStatusOptions =
    "event_plugin_options --drain-file drain --status-file status.json --metrics-file m.prom";

// A drain file that is missing turns the status red, and opensm's folder is empty at its start.
void begin_with_empty_drain_file(Trial& trial) {
    routed(trial);
    trial.sm().folder().write("drain", "");
    rerouted(trial);
}

TEST(Status, FollowsFaultsAndDrains) {
    const Fabric fabric = Sketch::tree(3, 4, 3).build();
    Trial trial(fabric.plan(), with_engines("weave", {kStatusOptions}));
    const ScratchFolder& folder = trial.sm().folder();
    begin_with_empty_drain_file(trial);
    EXPECT_EQ(std::filesystem::status(folder.path() / "status.json").permissions(),
              std::filesystem::status(folder.write("plain", "")).permissions());
    EXPECT_THAT(shown_status(folder, 0, {"--strict"}),
                testing::ContainsRegex("^OK.*D-mod-K.*9; the bound is 9"));

    trial.unplug(fabric.channels()[channel_between(fabric, "L1", "S0")].cable);
    folder.write("drain", "S1\n");
    rerouted(trial);
    EXPECT_THAT(shown_status(folder, 0), testing::ContainsRegex("\"S1\" [^\n]*: safe to pull"));
    EXPECT_THAT(shown_status(folder, 1, {"--strict"}), HasSubstr("1 cable missing"));
    const nlohmann::json status = nlohmann::json::parse(shown_status(folder, 0, {"--json"}));
    EXPECT_GT(status["last_change"]["entries"], 0);
    EXPECT_THAT(folder.read("m.prom"), HasSubstr("\nibweave_missing_cables 1\n"));
    expect_valid_metrics(folder);

    folder.write("drain", "S1\nS2\nL3\n");
    rerouted(trial);
    EXPECT_THAT(shown_status(folder, 1), testing::ContainsRegex("\"L3\" [^\n]*: DO NOT PULL, a host"));
}

TEST(Status, TellsOfADeadSpineUntilItIsBack) {
    Trial trial(Sketch::tree(3, 4, 3).plan(), with_engines("weave", {kStatusOptions}));
    const ScratchFolder& folder = trial.sm().folder();
    begin_with_empty_drain_file(trial);
    EXPECT_THAT(trial.sm().log(), HasSubstr("ibweave: SAFE: every route arrives"));
    for (const CableId cable : cables_of(trial.plan(), "S2")) trial.unplug(cable);
    rerouted(trial);
    EXPECT_THAT(trial.sm().sweep_log(), HasSubstr("ibweave: warning: the switch \"S2\""));
    rerouted(trial);
    EXPECT_THAT(shown_status(folder, 1, {"--strict"}),
                testing::ContainsRegex("1 switch missing.*SAFE: .*\"S2\""));
    EXPECT_THAT(folder.read("m.prom"), HasSubstr("\nibweave_missing_switches 1\n"));

    for (const CableId cable : cables_of(trial.plan(), "S2")) trial.replug(cable);
    rerouted(trial);
    shown_status(folder, 0, {"--strict"});
}

TEST(Status, SaysWhenItIsStaleOrNoStatus) {
    Trial trial(Sketch::tree(2, 3, 2).plan(), with_engines("weave", {kStatusOptions}));
    begin_with_empty_drain_file(trial);
    const ScratchFolder folder;
    EXPECT_THAT(shown_status(folder, 2), HasSubstr("--status-file"));
    nlohmann::json status = nlohmann::json::parse(trial.sm().folder().read("status.json"));
    status["written"] = status["written"].get<long>() - 600;
    folder.write("status.json", "\xEF\xBB\xBF" + status.dump() + "\r\n");
    EXPECT_THAT(shown_status(folder, 1), HasSubstr("stale, written 10 min ago"));
    shown_status(folder, 0, {"--max-age", "3600"});
    status["written"] = 1e50;
    folder.write("status.json", status.dump());
    EXPECT_THAT(shown_status(folder, 2), HasSubstr("out of range"));
    folder.write("status.json", "[1]");
    EXPECT_THAT(shown_status(folder, 2), HasSubstr("is no status file"));
}

// What `status` says of a copy in which that time lies further back than a sweep may take.
std::string shown_much_later(nlohmann::json status, const std::string& key) {
    const ScratchFolder folder;
    status[key] = status.at(key).get<long>() - 121;
    folder.write("status.json", status.dump());
    return shown_status(folder, 1);
}

TEST(Status, ShowsThePhaseInWhichTheSweeperHangs) {
    const Fabric fabric = Sketch::tree(2, 3, 2).build();
    const Tap tap(fabric);
    Trial trial(fabric.plan(), tap.on(watched("weave", {kStatusOptions})));
    const ScratchFolder& folder = trial.sm().folder();
    begin_with_empty_drain_file(trial);
    const std::time_t start = std::time(nullptr);
    tap.hold(UMAD_SM_ATTR_LINEAR_FT);
    folder.write("drain", "S0\n");
    trial.sm().process().signal(SIGHUP);
    tap.await_holding();
    await_status(trial.sm(), "phase", "sending");
    const nlohmann::json status = status_in(folder);
    // It is rounded to seconds.
    EXPECT_THAT(status["phase_since"].get<long>(),
                testing::AllOf(testing::Ge(start - 1), testing::Le(std::time(nullptr))));
    EXPECT_THAT(shown_status(folder, 1), HasSubstr("DO NOT PULL"));
    EXPECT_THAT(shown_much_later(status, "phase_since"), HasSubstr("stuck in the phase sending"));

    tap.release();
    await_status(trial.sm(), "phase", "settled");
    EXPECT_THAT(shown_status(folder, 0), HasSubstr("safe to pull"));
}

TEST(Status, ShowsASweepThatAHungSweeperDoesNotBegin) {
    Trial trial(Sketch::tree(2, 3, 2).plan(),
                watched("weave", {"event_plugin_options --status-file status.json"}));
    const ScratchFolder& folder = trial.sm().folder();
    routed(trial);
    folder.write("hang-after-the-sweep", "");
    sweep_once(trial);
    const std::time_t start = std::time(nullptr);
    trial.sm().process().signal(SIGHUP);
    ASSERT_TRUE(
        wait_until([&] { return status_in(folder).value("sweep_overdue_since", 0L) >= start; }, Seconds(30)));
    EXPECT_THAT(shown_much_later(status_in(folder), "sweep_overdue_since"), HasSubstr("has not begun"));

    remove(folder.path() / "hang-after-the-sweep");
    await_log(trial.sm(), "sweep ended\n", 3);
    EXPECT_EQ(status_in(folder)["sweep_overdue_since"], 0);
    shown_status(folder, 0, {"--strict"});
}

TEST(Status, NamesTheEngineThatTookOver) {
    Trial trial(Sketch::ring(5, 1).plan(), with_engines("kns,minhop", {kStatusOptions}));
    routed(trial);
    await_status(trial.sm(), "mode", "observing");
    EXPECT_THAT(
        shown_status(trial.sm().folder(), 1),
        testing::ContainsRegex("minhop routes, since kns refuses: .*UNSAFE: host traffic can deadlock"));
}

TEST(Status, AFileThatCannotBeWrittenIsOneLineInTheLog) {
    Trial trial(
        Sketch::tree(2, 3, 2).plan(),
        with_engines("weave", {"event_plugin_options --status-file absent/s.json --metrics-file /dev/null"}));
    EXPECT_TRUE(is_safe(routed(trial)));
    EXPECT_TRUE(is_safe(rerouted(trial)));
    EXPECT_EQ(count_of(trial.sm().log(), "the status was not written: "), 2);
}

TEST(Status, ADumpFileThatCannotBeWrittenIsOneLineInTheLog) {
    const Fabric fabric = Sketch::tree(2, 3, 2).build();
    Trial trial(fabric.plan(), watched("weave"));
    routed(trial);
    await_log(trial.sm(), "sweep ended\n", 1);
    const std::filesystem::path state = trial.sm().folder().path() / kStateName;
    ASSERT_TRUE(remove(state));
    create_directory(state);
    trial.unplug(fabric.channels()[channel_between(fabric, "L1", "S0")].cable);
    EXPECT_TRUE(is_safe(rerouted(trial)));
    EXPECT_TRUE(is_safe(rerouted(trial)));
    EXPECT_EQ(count_of(trial.sm().log(), "a dump file was not written: "), 1);
}

TEST(Status, TheExampleAlertsAreValid) {
    const ScratchFolder folder;
    const Outcome check =
        Process({{built_file("promtool"), "check", "rules", IBWEAVE_ALERTS}}, folder).finish();
    EXPECT_EQ(check.status, 0) << check.output << check.errors;
}

}  // namespace
}  // namespace ibweave

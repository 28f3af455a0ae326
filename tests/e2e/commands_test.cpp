// The socket, the commands on it, and the files that are noticed without a signal.
#include "tests/e2e/commands.h"

#include <sys/socket.h>

#include <future>

#include "analysis/verify/verify.h"
#include "formats/topology/ibnetdiscover.h"
#include "frontend/command_socket.h"
#include "tests/e2e/tap.h"

namespace ibweave {
namespace {

using testing::HasSubstr;

class Commands : public testing::Test {
protected:
    Commands() {
        routed(trial);
        socket =
            status_with(trial.sim(), trial.sm(), "/phase", "settled")["writer"]["socket"].get<std::string>();
    }

    Outcome run(std::vector<std::string> arguments) {
        return operate(trial.sim(), trial.sm(), std::move(arguments), "L0-h0");
    }
    std::size_t discoveries() { return count_of(trial.sm().log(), "sweep ended\n"); }

    const Fabric fabric = Sketch::tree(3, 4, 3).build();
    const Tap tap{fabric};
    const ScratchFolder files;
    Trial trial{fabric.plan(),
                tap.on(watched("weave", {fmt::format("event_plugin_options --drain-file {} --jobs-file {}",
                                                     files.write("drain", "").string(),
                                                     files.write("jobs", "").string())}))};
    std::filesystem::path socket;
};

TEST_F(Commands, DrainReturnsOnlyOnceTheSwitchesHaveAcknowledged) {
    await_log(trial.sm(), "sweep ended\n", 1);
    tap.forget_sets();
    EXPECT_THAT(run({"rebalance"}), Ends(0, "No entry changes"));
    EXPECT_THAT(tap.sets_of(UMAD_SM_ATTR_LINEAR_FT), testing::IsEmpty());
    tap.hold(UMAD_SM_ATTR_LINEAR_FT);
    EXPECT_THAT(run({"drain", "L1:4", "--timeout", "1"}), Ends(1, "not complete, and goes on"));
    EXPECT_THAT(run({"status"}), Ends(1, "DO NOT PULL"));
    tap.release();
    EXPECT_THAT(run({"drain", "L1:4", "--reason", "\033[31m<b>"}), Ends(0, "port 4 is safe to pull"));
    EXPECT_THAT(run({"status"}).output, testing::AllOf(HasSubstr("<b>"), testing::Not(HasSubstr("\033"))));
    EXPECT_EQ(discoveries(), 1);

    EXPECT_THAT(run({"drain", "nobody"}), Ends(2, "names no switch"));
    EXPECT_THAT(run({"drain", "L2"}), Ends(1, "a host is cabled to it; --force"));
    EXPECT_EQ(operate_json(trial.sim(), trial.sm(), {"drain", "S2", "--dry-run", "--force"})["done"], false);
    EXPECT_EQ(operate_json(trial.sim(), trial.sm(), {"status"})["drained"].size(), 1);
    EXPECT_THAT(run({"drain", "L2", "--force"}), Ends(1, "DO NOT PULL \"L2\""));
}

TEST_F(Commands, UndrainRefusesACableThatCountsErrors) {
    EXPECT_THAT(run({"drain", "L1:4"}), Ends(0, "safe to pull"));
    std::future<Outcome> refused = std::async(std::launch::async, [&] {
        return run({"undrain", "L1:4", "--watch", "1"});
    });
    const std::string leaf = node_id(fabric.switch_node(switch_named(fabric, "L1")));
    for (unsigned errors = 1; refused.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready;
         ++errors)
        trial.sim().console(
            fmt::format("PerformanceSet \"{}\"[4] PortCounters.SymbolErrorCounter={}", leaf, errors));
    EXPECT_THAT(refused.get(), Ends(1, "\"L1\" [^\n]* port 4 counted [0-9]+ errors? in 1 s"));
    EXPECT_THAT(run({"undrain", "L1:4", "--watch", "1"}), Ends(0, "Done"));
    EXPECT_THAT(run({"undrain", "L1:4"}), Ends(2, "neither drained nor suppressed"));
}

TEST_F(Commands, RestoreInstallsSavedTables) {
    const ScratchFolder& folder = trial.sm().folder();
    ASSERT_EQ(
        trial.sim().run({built_file("ibweave"), "dump", "--no-lanes", "-o", folder.path() / "now"}).status,
        0);
    folder.write("off", "S2\n");
    ASSERT_EQ(run_ibweave(folder, {"route", "now", "--drain-file", "off", "-o", "saved"}).status, 0);
    EXPECT_THAT(run({"restore", "saved"}), Ends(0, "9 now, 1[0-9] afterwards.*Done"));
    rerouted(trial);
    EXPECT_GT(verify(fabric, programmed_tables(trial.sim(), fabric)).peak_load, 9);
    EXPECT_THAT(run({"restore", "absent"}), Ends(2, "absent"));
    EXPECT_THAT(run({"rebalance"}), Ends(0, "9 afterwards"));
    trial.unplug(cable_between(fabric, "L1", "S0"));
    rerouted(trial);
    EXPECT_THAT(run({"restore", "saved"}), Ends(1, "do not serve the fabric as it is now"));
}

TEST_F(Commands, FilesAreNoticedWithoutASignalOrADiscovery) {
    files.write("drain", "S1\n");
    status_with(trial.sim(), trial.sm(), "/drained/0/safe_to_pull", true);
    files.write("jobs", "7 nobody\n");
    ASSERT_TRUE(wait_until([&] { return count_of(run({"status"}).output, "Ignored") > 0; }, Seconds(20)));
    EXPECT_THAT(run({"status", "--strict"}), Ends(1, "name nothing.*jobs:1: "));
    EXPECT_EQ(discoveries(), 1);
}

TEST_F(Commands, ClientsThatStallOrSendNonsenseHoldUpNothing) {
    std::vector<Connection> stalled;
    for (unsigned i = 0; i < 8; ++i) {
        send(stalled.emplace_back(Connection::to(socket).value()).descriptor(), "{", 1, 0);
    }
    EXPECT_TRUE(is_safe(rerouted(trial)));
    EXPECT_THAT(run({"status"}), Ends(0, "^OK"));
    for (const std::string& nonsense :
         {std::string("\xFF\x01"), std::string("[]"), std::string(R"({"command":"drain","names":7})"),
          std::string(R"({"command":"restore"})"), std::string(R"({"command":"reboot"})"),
          std::string(100'000, '[')}) {
        Connection client = Connection::to(socket).value();
        client.send_line(nonsense);
        EXPECT_THAT(client.read_line(std::chrono::seconds(20), 1000),
                    testing::Optional(HasSubstr("\"kind\":2")));
    }
    Connection flood = Connection::to(socket).value();
    EXPECT_FALSE(flood.send_line(std::string(8 << 20, 'x')));
    const Connection last = Connection::to(socket).value();
    EXPECT_EQ(trial.sm().terminate().status, 0);
    EXPECT_FALSE(exists(socket));
}

TEST_F(Commands, AreForTheOwnerOfTheSocketAlone) {
    using std::filesystem::perms;
    EXPECT_EQ(std::filesystem::status(socket).permissions(), perms::owner_read | perms::owner_write);
    EXPECT_THAT([&] { CommandSocket(socket, {}); },
                testing::ThrowsMessage<Error>(HasSubstr("another opensm listens")));
    const std::filesystem::path plain = files.write("plain", "kept");
    EXPECT_THROW(CommandSocket(plain, {}), Error);
    EXPECT_EQ(files.read("plain"), "kept");
}

TEST(TwoManagers, GetFilesOfTheirOwnByThePortsGuidAndWarnOfASharedOne) {
    const ScratchFolder shared;
    const OpensmSettings settings = with_engines(
        "weave", {fmt::format("event_plugin_options --status-file {0}/%g.json --metrics-file {0}/m.prom",
                              shared.path().string())});
    OpensmSettings other = settings;
    other.host = "L1-h0";
    Trial first(Sketch::tree(2, 3, 2).plan(), settings);
    routed(first);
    Trial second(Sketch::tree(2, 3, 2).plan(), other);
    routed(second);
    rerouted(first);
    await_log(first.sm(), "another process writes", 1);
    EXPECT_THAT(operate(first.sim(), first.sm(), {"status", "--strict"}), Ends(1, "m.prom too; .*%g"));
    EXPECT_EQ(std::ranges::count_if(
                  std::filesystem::directory_iterator(shared.path()),
                  [](const auto& file) { return file.path().filename().string().starts_with("0x"); }),
              2);
}

}  // namespace
}  // namespace ibweave

// `ibweave follow` against stock OpenSM's `file` engine, with no plugin of ours in it.
#include <csignal>

#include "analysis/verify/verify.h"
#include "generators/generate.h"
#include "tests/e2e/commands.h"
#include "tests/e2e/switches.h"

namespace ibweave {
namespace {

class Following : public testing::TestWithParam<const char*> {
protected:
    OpensmSettings with_file_engine() const {
        // Without a file, it routes as minhop does.
        return {.options = {"routing_engine file",
                            "lfts_file " + (folder.path() / "tables/opensm-lfts.dump").string()},
                .plugins = {built_file("libwatcher.so")}};
    }
    Invocation follow(std::vector<std::string> flags) {
        flags.insert(flags.begin(), {built_file("ibweave"), "follow", "tables"});
        return trial.sim().attach({flags});
    }
    std::string signal() { return fmt::format("kill -HUP {}", trial.sm().process().id()); }
    Outcome follow_once() { return Process(follow({"--once", "--command", signal()}), folder).finish(); }

    const ScratchFolder folder;
    Trial trial{generate(GetParam()), with_file_engine()};
};

TEST_P(Following, RepairsAFaultAndTakesTheCableBackInSafeStages) {
    ASSERT_TRUE(trial.first_sweep());
    ASSERT_THAT(follow_once(), Ends(0, "SAFE: every route arrives"));
    const RecordedSweep first = rerouted(trial);
    ASSERT_TRUE(is_safe(first));
    trial.sm().folder().write("blocks.txt", "");
    Switches switches(trial.sm(), first);

    Process following(follow({"--interval", "1", "--command", signal()}), folder);
    const auto await_rounds = [&](std::size_t count) {
        ASSERT_TRUE(wait_until([&] { return count_of(following.output(), "SAFE: ") >= count; }, Seconds(60)))
            << following.output() << following.errors();
    };
    await_rounds(1);
    EXPECT_THAT(following.output(), testing::HasSubstr("no entry changed"));
    const CableId cable = switch_cables(first.fabric).back();
    trial.unplug(cable);
    await_rounds(2);
    following.signal(SIGTERM);
    following.finish();
    ASSERT_THAT(follow_once(), Ends(0, ""));
    EXPECT_THAT(following.output(), testing::HasSubstr("lost the cable from"));
    EXPECT_TRUE(switches.were_safe(switches.stages(), {cable}));
    EXPECT_TRUE(is_safe(Fabric(without(first.fabric.plan(), {}, {cable})), {switches.held()}));

    trial.replug(cable);
    ASSERT_THAT(follow_once(), Ends(0, " 0 dark"));
    const UpdatePlan back = switches.stages();
    EXPECT_TRUE(switches.were_safe(back, {}));
    EXPECT_TRUE(switches.darkened_no_pair(back, {}));
    EXPECT_EQ(verify(first.fabric, {switches.held()}).peak_load,
              verify(first.fabric, first.tables).peak_load);

    trial.unplug(cable);
    EXPECT_THAT(Process(follow({"--once", "--command", "echo no such manager; false"}), folder).finish(),
                Ends(1, "status 1: no such manager"));
    EXPECT_THAT(Process(follow({"--once", "--command", "true", "--stage-timeout", "1"}), folder).finish(),
                Ends(1, "has not got its entries after 1 s"));
}

INSTANTIATE_TEST_SUITE_P(Shapes, Following, testing::Values("xgft:3,4:1,3", "kns:4,2,1"));

TEST(Doctor, SeesThatMaxOpVlsWouldTakeTheHostsOfARunningFabricDown) {
    Trial trial(Sketch::tree(2, 3, 2).plan(), {.options = {"max_op_vls 2"}});
    ASSERT_TRUE(trial.first_sweep());
    const auto doctor = [&](const char* conf) {
        const Invocation tool{
            {built_file("ibweave"), "doctor", "-F", trial.sim().folder().write("conf", conf)},
            {{"LD_PRELOAD", built_file("libibweave_mock_verbs.so")}, {"MOCK_PORTS", ""}}};
        return trial.sim().run_client(tool).output;
    };
    EXPECT_THAT(doctor("max_op_vls 2"), testing::ContainsRegex("6 hosts, 5 switches.*ok +VLs"));
    EXPECT_THAT(doctor(""), testing::ContainsRegex("problem +VLs +6 host links would go down.*max_op_vls 2"));
}

}  // namespace
}  // namespace ibweave

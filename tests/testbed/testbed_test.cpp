#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "base/error.h"
#include "testbed/opensm.h"
#include "testbed/preload.h"

namespace ibweave {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

// near - left = right - far
constexpr std::string_view kTwoSwitchNet = R"(Hca 1 "near"
[1] "left"[1]

Hca 1 "far"
[1] "right"[1]

Switch 4 "left"
[1] "near"[1]
[2] "right"[2]
[3] "right"[3]

Switch 4 "right"
[1] "far"[1]
[2] "left"[2]
[3] "left"[3]
)";

class ScopedVariable {
public:
    ScopedVariable(const char* name, const std::string& value) : name_(name) {
        setenv(name, value.c_str(), 1);
    }
    ~ScopedVariable() { unsetenv(name_); }

private:
    const char* name_;
};

TEST(Testbed, SweepsAgainAfterAConsoleCommand) {
    Ibsim sim(kTwoSwitchNet);
    Opensm sm(sim, {.options = {"log_flags 0x43"}});
    ASSERT_EQ(sm.wait(), Sweep::Up);
    EXPECT_THAT(sm.folder().read("opensm-lfts.dump"), HasSubstr("'far'"));
    sim.console(R"(Unlink "far"[1])");
    ASSERT_EQ(sm.resweep(), Sweep::Up);
    EXPECT_THAT(sm.folder().read("opensm-lfts.dump"), Not(HasSubstr("'far'")));
    EXPECT_THAT([&] { sim.console(R"(Unlink "nobody"[1])"); }, ThrowsMessage<Error>(HasSubstr("not found")));
}

TEST(Testbed, RunsAClientFromAnyHost) {
    const Ibsim sim(kTwoSwitchNet);
    EXPECT_THAT(sim.run({"smpquery", "-D", "nodedesc", "0"}).output, HasSubstr("near"));
    EXPECT_THAT(sim.run({"smpquery", "-D", "nodedesc", "0"}, "far").output, HasSubstr("far"));
}

TEST(Testbed, StartsAClientAgainThatCrashed) {
    const Ibsim sim(kTwoSwitchNet);
    EXPECT_EQ(sim.run({"bash", "-c", "[[ -e ran ]] || { : >ran; kill -SEGV $$; }; echo again"}).output,
              "again\n");
    EXPECT_EQ(sim.run({"bash", "-c", "kill -SEGV $$"}).status, 128 + SIGSEGV);
}

TEST(Testbed, ReportsARefusal) {
    const Ibsim sim(kTwoSwitchNet);
    Opensm sm(sim, {.options = {"routing_engine torus-2QoS,no_fallback"}});
    EXPECT_EQ(sm.wait(), Sweep::Refused);
}

TEST(Testbed, KeepsOpensmAttachedWhateverTheOptionsSay) {
    const Ibsim sim(kTwoSwitchNet);
    Opensm sm(sim, {.options = {"daemon TRUE", "log_file elsewhere.log", "log_prefix site",
                                "console loopback", "console_port 0"}});
    EXPECT_EQ(sm.wait(), Sweep::Up);
    EXPECT_TRUE(sm.process().running());
    // opensm takes the last line for a key.
    const std::string conf = sm.folder().read("opensm.conf");
    EXPECT_EQ(conf.rfind("\nconsole "), conf.rfind("\nconsole off\n"));
}

TEST(Testbed, RefusesAnOptionThatWouldBecomeTwo) {
    EXPECT_THROW(require_conf_line("qos TRUE\ndaemon TRUE"), Error);
    EXPECT_THROW(require_conf_line("log_prefix " + std::string(1011, ' ') + "daemon TRUE"), Error);
}

TEST(Testbed, SaysWhyIbsimFailed) {
    EXPECT_THAT([] { const Ibsim sim("Switch 4 \"alone\"\n[1] \"nobody\"[1]\n"); },
                ThrowsMessage<Error>(HasSubstr("ibsim failed")));
}

// The guard is tried on `true`, which touches no adapter should the guard fail.
TEST(Testbed, RefusesAProgramThatWouldRunWithoutUmad2sim) {
    const Ibsim sim(kTwoSwitchNet);
    const auto refused = [&](const std::string& program, const char* reason) {
        EXPECT_THAT([&] { sim.run({program}); }, ThrowsMessage<Error>(HasSubstr(reason))) << program;
    };
    EXPECT_EQ(sim.run({"true"}).status, 0);

    const auto script = sim.folder().write("script", "#!/bin/true\n");
    permissions(script, std::filesystem::perms::owner_all);
    refused(script, "would not be preloaded");

    const auto privileged = sim.folder().path() / "privileged";
    copy_file(find_program("true"), privileged);
    permissions(privileged, std::filesystem::perms::owner_all | std::filesystem::perms::set_uid);
    refused(privileged, "would not be preloaded");
    {
        const ScopedVariable library("IBWEAVE_UMAD2SIM", sim.folder().path() / "absent.so");
        refused("true", "is missing");
    }
    const ScopedVariable library("IBWEAVE_UMAD2SIM", sim.folder().write("broken.so", "not a library"));
    refused("true", "would not be preloaded");
}

TEST(Testbed, LeavesNothingBehind) {
    std::filesystem::path folder;
    pid_t opensm = 0;
    {
        const Ibsim sim(kTwoSwitchNet);
        Opensm sm(sim, {});
        sm.wait();
        folder = sm.folder().path();
        opensm = sm.process().id();
    }
    EXPECT_FALSE(exists(folder));
    EXPECT_FALSE(std::filesystem::exists(fmt::format("/proc/{}", opensm)));
}

}  // namespace
}  // namespace ibweave

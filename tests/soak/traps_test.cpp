// Here so that the sanitizers see the way of a trap, from OpenSM's dispatcher to the healed tables.
#include "generators/generate.h"
#include "tests/e2e/support/subnet.h"

namespace ibweave {
namespace {

TEST(Traps, HealADeadCrossbar) {
    const Fabric whole(generate("kns:4,2,1"));
    OpensmSettings settings = with_engines("weave");
    settings.sweeps_on_traps = true;
    Trial trial(whole.plan(), settings);
    routed(trial);
    const std::optional<RecordedSweep> after = trial.fail(whole.switches().back().guid, std::nullopt);
    EXPECT_TRUE(after && is_safe(*after));
    EXPECT_THAT(trial.sm().sweep_log(), testing::HasSubstr("healed the loss of the switch"));
    EXPECT_EQ(trial.sm().terminate().status, 0);
}

}  // namespace
}  // namespace ibweave

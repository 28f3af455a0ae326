#include "frontend/errand.h"

#include <gtest/gtest.h>

namespace ibweave {
namespace {

TEST(Errand, GivesUpOnAJobThatHangsAndStillGetsItsResult) {
    Errand<int> errand(std::chrono::milliseconds(1));
    std::promise<void> gate;
    const auto hang = [opened = gate.get_future().share()] {
        opened.wait();
        return 1;
    };
    EXPECT_EQ(errand.run(hang), std::nullopt);
    EXPECT_EQ(errand.run([] { return 2; }), std::nullopt);
    EXPECT_EQ(errand.take_late_result(), std::nullopt);

    gate.set_value();
    std::optional<int> late;
    for (; !late; late = errand.take_late_result()) std::this_thread::yield();
    EXPECT_EQ(late, 1);
    EXPECT_EQ(errand.take_late_result(), std::nullopt);
}

}  // namespace
}  // namespace ibweave

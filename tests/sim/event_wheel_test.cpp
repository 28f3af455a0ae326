#include "sim/event_wheel.h"

#include <gtest/gtest.h>

namespace ibweave::sim {
namespace {

TEST(EventWheel, KeepsEachEventToItsTickHoweverFarOff) {
    EventWheel wheel(10);
    std::size_t waiting = 0;
    while (wheel.now() < 5000) {
        for (const Tick due : wheel.current().due_streams) {
            EXPECT_EQ(due, wheel.now());
            --waiting;
        }
        for (const Tick delay :
             {Tick{1}, wheel.span(), wheel.span() + 1, 3 * wheel.span(), 1 + wheel.now() * 7 % 4000}) {
            if (wheel.now() >= 100) break;
            wheel.after(delay).due_streams.push_back(wheel.now() + delay);
            ++waiting;
        }
        wheel.advance();
    }
    EXPECT_EQ(waiting, 0U);
}

}  // namespace
}  // namespace ibweave::sim

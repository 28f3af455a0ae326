#include <gtest/gtest.h>

#include <atomic>
#include <future>

#include "generators/generate.h"
#include "tests/manager/fake/mishaps.h"

namespace ibweave::fake {
namespace {

// As in the plugin: path queries read the View, and the status is composed on a thread of its own.
TEST(Threads, ReadWhatTheManagerPublishesWhileItGoesOn) {
    FakeFabric fabric(generate("xgft:3,5:1,3"), 1);
    FakeOpensm opensm(fabric, {.qos = true, .has_multicast = true, .routing = {.threads = 3}}, 1);
    opensm.sweep();

    std::atomic<bool> is_over = false;
    std::future<unsigned> queries = std::async(std::launch::async, [&] {
        unsigned answered = 0;
        do {
            if (const std::shared_ptr<const View> view = opensm.view())
                answered += view->to_send().unicast.lid_count() > 0;
            std::this_thread::yield();
        } while (!is_over);
        return answered;
    });
    std::future<Status> status;
    opensm.after_packet = [&] {
        status = std::async(std::launch::async, [standing = opensm.standing(), now = opensm.now()] {
            return StatusComposer().compose(standing, now, 0);
        });
    };

    Mishaps mishaps(fabric, opensm, 1);
    for (int event = 0; event < 20; ++event) {
        mishaps.next();
        opensm.sweep();
    }
    is_over = true;
    EXPECT_GT(queries.get(), 0U);
    ASSERT_TRUE(status.valid());
    EXPECT_TRUE(status.get().master);
}

}  // namespace
}  // namespace ibweave::fake

#include "base/parallel.h"

#include <gmock/gmock.h>

#include <latch>

#include "base/error.h"
#include "tests/support/no_threads.h"

namespace ibweave {
namespace {

TEST(Threads, RunEachIndexOnceInLoopAfterLoop) {
    const Workers workers(4);
    for (std::size_t count = 0; count < 200; ++count) {
        std::vector<int> runs(count);
        std::vector<std::size_t> by_worker(workers.count());
        workers.for_each(count, [&](std::size_t index, unsigned worker) {
            ++runs[index];
            ++by_worker.at(worker);
        });
        ASSERT_THAT(runs, testing::Each(1));
    }
}

TEST(Threads, WorkAtTheSameTime) {
    std::latch all_here(3);
    std::vector<unsigned> workers(3);
    parallel_for(3, 3, [&](std::size_t index, unsigned worker) {
        workers[index] = worker;
        all_here.arrive_and_wait();
    });
    EXPECT_THAT(workers, testing::UnorderedElementsAre(0, 1, 2));
}

TEST(Threads, RunALoopWithinALoop) {
    const Workers workers(3);
    std::atomic<int> runs = 0;
    workers.for_each(
        20, [&](std::size_t, unsigned) { workers.for_each(30, [&](std::size_t, unsigned) { ++runs; }); });
    EXPECT_EQ(runs, 600);
}

TEST(Threads, CarryAnExceptionOutAndGoOn) {
    const Workers workers(4);
    const auto fail_once = [](std::size_t index, unsigned) {
        if (index == 50) throw Error("at {}", index);
    };
    for (int loop = 0; loop < 2; ++loop)
        EXPECT_THAT([&] { workers.for_each(100, fail_once); },
                    testing::ThrowsMessage<Error>(testing::HasSubstr("at 50")));
}

TEST(Threads, ThatCannotStartLeaveTheWorkToTheCaller) {
    const NoThreads none;
    ASSERT_THROW(std::thread([] {}).join(), std::system_error);
    std::vector<unsigned> workers;
    parallel_for(100, 4, [&](std::size_t, unsigned worker) { workers.push_back(worker); });
    EXPECT_EQ(workers, std::vector<unsigned>(100, 0));
}

}  // namespace
}  // namespace ibweave

#include "tests/engines/helpers.h"
#include "tests/support/no_threads.h"

namespace ibweave {
namespace {

TEST(Threads, GiveTheSameTables) {
    for (const char* spec : {"xgft:4,4,4:1,3,2", "kns:4,2,2", "random:20,4,2"}) {
        const Fabric whole(generate(spec));
        const Fabric damaged(generate(spec, {.cut = 2}));
        const auto tables_with = [&](unsigned threads) {
            const Request request{.options = {.threads = threads}, .qos = true};
            const Routing first = route(whole, "path2sl", request);
            return std::pair(first.tables.unicast,
                             route_from(whole, first, damaged, "path2sl", request).tables.unicast);
        };
        EXPECT_TRUE(tables_with(1) == tables_with(3)) << spec;
    }
}

TEST(Threads, GiveTheSameTablesWhenTwoWorkersShareTheRounds) {
    const Fabric fabric(generate("xgft:9,10,10:1,3,3", {.cut = 3, .absent = 80}));
    EXPECT_TRUE(route(fabric, "weave", {.options = {.threads = 1}}).tables.unicast ==
                route(fabric, "weave", {.options = {.threads = 3}}).tables.unicast);
}

TEST(Threads, ThatCannotStartChangeNoEntry) {
    const Fabric fabric(generate("xgft:4,4,4:1,3,2", {.cut = 2}));
    const ForwardingTables usual = route(fabric, "weave", {.options = {.threads = 4}}).tables.unicast;
    const NoThreads none;
    EXPECT_TRUE(route(fabric, "weave", {.options = {.threads = 4}}).tables.unicast == usual);
}

}  // namespace
}  // namespace ibweave

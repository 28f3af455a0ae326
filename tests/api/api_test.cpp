#include <future>

#include "tests/api/public.h"

namespace ibweave::v1 {
namespace {

class Library : public testing::Test {
protected:
    const Fabric tree = Fabric::generate("xgft:4,4:1,4");
    const Tables tables = route(tree);
    // D-mod-K puts both on one cable.
    const Demand colliding{.flows = {{"node00000", "node00004"}, {"node00001", "node00008"}}};
    const ScratchFolder folder;
};

TEST_F(Library, RoutesAndVerifies) {
    EXPECT_EQ(tree.switches().size(), 8);
    ASSERT_EQ(tree.hosts().size(), 16);
    EXPECT_EQ(tree.hosts()[2].name, "node00002 HCA-1");
    EXPECT_EQ(tables.port(tree.switches()[0].guid, tree.hosts()[2].lid), 3);
    EXPECT_FALSE(tables.port(tree.switches()[0].guid, UINT16_MAX));
    EXPECT_THAT(tables.summary(), HasSubstr("D-mod-K"));
    const Verdict verdict = verify(tables);
    EXPECT_TRUE(verdict.safe);
    EXPECT_EQ(verdict.peak_load, 12);
    EXPECT_EQ(verdict.load_bound, 12);
    EXPECT_THAT(route(Fabric::generate("dragonfly:4,2,2"), {.qos = true}).summary(),
                HasSubstr("local, global, local"));
}

TEST_F(Library, ReadsAndWritesWhatTheToolDoes) {
    const std::string tool = IBWEAVE_BINARY_DIR "/ibweave";
    tables.write(folder.path() / "ours");
    ASSERT_EQ(Process({{tool, "route", "ours", "-o", "tools"}}, folder).finish().status, 0);
    for (const std::string file : {"/opensm-lfts.dump", "/ibweave-basis.json"})
        EXPECT_EQ(folder.read("ours" + file), folder.read("tools" + file));
    const Tables read = Tables::read(Fabric::read(folder.path() / "tools"), folder.path() / "tools");
    EXPECT_TRUE(compare(tables, read).same);
    read.write(folder.path() / "again");
    EXPECT_EQ(folder.read("again/ibweave-basis.json"), folder.read("tools/ibweave-basis.json"));
    EXPECT_TRUE(
        compare(reroute(tree.without("spine-1"), read), reroute(tree.without("spine-1"), tables)).same);
}

TEST_F(Library, FindsTheFaultsOfStaleTables) {
    tables.write(folder.path());
    const Tables stale = Tables::read(tree.without("leaf-0:5"), folder.path());
    const Verdict verdict = verify(stale);
    EXPECT_FALSE(verdict.safe);
    EXPECT_EQ(verdict.unreachable_pairs, 24);
    EXPECT_EQ(compare(tables, stale).lost_pairs, 24);
    EXPECT_GT(simulate(stale).lost_packets, 0);
    EXPECT_THAT(message_of([&] { plan_update(tables, stale); }), HasSubstr("24 host pairs"));
}

TEST_F(Library, PlansStagesThatLeadToTheNewTables) {
    const Tables after = reroute(tree.without("leaf-0:5"), tables);
    const UpdatePlan plan = plan_update(tables, after);
    EXPECT_EQ(plan.dark_pairs, 0);
    std::map<std::pair<std::uint64_t, std::uint16_t>, unsigned> written;
    for (const Stage& stage : plan.stages) {
        for (const Stage::Entry& entry : stage.entries) written[{entry.switch_guid, entry.lid}] = entry.port;
    }
    unsigned changed = 0;
    for (const Node& at : tree.switches()) {
        for (const Node& to : tree.hosts()) {
            const auto entry = written.find({at.guid, to.lid});
            changed += entry != written.end();
            EXPECT_EQ(entry != written.end() ? entry->second : tables.port(at.guid, to.lid),
                      after.port(at.guid, to.lid));
        }
    }
    EXPECT_GT(changed, 0);
    EXPECT_EQ(compare(tables, after).changed_entries, changed);
}

TEST_F(Library, FitsRoutesToADemand) {
    EXPECT_NEAR(simulate(tables, {}, colliding).throughput, 0.5, 0.02);
    EXPECT_NEAR(simulate(route(tree, {}, colliding), {}, colliding).throughput, 1, 0.02);
    EXPECT_THAT(route(tree, {}, {{{"7", {"node00000", "node00004", "nobody"}}}}).warnings(),
                ElementsAre(HasSubstr("nobody")));
}

TEST_F(Library, ThrowsOnlyItsError) {
    const std::pair<std::function<void()>, const char*> faults[]{
        {[&] { Fabric::read(folder.path() / "missing"); }, "missing"},
        {[] { Fabric::generate("nonsense:1"); }, "nonsense"},
        {[&] { tree.without("leaf-9"); }, "leaf-9"},
        {[&] { Tables::read(tree, folder.write("empty", "")); }, "empty"},
        {[&] { tables.write(folder.write("file", "") / "below"); }, "below"},
        {[&] { tables.port(7, 1); }, "no switch 0x0000000000000007"},
        {[&] { route(tree, {"nue"}); }, "choose among weave"},
        {[&] { route(tree, {"dragonfly"}); }, "not a Dragonfly"},
        {[&] { route(tree, {.flags = "--threads x"}); }, "--threads"},
        {[&] { route(tree, {.flags = "--help"}); }, "--help"},
        {[&] { route(tree, {.flags = "--engine-file " IBWEAVE_BINARY_DIR "/libibweave-routing.so"}); },
         "ibweave_engine_v1"},
        {[&] {
             route(tree, {}, {.flows = {{"node00000", "node00001", std::nan("")}}});
         },
         "share"},
        {[&] { simulate(tables, {.load = -1}); }, "load"},
        {[&] { simulate(tables, {.congestion_control = "x"}); }, "dcqcn"},
        {[&] {
             simulate(tables, {}, {.flows = {{"node00000", "nobody"}}});
         },
         "nobody"}};
    for (const auto& [call, words] : faults) EXPECT_THAT(message_of(call), HasSubstr(words));
}

TEST_F(Library, IsSharedByThreads) {
    const auto work = [&] {
        return simulate(reroute(tree.without("spine-0"), tables), {.duration = 100}).throughput;
    };
    std::future<double> one = std::async(std::launch::async, work),
                        other = std::async(std::launch::async, work);
    EXPECT_EQ(one.get(), other.get());
}

}  // namespace
}  // namespace ibweave::v1

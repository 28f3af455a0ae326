// Safe tables are spoilt in one place, saved and read back. The verdict must be that of the oracle.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "analysis/verify/judgement.h"
#include "base/shuffler.h"
#include "formats/folders/fabric_file.h"
#include "formats/folders/folder.h"
#include "formats/folders/tables_file.h"
#include "generators/generate.h"
#include "process/scratch_folder.h"
#include "tests/analysis/oracle.h"
#include "tests/support/by_name.h"

namespace ibweave {
namespace {

using Grade = Judgement::Grade;

Routed safe_case(Shuffler& random) {
    const std::array specs{"random:8,3,1", "xgft:2,3:1,1", "kns:3,2,1", "ring:6,1", "torus:3,4:1"};
    Routed routed(generate(specs.at(random.below(specs.size())),
                           {.scramble = true, .seed = random.below(1000)}, {.lmc = random.below(3) == 0}));
    routed.tables =
        route(routed.fabric, "weave", {.options = {.threads = 1}, .qos = random.below(2) == 0}).tables;
    return routed;
}

ChannelId any_link(const Fabric& fabric, Shuffler& random) {
    while (true) {
        const ChannelId id(random.below(fabric.channels().size()));
        if (fabric.channels()[id].joins_switches()) return id;
    }
}

void spoil_an_entry(Routed& routed, Shuffler& random) {
    const Channel& link = routed.fabric.channels()[any_link(routed.fabric, random)];
    const Endpoint& to = routed.fabric.endpoints()[random.below(routed.fabric.endpoints().size())];
    routed.tables.unicast.set(link.from, to.lid_at(random.below(to.lid_count)),
                              random.below(4) == 0 ? kNoPort : link.port);
}

// Pulls one, or swaps the ends of two.
void spoil_a_cable(Routed& routed, Shuffler& random) {
    FabricPlan plan = routed.fabric.plan();
    const CableId one = routed.fabric.channels()[any_link(routed.fabric, random)].cable;
    const CableId other = routed.fabric.channels()[any_link(routed.fabric, random)].cable;
    std::swap(plan.cables[one].b, plan.cables[other].b);
    routed.fabric = Fabric(random.below(2) == 0 ? plan : without(routed.fabric.plan(), {}, {one}));
}

void spoil_a_vl(Routed& routed, Shuffler& random) {
    const ChannelId out = any_link(routed.fabric, random);
    const std::array vls{0, 1, 9, 15};
    routed.map_port(out, every_sl_on(vls.at(random.below(vls.size()))));
}

struct Truth {
    bool serves_hosts, passes;
    std::size_t unreachable;
};

Truth truth_about(const Routed& routed) {
    const Oracle oracle(
        routed, [](auto&&...) { return std::vector{Sl{0}, Sl{1}, Sl{2}, Sl{3}, Sl{4}, Sl{15}}; }, false);
    const bool serves_hosts =
        oracle.hosts.lost == 0 && !oracle.hosts.blocked && !oracle_has_cycle(oracle.hosts.waits);
    return {serves_hosts, serves_hosts && oracle.management.lost == 0 && !oracle.management.blocked,
            oracle.hosts.lost_pairs.size()};
}

Routed read_back(const ScratchFolder& folder) {
    Warnings warnings;
    Routed routed(read_fabric(folder.path(), {}, warnings).plan());
    routed.tables = read_tables(folder.path(), routed.fabric, warnings);
    return routed;
}

Grade expect_the_truth(const Routed& read, const Truth& truth) {
    const Judgement judgement = judge(read.fabric, read.tables, read.verdict());
    EXPECT_EQ(judgement.serves_hosts(), truth.serves_hosts) << judgement.headline;
    EXPECT_EQ(judgement.passes(), truth.passes) << judgement.headline;
    EXPECT_EQ(judgement.unreachable_host_pairs, truth.unreachable) << judgement.headline;
    EXPECT_EQ(judgement.headline.starts_with("UNSAFE"), !truth.serves_hosts) << judgement.headline;
    return judgement.grade;
}

TEST(SpoiltTables, GetTheVerdictOfTheOracle) {
    std::map<Grade, unsigned> seen;
    for (unsigned seed = 0; seed < 240 && !HasFailure(); ++seed) {
        SCOPED_TRACE(fmt::format("seed {}", seed));
        Shuffler random(seed);
        Routed routed = safe_case(random);
        std::array{spoil_an_entry, spoil_a_cable, spoil_a_vl}.at(seed % 3)(routed, random);
        const ScratchFolder folder;
        write_tables(folder.path(), routed.fabric, routed.tables);
        ++seen[expect_the_truth(read_back(folder), truth_about(routed))];
    }
    for (const Grade grade : {Grade::Unreachable, Grade::Unsafe, Grade::SafeForHosts, Grade::Safe})
        EXPECT_GE(seen[grade], 5) << raw(grade);
}

// Where too little is gone to tell, the verdict is on what is left. It must still be about all of the hosts.
TEST(SpoiltTables, ThatAreCutShortAreRefusedOrJudgedAsTheyStand) {
    unsigned refused = 0, judged = 0;
    for (unsigned seed = 0; seed < 200 && !HasFailure(); ++seed) {
        Shuffler random(seed);
        const Routed routed = safe_case(random);
        const ScratchFolder folder;
        write_tables(folder.path(), routed.fabric, routed.tables);
        const char* name =
            std::array{kTopologyName, kLftsName, kSl2vlName}.at(seed % (routed.tables.sl2vl.empty() ? 2 : 3));
        const std::filesystem::path file = folder.path() / name;
        const std::size_t size = file_size(file);
        resize_file(file, size - 1 - random.below(seed % 4 == 0 ? 40 : size - 1));
        SCOPED_TRACE(fmt::format("seed {}: {} bytes of {} in {}", seed, file_size(file), size, name));
        try {
            const Routed read = read_back(folder);
            const Grade grade = expect_the_truth(read, truth_about(read));
            EXPECT_TRUE(grade < Grade::NothingToCheck ||
                        read.fabric.hosts().size() == routed.fabric.hosts().size());
            ++judged;
        } catch (const Error& refusal) {
            EXPECT_THAT(refusal.what(), testing::ContainsRegex(fmt::format(
                                            "{0}:[0-9]+|({0}.* it|SL2VL dump) is truncated", name)));
            ++refused;
        }
    }
    EXPECT_GE(refused, 50);
    EXPECT_GE(judged, 5);
}

}  // namespace
}  // namespace ibweave

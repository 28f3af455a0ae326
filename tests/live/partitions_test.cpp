// The P_Keys that the real OpenSM sets, as `dump` saves them, beside the file that it was given.
#include "findings/partition_review.h"
#include "formats/lists/partitions_conf.h"
#include "tests/live/dump.h"

namespace ibweave {
namespace {

class LivePartitions : public DumpTest {
protected:
    void SetUp() override {
        const auto guid = [&](const char* host) {
            return guid_text(fabric.endpoints()[endpoint_named(fabric, host)].guid);
        };
        conf =
            folder.write("conf", fmt::format("a=0x10, defmember=full : {0}, {1},\n {2}=limited;\nb : "
                                             "{1}=both, {2};\na : {0}=limited;\n0x30 : ALL_CAS, SELF=full;\n",
                                             guid("L1-h0"), guid("L2-h0"), guid("big-h3")));
        start(fabric.plan(), {"partition_config_file " + conf.string()});
    }

    std::filesystem::path conf;
};

TEST_F(LivePartitions, OfADumpAreThoseOfTheFile) {
    ASSERT_EQ(dump({"--no-lanes"}).status, 0);
    const Fabric found = read_fabric(saved, {}, warnings);
    Tables tables = read_tables(saved, found, warnings);
    ASSERT_TRUE(tables.partitions) << testing::PrintToString(warnings);
    tables.partition_rules = std::make_shared<PartitionRules>(read_partitions_conf(conf, found, warnings));
    const PartitionReview review(found, tables);
    EXPECT_EQ(review.partitions.size(), 4);
    for (const PartitionReview::Difference& each : review.differences) ADD_FAILURE() << each.words;
    const auto may_talk = [&](const char* a, const char* b) {
        return tables.partitions->may_talk(endpoint_named(found, a), endpoint_named(found, b));
    };
    EXPECT_TRUE(may_talk("L1-h0", "L2-h0"));
    EXPECT_FALSE(may_talk("L1-h0", "big-h3"));
}

}  // namespace
}  // namespace ibweave

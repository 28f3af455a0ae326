#include "formats/pairs/pair_files.h"
#include "process/scratch_folder.h"
#include "tests/pairs/site.h"
#include "tests/support/refusal.h"
#include "tests/support/sketch.h"

namespace ibweave::pairs {
namespace {

using testing::HasSubstr;

class PairFiles : public testing::Test {
protected:
    // "a>b 97.5" for each result.
    std::string read(const std::string& text) {
        folder_.write("results", text);
        std::vector<std::string> all;
        for (const auto& [test, gbps] : read_pair_results({folder_.path() / "results"}, names_, warnings_))
            all.push_back(fmt::format("{}>{} {:.4g}", fabric_.endpoint_node(test.source).description[0],
                                      fabric_.endpoint_node(test.destination).description[0], gbps));
        return fmt::to_string(fmt::join(all, ", "));
    }
    std::string perftest(const char* title, const char* unit, const char* average) const {
        return fmt::format(
            "-----\n      {0} BW Test\n Dual-port : OFF\t\tDevice : mlx5_0\n local address: LID {1:#04x} QPN "
            "0x32\n"
            " remote address: LID {2:#04x} QPN 0x3a\n-----\n #bytes  #iterations  BW peak[{3}]  BW "
            "average[{3}]  MsgRate[Mpps]\n"
            " 65536  5000  0.00  {4} \t\t 0.18\n-----\n",
            title, raw(lid_named(fabric_, "a HCA-1")), raw(lid_named(fabric_, "b HCA-1")), unit, average);
    }

    const Fabric fabric_ =
        Sketch().adapter("a HCA-1", "S").adapter("b HCA-1", "S").adapter("=c, \"x\"", "S").build();
    const Names names_{fabric_};
    ScratchFolder folder_;
    Warnings warnings_;
};

TEST_F(PairFiles, GiveTheSameResultsHoweverTheyWereSaved) {
    for (const char* text :
         {"source,destination,gbps\na HCA-1,b HCA-1,97.5\nb HCA-1,a HCA-1,\n",
          "\xEF\xBB\xBF"
          "Run of Monday\r\n\r\nGbps;Round;Destination;SOURCE\r\n97,5;1;b;a\r\n;;;\r\nfailed;1;a;b\r\n",
          "a HCA-1\tb HCA-1\t97.5",
          "# by hand\nround,source,destination,gbps\n1,\"a HCA-1\",\"b HCA-1\",\"97,5\"\n"})
        EXPECT_EQ(read(text), "a>b 97.5") << text;
    EXPECT_THAT(warnings_, testing::IsEmpty());
}

TEST_F(PairFiles, NameWhatCannotBeRead) {
    EXPECT_THAT(refusal([&] { read("round,source,destination\n1,a,b\n"); }),
                HasSubstr("results:1: no column is called gbps"));
    EXPECT_THAT(refusal([&] { read("source,destination,gbps\na,b,97,5\n"); }),
                HasSubstr("results:2: this row has more cells"));
    EXPECT_THAT(refusal([&] { read("source,destination,gbps\na,b,12 GB/s\n"); }),
                HasSubstr("is no bandwidth"));
    EXPECT_THAT(refusal([&] { read("source,destination,gbps\na,z,97\n"); }),
                HasSubstr("\"z\" names no one adapter"));
    EXPECT_THAT(refusal([&] { read(perftest("RDMA_Write Bidirectional", "Gb/sec", "190")); }),
                HasSubstr("without -b"));
}

TEST_F(PairFiles, OfPerftestKnowTheirUnitAndWhichWayTheDataWent) {
    const std::string server = "* Waiting for client to connect... *\n";
    EXPECT_EQ(read("$ ib_write_bw b\n" + perftest("RDMA_Write", "Gb/sec", "97.50")), "a>b 97.5");
    EXPECT_EQ(read(perftest("Send", "MB/sec", "11622.9")), "a>b 97.5");
    EXPECT_EQ(read(perftest("RDMA_Read", "Gb/sec", "97.50")), "b>a 97.5");
    EXPECT_EQ(read(server + perftest("RDMA_Write", "Gb/sec", "97.50") +
                   perftest("RDMA_Write", "MiB/sec", "1192.1")),
              "b>a 97.5, a>b 10");
}

TEST_F(PairFiles, OfAPlanNameEachAdapterSoThatItIsReadBack) {
    const EndpointId odd = endpoint_named(fabric_, "=c, \"x\""), a = endpoint_named(fabric_, "a HCA-1");
    EXPECT_EQ(test_plan_text(names_, {{{odd, a}}}),
              "round,source,destination\n1,\"'=c, \"\"x\"\"\",a HCA-1\n");
    EXPECT_EQ(read("source,destination,gbps\n\"'=c, \"\"x\"\"\",a HCA-1,5\n"), "=>a 5");
    FabricPlan plan = fabric_.plan();
    plan.nodes[fabric_.endpoints()[odd].node].description = "a HCA-1";
    const Fabric twins(plan);
    EXPECT_THAT(test_plan_text(Names(twins), {{{odd, a}}}),
                testing::ContainsRegex("\n1,0x[0-9a-f]{16},0x[0-9a-f]{16}\n"));
}

}  // namespace
}  // namespace ibweave::pairs

#include <sys/stat.h>

#include "formats/lists/guid_list.h"
#include "formats/lists/host_order.h"
#include "formats/lists/part_list.h"
#include "tests/formats/samples.h"
#include "tests/support/sketch.h"

namespace ibweave {
namespace {

using ListsTest = FilesTest;
using testing::FieldsAre;

TEST_F(ListsTest, ReadsGuidsAndWarnsOfTheRest) {
    const auto file = folder.write(
        "roots", "\xEF\xBB\xBF" + replaced(sample("guid_list/roots"), "\n", "\r\n") + "0x1g\n0X3A leaf");
    EXPECT_THAT(guids_in(read_list_file(file), warnings),
                ElementsAre(FieldsAre(Guid{0x10}, 2), FieldsAre(Guid{0x20}, 3), FieldsAre(Guid{0x3A}, 7)));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("roots:4: 0x0000000000000010 repeats line 2"),
                                      HasSubstr("roots:5: \"spine\" is not a GUID"), HasSubstr("roots:6: ")));
}

TEST_F(ListsTest, ANameAmongGuidsStandsForEachPortThatItFits) {
    const Fabric fabric =
        Sketch().adapter("io mlx5_0", "A").adapter("io mlx5_1", "A").adapter("other", "A").build();
    const auto guid = [&](const char* name) { return fabric.endpoints()[endpoint_named(fabric, name)].guid; };
    EXPECT_THAT(guids_in(read_list_file(folder.write("io", "io # both\nnobody\n")), warnings, &fabric),
                ElementsAre(FieldsAre(guid("io mlx5_0"), 1), FieldsAre(guid("io mlx5_1"), 1)));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("io:2: \"nobody\"")));
}

TEST_F(ListsTest, KeepsWarningsFew) {
    guids_in(read_list_file(folder.write("roots", replaced(std::string(1000, 'x'), "x", "x\n"))), warnings);
    EXPECT_EQ(warnings.size(), 21);
}

TEST_F(ListsTest, NeverWaitsForAPipe) {
    const auto pipe = folder.path() / "pipe";
    ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
    EXPECT_THAT(refusal([&] { guids_in(read_list_file(pipe), warnings); }), HasSubstr("not a regular file"));
    EXPECT_THAT(refusal([&] { parts_in(read_list_file(pipe), Fabric(), warnings); }),
                HasSubstr("not a regular file"));
    EXPECT_THAT(refusal([&] { guids_in(read_list_file("-"), warnings); }), HasSubstr("No such file"));
}

TEST_F(ListsTest, FindsAPartHoweverItIsWritten) {
    const Fabric fabric = sample_fabric();
    for (const std::string name : {"right #2", "'right #2'", "\"right #2\"", "0x20", "0000000000000020",
                                   "S-0000000000000020", "\"s-20\""}) {
        EXPECT_THAT(find_parts(fabric, name), ElementsAre(Part{SwitchId{1}})) << name;
        for (const char* port : {":2", "[2]", "/2", " : 2 "})
            EXPECT_THAT(find_parts(fabric, name + port), ElementsAre(Part{SwitchId{1}, Port{2}}))
                << name << port;
    }
}

TEST_F(ListsTest, PrefersAWholeDescriptionToASwitchAndPort) {
    const Fabric fabric = Sketch().cable("rack/1", "rack").cable("MF0;sw:SX6036/U1", "rack").build();
    EXPECT_THAT(find_parts(fabric, "rack/1"), ElementsAre(Part{switch_named(fabric, "rack/1")}));
    EXPECT_THAT(find_parts(fabric, "\"rack\"/1"), ElementsAre(Part{switch_named(fabric, "rack"), Port{1}}));
    EXPECT_THAT(find_parts(fabric, "MF0;sw:SX6036/U1:1"),
                ElementsAre(Part{switch_named(fabric, "MF0;sw:SX6036/U1"), Port{1}}));
}

TEST_F(ListsTest, RefusesAnUnknownOrAmbiguousPart) {
    const Fabric fabric = sample_fabric();
    EXPECT_THAT(refusal([&] { find_parts(fabric, "middle"); }), HasSubstr("\"middle\" names no switch"));
    EXPECT_THAT(refusal([&] { find_parts(fabric, "left:5"); }), HasSubstr("has ports 1 to 4"));
    EXPECT_THAT(refusal([&] { find_parts(fabric, "left:3"); }), HasSubstr("port 3 has no cable"));
    const Fabric twins = fabric_from(replaced(sample("ibnetdiscover/capture"), "right #2", "left"));
    EXPECT_THAT(refusal([&] { find_parts(twins, "left:1"); }), HasSubstr("same description"));
}

TEST_F(ListsTest, TakesRangesAndCommasAmongParts) {
    const Fabric fabric = Sketch::tree(3, 3, 2).build();
    const auto parts = [&](const std::string& text) {
        std::string names;
        for (const Part& part : find_parts(fabric, text))
            names += fabric.switch_node(part.at).description +
                     (part.port ? fmt::format(":{} ", raw(*part.port)) : " ");
        return names;
    };
    EXPECT_EQ(parts("S[1-2]"), "S1 S2 ");
    for (const char* text : {"L1:3-4", "L1:3,4", "L1:[3-4]", "L1[3-4]", "L1:3, L1:4"})
        EXPECT_EQ(parts(text), "L1:3 L1:4 ") << text;
    EXPECT_EQ(parts("S0,L[0,2]:3-4,S2"), "S0 L0:3 L0:4 L2:3 L2:4 S2 ");
    EXPECT_THAT(refusal([&] { parts("S[1-3]"); }), HasSubstr("\"S3\" names no switch"));
    EXPECT_THAT(refusal([&] { parts("L1:5-6"); }), HasSubstr("not 6"));
    EXPECT_THAT(refusal([&] { parts("S[0-99999]"); }), HasSubstr("limit"));
    EXPECT_EQ(
        parts_in(read_list_file(folder.write("drain", "S[0-1] # row 2\nL2:3-5\n")), fabric, warnings).size(),
        5);
    EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(ListsTest, ReadsADrainFile) {
    const auto file = folder.write("drain", sample("part_list/drain") + "gone\nleft\nright #2 # all of it\n");
    EXPECT_THAT(parts_in(read_list_file(file), sample_fabric(), warnings),
                ElementsAre(Part{SwitchId{0}}, Part{SwitchId{1}, Port{1}}, Part{SwitchId{0}, Port{2}},
                            Part{SwitchId{1}, Port{2}}, Part{SwitchId{1}}));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("drain:6: \"gone\" names no switch")));
}

TEST_F(ListsTest, WritesTheHostOrderWithGaps) {
    const Fabric fabric = sample_fabric();
    EXPECT_EQ(host_order_text(fabric, {fabric.hosts()[1], kNone, fabric.hosts()[0]}),
              "0x0006\tb HCA-1\n0xFFFF\tDUMMY\n0x0004\ta HCA-1\n");
}

}  // namespace
}  // namespace ibweave

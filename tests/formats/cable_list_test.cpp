#include "formats/topology/cable_list.h"

#include "generators/generate.h"
#include "tests/formats/samples.h"
#include "tests/support/sketch.h"

namespace ibweave {
namespace {

class CableList : public FilesTest {
protected:
    std::string complaint(const std::string& rows) {
        return refusal([&] { fabric_from("From,From port,To,To port,Rate,To type\n" + rows); });
    }
};

std::set<std::set<std::string>> cables_by_name(const Fabric& fabric) {
    std::set<std::set<std::string>> cables;
    const auto name = [&](CableEnd end) {
        const Node& node = fabric.plan().nodes[end.node];
        return fmt::format("{} {} {}", node.description, raw(node.kind), raw(end.port));
    };
    for (const Cable& cable : fabric.plan().cables) cables.insert(std::set{name(cable.a), name(cable.b)});
    return cables;
}

TEST_F(CableList, ReadsWhatItWrites) {
    for (const char* spec : {"xgft:2,3:1,2:1,2", "kns:2,2,1", "random:12,3,2"}) {
        const Fabric fabric(generate(spec, {.cut = 1, .scramble = true}));
        EXPECT_EQ(cables_by_name(fabric_from(cable_list_text(fabric))), cables_by_name(fabric)) << spec;
    }
    EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(CableList, NamesStayTextInASpreadsheet) {
    Sketch sketch;
    for (const char* name : {"=1+1", "+a", "-b", "@c", "'d", "e,\"f\";g"}) sketch.adapter(name, "top");
    const std::string text = cable_list_text(sketch.build());
    for (const char* cell : {",'=1+1,", ",'+a,", ",'-b,", ",'@c,", ",\"e,\"\"f\"\";g\","})
        EXPECT_THAT(text, HasSubstr(cell));
    EXPECT_EQ(cables_by_name(fabric_from(text)), cables_by_name(sketch.build()));
    EXPECT_THAT(cable_list_text(Sketch().adapter("\t=a\n=b", "top").build()), HasSubstr(",'=a =b,"));
}

TEST_F(CableList, IsTheSameHoweverASpreadsheetSavesIt) {
    const std::string text = sample("cable_list/plan");
    const FabricPlan clean = fabric_from(text).plan();
    ASSERT_EQ(clean.cables.size(), 3);
    for (const std::string& saved_as :
         {replaced(text, "\n", "\r\n"), "\xEF\xBB\xBF" + text, replaced(text, ",", ";"),
          replaced(text, ",", "\t"), replaced(text, ",", " , "), "sep=,\nRack 7,,,\n,,,\n" + text,
          replaced(text, "\n", "\n,,,,,,,\n"), replaced(text, "From port", "FROM_PORT"),
          replaced(text, "switch", "Switch"), replaced(text, "left", "\"left\""),
          replaced(text, ",2,", ",2.0,"), text + text,
          text + "4,right #2,2,,LEFT,2,,,\"a note\non two lines\"\n"}) {
        EXPECT_TRUE(fabric_from(saved_as).plan() == clean) << saved_as;
    }
}

TEST_F(CableList, TakesColumnsInAnyOrderAndTheLabelsOfTheCapture) {
    const Fabric capture = fabric_from(sample("ibnetdiscover/labels"));
    const std::string text = "To port;To;From;From port\n1;a;left;1/1/1\n";
    const FabricPlan plan = fabric_from(text, {.labelled = &capture}).plan();
    ASSERT_EQ(plan.cables.size(), 1);
    EXPECT_EQ(plan.cables[0].b.port, Port{1});
    EXPECT_THAT(refusal([&] { fabric_from(text); }), HasSubstr(":2: \"1/1/1\" is no port of \"left\""));
}

TEST_F(CableList, TakesARateFromEitherRowOfACable) {
    for (const std::string rows : {"a,3,b,3,\nb,3,a,3,HDR\n", "b,3,a,3,HDR\na,3,b,3,\n"})
        EXPECT_EQ(fabric_from("From,From port,To,To port,Rate\n" + rows).plan().cables.at(0).rate.name(),
                  "4xHDR");
}

TEST_F(CableList, AFaultGetsItsLineAndCause) {
    EXPECT_THAT(complaint("a,3,b,1\na,3,c,1\n"), HasSubstr(":3: \"a\" port 3 has another cable at "));
    EXPECT_THAT(complaint("a,3,,1\n"), HasSubstr(":2: \"To\" is empty"));
    EXPECT_THAT(complaint("a,255,b,1\n"), HasSubstr("from 1 to 254"));
    EXPECT_THAT(complaint("a,1.5,b,1\n"), HasSubstr("\"1.5\" is no port"));
    EXPECT_THAT(complaint("a,3,a,3\n"), HasSubstr("both ends in one port"));
    EXPECT_THAT(complaint("a,3,b,1,fast\n"), HasSubstr("\"fast\" is no rate"));
    EXPECT_THAT(complaint("a,3,b,1,,host\na,4,b,2,,switch\n"), HasSubstr("both a switch and a host"));
    EXPECT_THAT(complaint("a,3,#NAME?,1\n"), HasSubstr("a spreadsheet's error"));
    EXPECT_THAT(complaint("a,3,\"b,1\n"), HasSubstr(":2: a quote is opened and not closed"));
    EXPECT_THAT(complaint("a,3," + std::string(256, 'b') + ",1\n"), HasSubstr("limit of 255 bytes"));
    EXPECT_THAT(complaint(""), HasSubstr("lists no cable"));
    EXPECT_THAT(refusal([&] { fabric_from("From,From port,To\n"); }),
                HasSubstr("no column is called \"To port\""));
}

TEST_F(CableList, RefusesMoreNodesThanASubnetHas) {
    std::string rows;
    for (unsigned row = 0; 2 * row <= kMaxUnicastLid; ++row) rows += fmt::format("s{0},3,h{0},1\n", row);
    EXPECT_THAT(complaint(rows), HasSubstr("more nodes than the limit of 49151"));
}

}  // namespace
}  // namespace ibweave

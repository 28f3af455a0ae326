#include "formats/naming.h"

#include "tests/formats/samples.h"
#include "tests/support/sketch.h"

namespace ibweave {
namespace {

TEST(Guids, AreReadAsToolsAndOpensmWriteThem) {
    for (const char* text : {"0x2c90200000010", "0X2C90200000010", "0002c90200000010", "S-0002c90200000010",
                             "h-2c90200000010", "2c90200000010"})
        EXPECT_THAT(guids_written(text), ElementsAre(Guid{0x2c90200000010})) << text;
    EXPECT_THAT(guids_written("0000000000000020"), ElementsAre(Guid{0x20}));
    EXPECT_THAT(guids_written("20"), ElementsAre(Guid{20}));
    EXPECT_THAT(guids_written("1000000000"), ElementsAre(Guid{1000000000}, Guid{0x1000000000}));
    for (const char* text : {"", "cafe", "0x", "0x1g", "S-", "0x10000000000000000"})
        EXPECT_THAT(guids_written(text), IsEmpty()) << text;
}

TEST(Guids, AreReadBetweenColons) {
    for (const char* text : {"0002:c902:0000:0010", "00:02:C9:02:00:00:00:10", "fe80::2:c902:0:10",
                             "fe80:0000:0000:0000:0002:c902:0000:0010"})
        EXPECT_THAT(guids_written(text), ElementsAre(Guid{0x2c90200000010})) << text;
    for (const char* text : {"20:2", "0002:c902:0000:0010:1", "a:b:c:d"})
        EXPECT_THAT(guids_written(text), IsEmpty()) << text;
}

TEST(Switches, AreNamedLikeHosts) {
    FabricPlan plan =
        Sketch().cable("spine 1", "S-2").cable("MF0;leaf-7:MQM9700/U1", "S-2").adapter("host", "S-2").plan();
    plan.nodes[0].own_description = "Quantum 2";
    const Fabric fabric(plan);
    const Names names(fabric, Names::Among::Switches);
    const EndpointId spine = fabric.switches()[switch_named(fabric, "spine 1")].self;
    const std::string lid = std::to_string(raw(fabric.endpoints()[spine].lid));
    for (const std::string& text :
         std::vector<std::string>{"'spine 1'", "spine", "SPINE 1", "Quantum 2", lid, "lid " + lid})
        EXPECT_THAT(names.find(text), ElementsAre(spine)) << text;
    EXPECT_THAT(names.find("S-2"), ElementsAre(fabric.switches()[switch_named(fabric, "S-2")].self));
    EXPECT_EQ(names.find("leaf-7"), names.find("MF0;leaf-7:MQM9700/U1"));
    EXPECT_EQ(names.find("leaf-7").size(), 1);
    for (const char* text : {"spine 2", "spin", "host", ""}) EXPECT_THAT(names.find(text), IsEmpty()) << text;
}

TEST(Ports, AreNamedByNumberOrLabel) {
    FabricPlan plan = Sketch().cable("rack/1", "B").adapter("dual", "B").adapter("dual", "B").plan();
    plan.nodes[0].port_labels = {{Port{1}, "1/7/2"}};
    const Fabric fabric(plan);
    const Names names(fabric);
    for (const char* text :
         {"rack/1:1", "rack/1:1/7/2", "rack/1[1/7/2]", "rack/1/1/7/2", "\"rack/1\" port 1"}) {
        EXPECT_EQ(names.find_port(text).node, names.find("rack/1")) << text;
        EXPECT_EQ(names.find_port(text).port, 1) << text;
    }
    EXPECT_THAT(names.find_port("rack/1:1/7/1").node, IsEmpty());
    EXPECT_EQ(fabric.endpoints()[fabric.endpoint_of(names.find_lid("dual:2"))].node_port, Port{2});
}

TEST(FindLid, TakesNamesGuidsAndLids) {
    const Fabric fabric = Sketch().adapter("n1 HCA-1", "A").adapter("n10 HCA-1", "A").build(1);
    const EndpointId id = endpoint_named(fabric, "n1 HCA-1");
    const Endpoint& port = fabric.endpoints()[id];
    for (const std::string& text : std::vector<std::string>{
             "n1 HCA-1", "n1", "N1", guid_text(port.guid), guid_text(port.guid).substr(2),
             "H-" + guid_text(fabric.endpoint_node(id).guid).substr(2),
             fmt::format("{:#x}", raw(port.lid))}) {
        EXPECT_EQ(find_lid(fabric, text), port.lid) << text;
    }
    EXPECT_EQ(find_lid(fabric, std::to_string(raw(port.lid_at(1)))), port.lid_at(1));
}

TEST(FindLid, RefusesWhatIsUnknownOrAmbiguous) {
    const Fabric fabric = Sketch().adapter("dual", "A").adapter("dual", "A").build();
    for (const char* text : {"", "dual", "nobody", "0", "999", "65537"})
        EXPECT_THROW(find_lid(fabric, text), Error) << text;
}

}  // namespace
}  // namespace ibweave

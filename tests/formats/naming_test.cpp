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

TEST(Switches, AreNamedOnlyByTheirWholeDescription) {
    const Fabric fabric = Sketch().cable("spine 1", "S-2").adapter("leaf", "S-2").build();
    EXPECT_THAT(switches_named(fabric, "'spine 1'"), ElementsAre(switch_named(fabric, "spine 1")));
    EXPECT_THAT(switches_named(fabric, "S-2"), ElementsAre(switch_named(fabric, "S-2")));
    for (const char* text : {"spine", "SPINE 1", "leaf", ""})
        EXPECT_THAT(switches_named(fabric, text), IsEmpty());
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

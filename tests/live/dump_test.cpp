#include "tests/live/dump.h"

namespace ibweave {
namespace {

// With an attribute's number, only for that one.
std::string silencing(const Fabric& fabric, const std::string& name, const std::string& attribute) {
    return fmt::format("Error \"{}\" 100 {}", node_id(fabric.switch_node(switch_named(fabric, name))),
                       attribute);
}

TEST_F(DumpTest, SavesWhatTheDiagnosticToolsShow) {
    const SwitchId big = switch_named(fabric, "big");
    const std::string lid = std::to_string(raw(lid_named(fabric, "big")));
    output_of({IBWEAVE_BINARY_DIR "/mock_multicast_group", lid});
    const Outcome outcome = dump({"-C", "ibsim0", "-P", "1"});
    ASSERT_EQ(outcome.status, 0) << outcome.output << outcome.errors;
    EXPECT_THAT(outcome.errors, HasSubstr("Read 6 of 6 switches"));
    EXPECT_EQ(wiring(read_fabric(saved, {}, warnings)), wiring(fabric));
    const Tables tables = read_tables(saved, fabric, warnings);
    const Tables shown = tables_from(
        output_of({"dump_fts"}) + output_of({"dump_fts", "-M"}) + output_of({"smpquery", "vlarb", lid, "18"}),
        fabric);
    EXPECT_EQ(tables.unicast, shown.unicast);
    EXPECT_EQ(tables.multicast, shown.multicast);
    EXPECT_THAT(tables.multicast.at(Lid{0xC022}),
                ElementsAre(fabric.channel_id(big, Port{1}), fabric.channel_id(big, Port{17})));
    const ChannelId uplink = fabric.channel_id(big, Port{18});
    EXPECT_EQ(tables.arbitration.by_channel[uplink].low, shown.arbitration.by_channel[uplink].low);
    EXPECT_EQ(tables.arbitration.by_channel[uplink].high, shown.arbitration.by_channel[uplink].high);
    EXPECT_EQ(tables.arbitration.by_endpoint[fabric.hosts().back()].low.at(1), (ArbitrationEntry{Vl{2}, 9}));
    EXPECT_EQ(tables.sl2vl.turn(Port{1}, uplink).vl(Sl{1}), Vl{2});
    EXPECT_EQ(tables.sl2vl, read_tables(manager->folder().path(), fabric, warnings).sl2vl);
    EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(DumpTest, ListsASwitchThatKeepsItsTableAndSavesTheRest) {
    ForwardingTables rest = tables_from(output_of({"dump_fts"}), fabric).unicast;
    for (unsigned lid = 0; lid < rest.lid_count(); ++lid)
        rest.set(switch_named(fabric, "L2"), static_cast<Lid>(lid), kNoPort);
    sim->console(silencing(fabric, "L2", "0x19"));
    const Outcome outcome = dump({"--json"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.output, HasSubstr("\"name\": \"L2\""));
    EXPECT_THAT(text_of(saved / "unanswered.txt"),
                AllOf(HasSubstr("\"L2\""), HasSubstr("its forwarding table")));
    EXPECT_EQ(read_tables(saved, fabric, warnings).unicast, rest);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("the dump is incomplete")));
}

TEST_F(DumpTest, ListsThePortsThatLeadToASilentSwitch) {
    sim->console(silencing(fabric, "L2", ""));
    const Outcome outcome = dump({"--no-lanes"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.output,
                HasSubstr(port_name(fabric, channel_between(fabric, "S0", "L2")) + " is up, but"));
    EXPECT_EQ(read_fabric(saved, {}, warnings).switches().size(), 5);
    EXPECT_FALSE(exists(saved / "opensm-sl2vl.dump"));
}

TEST_F(DumpTest, LeavesOutSl2vlThatNoManagerProgrammed) {
    manager.reset();
    start(fabric.plan(), {});
    EXPECT_THAT(dump().errors, HasSubstr("SL2VL is not saved"));
    EXPECT_TRUE(read_tables(saved, fabric, warnings).sl2vl.empty());
}

TEST_F(DumpTest, RefusesAnUnknownAdapter) {
    const Outcome outcome = dump({"-C", "absent0"});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.errors, HasSubstr("adapter \"absent0\""));
    EXPECT_FALSE(exists(saved));
}

}  // namespace
}  // namespace ibweave

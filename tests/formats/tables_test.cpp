#include "formats/text/scanner.h"
#include "formats/topology/ibnetdiscover.h"
#include "generators/generate.h"
#include "tests/formats/samples.h"
#include "tests/support/shortest_paths.h"

namespace ibweave {
namespace {

const char* const kUnicastSamples[]{"lfts/opensm", "lfts/dump_fts", "fdbs/opensm", "far/capture"};

class TablesTest : public FilesTest {
protected:
    Tables with_unicast(const std::string& text) { return tables_from(sample("lfts/opensm") + text, fabric); }

    const Fabric fabric = sample_fabric();
    const ForwardingTables expected = shortest_path_tables(fabric).unicast;
    const std::filesystem::path output = folder.path() / "output";
};

// The same cables, with the LIDs given out the other way round.
Fabric with_other_lids(const Fabric& fabric) {
    FabricPlan plan = fabric.plan();
    for (Node& node : plan.nodes) {
        for (Address& address : node.addresses) address.lid = static_cast<Lid>(64 - raw(address.lid));
    }
    return Fabric(plan);
}

TEST_F(TablesTest, EveryFormatGivesTheSameTablesHoweverItWasSaved) {
    for (const char* name : kUnicastSamples) {
        for (const std::string& text : resaved(sample(name)))
            EXPECT_EQ(tables_from(text, fabric).unicast, expected) << text;
    }
    EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(TablesTest, EveryTruncationThatLosesAnEntryIsNamed) {
    for (const char* name : kUnicastSamples) {
        const std::string text = sample(name);
        for (std::size_t size = 0; size < text.size(); ++size) {
            warnings.clear();
            bool is_intact = false;
            warnings.push_back(
                refusal([&] { is_intact = tables_from(text.substr(0, size), fabric).unicast == expected; }));
            if (is_intact) continue;
            EXPECT_THAT(warnings, Contains(HasSubstr("truncated"))) << name << size;
        }
    }
}

TEST_F(TablesTest, MatchesByGuidWhenLidsWereReassigned) {
    const Fabric moved = with_other_lids(fabric);
    const ForwardingTables right = shortest_path_tables(moved).unicast;
    EXPECT_EQ(tables_from(sample("lfts/dump_fts"), moved).unicast, right);
    write_tables(output, fabric, {.unicast = expected});
    write_fdbs_file(output / "opensm.fdbs", fabric, expected);
    EXPECT_EQ(read_tables(output / "opensm.fdbs", moved, warnings).unicast, right);
    std::filesystem::remove(output / "opensm-lfts.dump");
    EXPECT_EQ(read_tables(output, moved, warnings).unicast, right);
    EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(TablesTest, RefusesTablesOfAnotherFabric) {
    const Fabric tree(generate("xgft:2,4:1,2"));
    EXPECT_THAT(refusal([&] { tables_from(sample("lfts/opensm"), tree); }),
                HasSubstr("from another fabric: 2 of the 2 tables"));
    write_tables(output, tree, shortest_path_tables(tree));
    const Fabric same_guids(generate("xgft:3,3:1,3"));
    EXPECT_THAT(refusal([&] { read_tables(output, same_guids, warnings); }),
                HasSubstr("from another fabric"));
    const std::string swapped =
        replaced(replaced(replaced(sample("ibnetdiscover/capture"), "lid 4 ", "lid X "), "lid 6 ", "lid 4 "),
                 "lid X ", "lid 6 ");
    EXPECT_THAT(refusal([&] { tables_from(sample("fdbs/opensm"), fabric_from(swapped)); }),
                HasSubstr("or use other LIDs"));
}

TEST_F(TablesTest, WarnsOfLidsThatTheTopologyLacks) {
    tables_from(sample("lfts/opensm"), fabric_from(sample("port_list/capture")));
    EXPECT_THAT(warnings, ElementsAre(AllOf(HasSubstr("2 LIDs, such as 5"), HasSubstr("higher LMC"))));
}

TEST_F(TablesTest, ABrokenFileAmongManyCostsOnlyItsRoutes) {
    const std::string text = sample("lfts/dump_fts");
    const std::size_t second = text.rfind("Unicast");
    const std::string broken =
        replaced(text.substr(second, text.rfind("0x0007") - second), "0x0006", "0x0005");
    folder.write("lid-1.txt",
                 replaced(text.substr(0, second), "6 valid lids dumped", "ibroute: iberror: failed"));
    folder.write("lid-2.txt", broken);
    ForwardingTables left = expected;
    left.set(SwitchId{1}, Lid{6}, kNoPort);
    left.set(SwitchId{1}, Lid{7}, kNoPort);
    EXPECT_EQ(read_tables(folder.path(), fabric, warnings).unicast, left);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("lid-2.txt:8: LID 5 is given to"), HasSubstr("truncated")));
}

TEST_F(TablesTest, RefusesTwoTablesForASwitchAndBadEntries) {
    EXPECT_THAT(refusal([&] { with_unicast(sample("lfts/dump_fts")); }), HasSubstr("tables:1 already"));
    EXPECT_THAT(
        refusal([&] { tables_from(replaced(sample("lfts/opensm"), "0x0004 001", "0x0004 300"), fabric); }),
        HasSubstr("tables:4: 300 is above the limit"));
    EXPECT_THAT(refusal([&] { tables_from(sample("ibnetdiscover/capture"), fabric); }),
                HasSubstr("no forwarding table"));
}

// Lines that repeat a remark of the first table are read by their columns.
TEST_F(TablesTest, ALaterTableIsReadAsStrictlyAsTheFirst) {
    const std::string text = sample("lfts/opensm");
    const std::size_t start = text.rfind("0x0004");
    const std::string line = text.substr(start, text.find('\n', start) + 1 - start), remark = line.substr(10);
    const auto read_with = [&](const std::string& lines) {
        return tables_from(std::string(text).replace(start, line.size(), lines), fabric).unicast;
    };
    const std::string place = fmt::format("tables:{}: ", 1 + std::ranges::count(text.substr(0, start), '\n'));
    EXPECT_THAT(refusal([&] { read_with("0x0004 256" + remark); }),
                HasSubstr(place + "256 is above the limit"));
    EXPECT_THAT(refusal([&] { read_with("0x0004 a01" + remark); }),
                HasSubstr(place + "expected a port number"));
    EXPECT_THAT(refusal([&] { read_with("0xc004 001" + remark); }),
                HasSubstr(place + "49156 is above the limit"));
    EXPECT_EQ(read_with("0x4\t7" + remark).port(SwitchId{1}, Lid{4}), Port{7});
    EXPECT_THAT(warnings, IsEmpty());
    EXPECT_EQ(read_with(line + "0x0004 007" + remark).port(SwitchId{1}, Lid{4}), Port{7});
    EXPECT_EQ(read_with("0x0006 007" + remark).port(SwitchId{1}, Lid{4}), kNoPort);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("repeats LID 4"), HasSubstr(place + "LID 6 is given to")));
}

TEST(Scanner, ReadsNumbersUpTo64Bits) {
    EXPECT_EQ(Scanner("18446744073709551615").decimal(), UINT64_MAX);
    EXPECT_EQ(Scanner("0X0fFffffffffffffff").hex(), UINT64_MAX);
    EXPECT_EQ(Scanner("19a").decimal(), 19U);
    for (const char* text : {"18446744073709551616", "0x10000000000000000", "0x", "-1", "a", ""})
        EXPECT_EQ(Scanner(text).number(), std::nullopt) << text;
}

TEST_F(TablesTest, ReadsEachMulticastFormat) {
    const MulticastTables groups{{Lid{0xC000}, {ChannelId{1}, ChannelId{2}}},
                                 {Lid{0xC003}, {ChannelId{0}, ChannelId{4}}}};
    for (const char* name : {"multicast/opensm", "multicast/dump_fts", "multicast/masks"}) {
        EXPECT_EQ(with_unicast(sample(name)).multicast, groups) << name;
    }
    EXPECT_THAT(refusal([&] { with_unicast(replaced(sample("multicast/dump_fts"), "       ", " ")); }),
                HasSubstr("columns"));
}

TEST_F(TablesTest, ReadsEachSl2vlFormat) {
    Sl2VlMap map;
    map.set(Sl{0}, Vl{1});
    map.set(Sl{1}, Vl{1});
    map.set(Sl{15}, kDropVl);
    Sl2VlTables lanes(fabric);
    lanes.set_turn(Port{1}, fabric.channel_id(SwitchId{0}, Port{2}), map);
    for (const char* name : {"sl2vl/opensm", "sl2vl/slvl", "sl2vl/smpquery"})
        EXPECT_EQ(with_unicast(sample(name)).sl2vl, lanes) << name;
}

TEST_F(TablesTest, RefusesATruncatedSl2vlDump) {
    folder.write("opensm-lfts.dump", sample("lfts/opensm"));
    const std::string text = sample("sl2vl/opensm");
    for (std::size_t size = 0; size < text.rfind("\n#-"); size += 5) {
        folder.write("opensm-sl2vl.dump", text.substr(0, size));
        EXPECT_THAT(refusal([&] { read_tables(folder.path(), fabric, warnings); }), HasSubstr("truncated"))
            << size;
    }
}

TEST_F(TablesTest, ReadsArbitrationAndPathSls) {
    const Tables tables = with_unicast(sample("vlarb/smpquery") + sample("path_sls/psl"));
    const PortArbitration arbitration{
        .high = {{Vl{7}, 255}}, .low = {{Vl{0}, 4}, {Vl{1}, 64}}, .high_limit = 3};
    EXPECT_EQ(tables.arbitration.by_channel.at(2), arbitration);
    EXPECT_EQ(tables.path_sl(Lid{5}, Lid{7}), Sl{4});
    EXPECT_EQ(tables.path_sl(Lid{6}, Lid{4}), Sl{15});
    EXPECT_EQ(tables.path_sl(Lid{1}, Lid{4}), Sl{0});
}

TEST_F(TablesTest, WritesOpensmsOwnFormats) {
    write_tables(output, fabric, with_unicast(sample("multicast/opensm")));
    EXPECT_EQ(text_of(output / "opensm-lfts.dump"), sample("lfts/opensm"));
    write_fdbs_file(output / "opensm.fdbs", fabric, expected);
    EXPECT_EQ(text_of(output / "opensm.fdbs"), sample("fdbs/opensm"));
    EXPECT_EQ(text_of(output / "opensm.mcfdbs"), sample("multicast/opensm"));
}

TEST_F(TablesTest, AFolderKeepsEverythingAndDropsWhatIsStale) {
    const Tables written = with_unicast(sample("sl2vl/opensm") + sample("multicast/opensm") +
                                        sample("vlarb/smpquery") + sample("path_sls/psl"));
    write_tables(output, fabric, written, {{"notes", "mine"}});
    EXPECT_EQ(ibnetdiscover_text(read_fabric(output, {}, warnings).plan()),
              ibnetdiscover_text(fabric.plan()));
    const Tables read = read_tables(output, with_other_lids(fabric), warnings);
    EXPECT_EQ(read.sl2vl, written.sl2vl);
    EXPECT_EQ(read.multicast, written.multicast);
    EXPECT_EQ(read.arbitration.by_channel, written.arbitration.by_channel);
    EXPECT_EQ(read.path_sl(Lid{60}, Lid{59}), Sl{4});
    write_fdbs_file(output / "opensm.fdbs", fabric, expected);
    write_tables(output, fabric, {.unicast = expected});
    EXPECT_THAT(names_in(output), ElementsAre("fabric.ibnetdiscover", "notes", "opensm-lfts.dump",
                                              "opensm-subnet.lst", "opensm.mcfdbs"));
}

TEST_F(TablesTest, AFolderNeverFallsBackFromADamagedLftsDump) {
    write_tables(output, fabric, {.unicast = expected});
    write_fdbs_file(output / "opensm.fdbs", fabric, expected);
    std::filesystem::resize_file(output / "opensm-lfts.dump", 0);
    EXPECT_THAT(refusal([&] { read_tables(output, fabric, warnings); }), HasSubstr("truncated"));
}

}  // namespace
}  // namespace ibweave

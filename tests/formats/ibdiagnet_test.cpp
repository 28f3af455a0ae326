#include "generators/generate.h"
#include "tests/formats/ibdiagnet_tables.h"
#include "tests/formats/samples.h"
#include "tests/support/shortest_paths.h"

namespace ibweave {
namespace {

FabricPlan tree_with_an_inactive_link() {
    FabricPlan plan = with_labels(generate("xgft:2,3:1,2", {}, {.aggregation_nodes = true}));
    plan.cables.back().active = false;
    return plan;
}

class IbdiagnetTest : public FilesTest {
protected:
    IbdiagnetTest() { write_ibdiagnet_folder(run, fabric, unicast, 2); }

    std::filesystem::path file(const std::string& extension) const {
        return run / ("ibdiagnet2." + extension);
    }
    void rewrite(const std::string& extension, const std::string& text) const {
        std::ofstream(file(extension)) << text;
    }
    Tables tables() { return read_tables(run, fabric, warnings, &notes); }

    const Fabric fabric{tree_with_an_inactive_link()};
    const ForwardingTables unicast = shortest_path_tables(fabric).unicast;
    const std::filesystem::path run = folder.path() / "ibdiagnet2";
    Notes notes;
};

TEST_F(IbdiagnetTest, EachTopologyInTurnGivesTheSameFabricWithLabelsAndStates) {
    for (const std::string extension : {"db_csv", "ibnetdiscover", "lst", "net_dump", "iblinkinfo"}) {
        SCOPED_TRACE(extension);
        notes.clear();
        warnings.clear();
        const Fabric read = read_fabric(run, {}, warnings, &notes);
        EXPECT_EQ(wiring(read), wiring(fabric));
        EXPECT_EQ(read.hosts().size(), 6);
        EXPECT_EQ(port_words(read.switch_node(SwitchId{0}), Port{3}), "port 3 [1/2/1]");
        EXPECT_EQ(std::ranges::count(read.plan().cables, false, &Cable::active), 1);
        EXPECT_EQ(read_tables(run, read, warnings).unicast, unicast);
        EXPECT_THAT(notes, ElementsAre(HasSubstr("the topology is from " + file(extension).string())));
        EXPECT_THAT(warnings, ElementsAre(HasSubstr("not Active")));
        remove(file(extension));
    }
}

TEST_F(IbdiagnetTest, ADamagedTopologyGivesWayToTheNext) {
    resize_file(file("db_csv"), 900);
    EXPECT_EQ(wiring(read_fabric(run, {}, warnings, &notes)), wiring(fabric));
    EXPECT_THAT(warnings, Contains(AllOf(HasSubstr("db_csv:"), HasSubstr("another file is read instead"))));
    EXPECT_THAT(notes,
                ElementsAre(HasSubstr("ibdiagnet2.ibnetdiscover, with details from ibdiagnet2.net_dump")));
}

TEST_F(IbdiagnetTest, PlanesInTheBestFileSettleIt) {
    rewrite("db_csv", replaced(text_of(file("db_csv")), ",-1,N/A", ",2,4"));
    EXPECT_THAT(refusal([&] { read_fabric(run, {}, warnings); }), HasSubstr("several planes"));
}

TEST_F(IbdiagnetTest, IsFoundOneLevelDownAndUnderAnotherPrefix) {
    EXPECT_EQ(read_tables(folder.path(), read_fabric(folder.path(), {}, warnings), warnings).unicast,
              unicast);
    for (const std::string& name : names_in(run))
        rename(run / name, run / replaced(name, "ibdiagnet2", "monday"));
    EXPECT_EQ(wiring(read_fabric(run, {}, warnings)), wiring(fabric));
    EXPECT_TRUE(tables().sl2vl.empty());
}

TEST_F(IbdiagnetTest, FilesThatOnlyLookLikeTablesAreIgnored) {
    const Tables read = tables();
    EXPECT_THAT(read.unseen, testing::FieldsAre(0, 0, true, true, false));
    EXPECT_TRUE(read.sl2vl.empty() && read.multicast.empty());
    EXPECT_THAT(notes, ElementsAre(testing::EndsWith("ibdiagnet2.fdbs, ibdiagnet2.far")));
    EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(IbdiagnetTest, ReadsMulticastAndSl2vl) {
    std::string lanes = kIbdiagnetHeading;
    for (const Switch& at : fabric.switches())
        lanes += guid_text(at.guid) + " 1 2 0x01 0x01 0x01 0x01 0x01 0x01 0x01 0x01\n";
    rewrite("slvl", lanes);
    rewrite("mcfdbs", fmt::format("{}Switch {}\nLID    : Out Port(s)\n0xc000 : 0x001 0x002\n",
                                  kIbdiagnetHeading, guid_text(fabric.switches()[0].guid)));
    const Tables read = tables();
    EXPECT_THAT(read.unseen, testing::FieldsAre(0, 0, false, false, false));
    EXPECT_THAT(read.multicast.at(Lid{0xC000}), ElementsAre(ChannelId{1}, ChannelId{2}));
    EXPECT_EQ(read.sl2vl.turn(Port{1}, ChannelId{2}).vl(Sl{1}), Vl{1});
}

TEST_F(IbdiagnetTest, TheAdaptiveTablesStandInForTheLfts) {
    rewrite("fdbs", kIbdiagnetHeading);
    EXPECT_EQ(tables().unicast, unicast);
    EXPECT_NE(tables().adaptive, nullptr);
    remove(file("far"));
    EXPECT_THAT(refusal([&] { tables(); }), HasSubstr("ibdiagnet -r"));
}

TEST_F(IbdiagnetTest, AdaptiveRoutingIsNoticedWhereverItShows) {
    EXPECT_NE(read_tables(file("fdbs"), fabric, warnings).adaptive, nullptr);
    rewrite("far", ibdiagnet_far(fabric, unicast, 0));
    EXPECT_EQ(tables().unseen.adaptive_switches, 0);
    EXPECT_EQ(tables().adaptive, nullptr);
    rewrite("far",
            fmt::format("Switch {}\n0x0001 : in a layout to come\n", guid_text(fabric.switches()[0].guid)));
    EXPECT_EQ(tables().unseen.adaptive_switches, 1);
    EXPECT_THAT(warnings, IsEmpty());

    rewrite("far", std::string(9, '\0'));
    EXPECT_EQ(tables().unseen.adaptive_switches, 5);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("taken to be on")));

    remove(file("far"));
    rewrite("db_csv", replaced(text_of(file("db_csv")), guid_text(fabric.switches()[1].guid) + ",0,0\n",
                               guid_text(fabric.switches()[1].guid) + ",1,0\n"));
    EXPECT_EQ(tables().unseen.adaptive_switches, 1);
    const Fabric told = read_fabric(file("db_csv"), {}, warnings);
    EXPECT_EQ(tables_from(text_of(file("fdbs")), told).unseen.adaptive_switches, 1);
}

TEST_F(IbdiagnetTest, APrivateLftDoesNotOverwriteTableZero) {
    const std::string header =
        "osm_ucast_mgr_dump_ucast_routes: Switch " + guid_text(fabric.switches().back().guid) + '\n';
    const std::string further = "PLFT_NUM: 1\n0x0001 : 001  : 00   : yes\n0x0002 : 001  : 00   : yes\n";
    for (const std::string& text :
         {text_of(file("fdbs")) + further, text_of(file("fdbs")).append(header + further),
          text_of(file("far")) + "PLFT_NUM: 1, top: 0x2\n0x0001 1 Static 0\n0x0002 1 Static 0\n"}) {
        warnings.clear();
        const Tables read = tables_from(text, fabric);
        EXPECT_EQ(read.unicast, unicast);
        EXPECT_EQ(read.unseen.private_table_switches, 1);
        EXPECT_THAT(warnings, ElementsAre(HasSubstr("only table 0 is read")));
    }
}

TEST_F(IbdiagnetTest, OurOwnTablesInTheFolderAreNotMixedWithItsOwn) {
    write_tables(run, fabric, {.unicast = unicast});
    EXPECT_THAT(tables().unseen, testing::FieldsAre(0, 0, false, true, true));
    EXPECT_THAT(notes, IsEmpty());
}

TEST_F(IbdiagnetTest, AListOfSl2vlMapsCutInsideASwitchIsRefused) {
    write_tables(folder.path() / "saved", fabric, {.unicast = unicast, .sl2vl = Sl2VlTables(fabric)});
    const std::string text = folder.read("saved/ibdmchk.slvl");
    rewrite("slvl", text);
    EXPECT_FALSE(tables().unseen.sl2vl);
    const std::size_t cut = text.find(guid_text(fabric.switches().back().guid) + " 1 2 ");
    for (const std::size_t size : {cut, cut + 30, text.size() - 2}) {
        rewrite("slvl", text.substr(0, size));
        EXPECT_THAT(refusal([&] { tables(); }), HasSubstr("truncated")) << size;
    }
}

}  // namespace
}  // namespace ibweave

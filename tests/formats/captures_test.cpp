// What real captures hold besides plain cables, in every format that can hold it.
#include "fabric/slow_cables.h"
#include "tests/formats/ibdiagnet_tables.h"
#include "tests/formats/samples.h"
#include "tests/support/shortest_paths.h"
#include "tests/support/sketch.h"

namespace ibweave {
namespace {

FabricPlan tree_at(LinkRate rate) {
    FabricPlan plan = with_labels(Sketch::tree(2, 3, 2).plan());
    for (Cable& cable : plan.cables) cable.rate = rate;
    return plan;
}

class CapturesTest : public FilesTest {
protected:
    // Reads the plan in each dialect, and passes on the warnings that are about the plan.
    void in_each_dialect(const std::function<void(const Dialect&, const Fabric&)>& check) {
        for (const Dialect& dialect : kDialects) {
            SCOPED_TRACE(dialect.name);
            warnings.clear();
            const Fabric fabric = fabric_from(dialect.print(plan));
            std::erase_if(warnings, [](const std::string& text) {
                return text.find("--switches-only") != std::string::npos;
            });
            check(dialect, fabric);
        }
    }
    std::string refusal_of(const std::string& text) {
        return refusal([&] { fabric_from(text); });
    }

    FabricPlan plan = tree_at({4, SignallingRate::Edr});
};

TEST_F(CapturesTest, ASoundFabricGetsNoWarning) {
    in_each_dialect([&](const Dialect&, const Fabric& fabric) {
        EXPECT_EQ(fabric.hosts().size(), 6);
        EXPECT_EQ(fabric.switches().size(), 5);
        EXPECT_THAT(warnings, IsEmpty());
    });
}

TEST_F(CapturesTest, AnUnknownRateStaysUnknownAndWeighsLikeItsNeighbours) {
    plan.cables.front().rate.speed = plan.cables.back().rate.speed = SignallingRate::Unknown;
    in_each_dialect([&](const Dialect& dialect, const Fabric& fabric) {
        const auto& cables = fabric.plan().cables;
        EXPECT_EQ(std::ranges::count_if(cables, [](const Cable& cable) { return !cable.rate.is_known(); }),
                  2);
        // Our own files state the weight.
        if (dialect.print != ibnetdiscover_text) {
            for (const Cable& cable : cables) EXPECT_EQ(cable.rate.gbps(), 100);
        }
        EXPECT_THAT(find_slow_cables(fabric), IsEmpty());
        EXPECT_THAT(warnings, ElementsAre(HasSubstr("2 links have an unknown rate")));
    });
}

TEST_F(CapturesTest, WhatOpensmCannotNameWeighsAsNdrOrAs2xAndIsSavedSo) {
    plan.cables[0].rate = {4, SignallingRate::Ndr};
    plan.cables[1].rate = {2, SignallingRate::Hdr};
    const std::string text = Printer(plan).subnet_list(Printer::List::Opensm);
    const Fabric fabric = fabric_from(replaced(replaced(text, "SPD=100", "SPD=??"), "PHY=2x", "PHY=??"));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("2 links have an unknown rate")));
    EXPECT_THAT(find_slow_cables(fabric), IsEmpty());
    write_tables(folder.path() / "saved", fabric, shortest_path_tables(fabric));
    for (const Fabric& read : {fabric, read_fabric(folder.path() / "saved", {}, warnings)}) {
        std::map<std::string, double> weights;
        for (const Cable& cable : read.plan().cables) weights[cable.rate.name()] = cable.rate.gbps();
        EXPECT_EQ(weights, (std::map<std::string, double>{{"2x??", 100}, {"4x??", 400}, {"4xEDR", 100}}));
    }
}

TEST_F(CapturesTest, AGarbledRateIsUnknownNotSdr) {
    for (const char* rate : {"4x???", "???", "undefined (16)", "4xZDR"}) {
        const Fabric fabric = fabric_from(replaced(Printer(plan).ibdiagnet_ibnetdiscover(), "4xEDR", rate));
        for (const Cable& cable : fabric.plan().cables) EXPECT_EQ(cable.rate.name(), "4x??") << rate;
    }
}

TEST_F(CapturesTest, ALinkThatIsNotActiveIsNamed) {
    plan.cables[3].active = false;
    in_each_dialect([&](const Dialect& dialect, const Fabric& fabric) {
        EXPECT_EQ(std::ranges::count(fabric.plan().cables, false, &Cable::active), dialect.has_states);
        if (dialect.has_states) {
            EXPECT_THAT(warnings, ElementsAre(HasSubstr("1 link is not Active, at \"")));
        }
    });
}

TEST_F(CapturesTest, ALoopbackPlugIsLeftOut) {
    const std::size_t cables = plan.cables.size();
    const CableEnd plug{NodeId{0}, static_cast<Port>(++plan.nodes[0].port_count)};
    plan.cables.push_back({.a = plug, .b = plug});
    plan = with_labels(plan);
    in_each_dialect([&](const Dialect&, const Fabric& fabric) {
        EXPECT_EQ(fabric.plan().cables.size(), cables);
        EXPECT_THAT(warnings, ElementsAre(HasSubstr("1 loopback plug, at \"")));
    });
}

TEST_F(CapturesTest, APortWhosePeerIsSilentIsNamed) {
    const std::string down = "==(      Down/ Polling)==>     [  ] \"\" ( )";
    ++plan.nodes[0].port_count;
    fabric_from(replaced(Printer(plan).iblinkinfo({}), down,
                         "==( 4X 2.5 Gbps Active/ LinkUp)==> \"Port not available\""));
    fabric_from(replaced(Printer(plan).net_dump(false), "DOWN : POLL", "INI : LINK UP"));
    fabric_from(replaced(Printer(plan).db_csv(false), ",0,1,4,4,", ",0,2,4,4,"));
    EXPECT_THAT(warnings,
                AllOf(testing::SizeIs(3), testing::Each(HasSubstr("1 port is up but has no peer"))));
}

TEST_F(CapturesTest, TwoHostsCanShareACable) {
    plan = {};
    for (const unsigned id : {1, 2}) {
        plan.nodes.push_back({.kind = NodeKind::Adapter,
                              .guid = Guid{id},
                              .description = fmt::format("host{}", id),
                              .port_count = 1,
                              .addresses = {{Port{1}, Guid{id}, static_cast<Lid>(id)}}});
    }
    plan.cables.push_back({.a = {NodeId{0}, Port{1}}, .b = {NodeId{1}, Port{1}}});
    for (const Dialect& dialect : kDialects) {
        const std::string text = dialect.print(plan);
        if (text.find("host1") != std::string::npos) {
            EXPECT_EQ(fabric_from(text).switchless_host_count(), 2) << text;
        }
    }
    EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(CapturesTest, PlanesAreRefusedByName) {
    plan = tree_at({1, SignallingRate::Xdr});
    for (const Dialect& dialect : kDialects)
        EXPECT_THAT(refusal_of(dialect.print(plan)), HasSubstr("several planes in each cable"))
            << dialect.name;

    // A tool that does not know XDR still shows one adapter with one address at each chip.
    plan = Sketch().adapter("gpu", "chip 1").adapter("gpu", "chip 2").cable("chip 1", "chip 2").plan();
    for (Node& node : plan.nodes) {
        for (Address& address : node.addresses)
            address = {address.port, node.addresses[0].guid, node.addresses[0].lid};
    }
    const Printer printer(plan);
    for (const std::string& text : {ibnetdiscover_text(plan), printer.subnet_list(Printer::List::Ibdiagnet),
                                    printer.iblinkinfo({}), printer.port_list(), printer.db_csv(false)})
        EXPECT_THAT(refusal_of(text), HasSubstr("several planes in each cable")) << text;

    plan = tree_at({4, SignallingRate::Ndr});
    EXPECT_THAT(refusal_of(replaced(Printer(plan).db_csv(false), ",-1,N/A", ",1,4")),
                HasSubstr("several planes"));
}

TEST_F(CapturesTest, PartialListingsOfIblinkinfoNameTheirOption) {
    const std::string whole = Printer(plan).iblinkinfo({});
    EXPECT_THAT(refusal_of(whole.substr(whole.find("CA: "))), HasSubstr("--cas-only"));
    fabric_from(whole.substr(0, whole.find("CA: ")));
    EXPECT_THAT(warnings, ElementsAre(AllOf(HasSubstr("--switches-only"), HasSubstr("6 adapters"))));
    plan.cables.clear();
    for (const bool by_line : {false, true})
        EXPECT_THAT(refusal_of(Printer(plan).iblinkinfo({.by_line = by_line, .adapters = false})),
                    HasSubstr("iblinkinfo -d"));
}

TEST_F(CapturesTest, ALabelThatDoesNotTellItsPortNamesTheFileToUse) {
    const std::string text = Printer(plan).iblinkinfo({.labels = true});
    for (const char* label : {"1/1/2/1[", "sw1p2[", "1/9/1["})
        EXPECT_THAT(refusal_of(replaced(text, "1/1/2[", label)),
                    AllOf(HasSubstr("label"), HasSubstr("ibdiagnet2.db_csv")));
}

TEST_F(CapturesTest, AChassisNumberIsALabel) {
    const std::string linked = replaced(sample("iblinkinfo/capture"), "2    1[  ]", "2    1[ 7]");
    for (const std::string& text : {sample("ibnetdiscover/capture"), linked})
        EXPECT_EQ(port_words(fabric_from(text).switch_node(SwitchId{1}), Port{1}), "port 1 [7]");
}

TEST_F(CapturesTest, ADirectorsChipsHaveTheirOwnGuidsEvenWithoutTheHeading) {
    const Fabric fabric =
        fabric_from(replaced(Printer(plan).ibdiagnet_ibnetdiscover(), kIbdiagnetHeading, ""));
    EXPECT_EQ(wiring(fabric), wiring(Fabric(plan)));
    EXPECT_EQ(fabric.switch_node(SwitchId{0}).system_guid, Guid{0xc0ffee});
}

TEST_F(CapturesTest, ALabelStaysText) {
    plan.nodes[0].port_labels[Port{1}] = "x\"\nSwitch 2 \"y";
    EXPECT_EQ(fabric_from(ibnetdiscover_text(plan)).plan().nodes[0].port_labels.at(Port{1}),
              "x\" Switch 2 \"y");
}

TEST_F(CapturesTest, TheDatabaseTellsLmcVlsAndUnnamedAggregationNodes) {
    plan = Sketch::tree(1, 2, 2).plan(2);
    for (Cable& cable : plan.cables) cable.vls = 2;
    const Fabric written(plan);
    const std::string special = fmt::format(
        "START_EXTENDED_PORT_INFO\nNodeGuid,PortNum,IsSpecialPort,SpecialPortType\n{},1,1,1\nEND_EXTENDED_"
        "PORT_INFO\n",
        guid_text(written.endpoint_node(written.hosts()[0]).guid));
    const Fabric fabric = fabric_from(Printer(plan).db_csv(false) + special, {.relies_on_vls = true});
    EXPECT_EQ(fabric.hosts().size(), 3);
    EXPECT_EQ(fabric.endpoints()[fabric.hosts()[0]].lid_count, 4);
    EXPECT_EQ(fabric.plan().cables[0].vls, 2);
    EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(CapturesTest, TheDatabaseNamesWhatItLacks) {
    const std::string text = Printer(plan).db_csv(false);
    EXPECT_THAT(refusal_of(replaced(text, "_LINKS", "_OTHER")), HasSubstr("no section LINKS"));
    EXPECT_THAT(refusal_of(replaced(text, "NumPorts", "Size")),
                HasSubstr("no column is called \"NumPorts\""));
    EXPECT_THAT(refusal_of(replaced(text, "END_NODES", "")), HasSubstr("NODES has no end"));
}

TEST_F(CapturesTest, VlCapIsNotTakenForTheVlsInUse) {
    const Fabric fabric = fabric_from(sample("ibnetdiscover/capture"), {.relies_on_vls = true});
    fabric_from(ibnetdiscover_text(fabric.plan()), {.relies_on_vls = true});
    EXPECT_THAT(warnings, ElementsAre(AllOf(HasSubstr("VLCap"), HasSubstr("--vls"))));
}

TEST_F(CapturesTest, AnLmcTakesEffectAndMovesOnlyTheLidsThatItMust) {
    const std::string text = sample("ibnetdiscover/capture");
    const auto ranges = [&](unsigned lmc) {
        const Fabric fabric = fabric_from(text, {.lmc = lmc});
        std::vector<std::pair<unsigned, unsigned>> found;
        for (const EndpointId id : fabric.hosts())
            found.emplace_back(raw(fabric.endpoints()[id].lid), fabric.endpoints()[id].lid_count);
        return found;
    };
    EXPECT_THAT(ranges(0), ElementsAre(std::pair(4, 1), std::pair(6, 1)));
    EXPECT_THAT(ranges(1), ElementsAre(std::pair(4, 2), std::pair(6, 2)));
    EXPECT_THAT(warnings, IsEmpty());
    EXPECT_THAT(ranges(2), ElementsAre(std::pair(4, 4), std::pair(8, 4)));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("2 ports get new ones")));
}

TEST_F(CapturesTest, RefusesTooManySwitchesAtTheLineThatPassesTheLimit) {
    std::string nodes = "START_NODES\nNodeGUID,NodeType,NumPorts\n", records, dump;
    for (unsigned id = 1; id <= kMaxSwitches + 9; ++id) {
        nodes += fmt::format("{:#x},2,4\n", id);
        records += fmt::format("Switch 4 \"s{}\"\n", id);
        dump += fmt::format(
            "\"s\", Mellanox, {:#x}, LID 1\n# : Sta : LWA : LSA : Neighbor Guid : N#\n3 : DOWN : : : :\n",
            id);
    }
    EXPECT_THAT(refusal_of(nodes), HasSubstr(":8195: more switches than the limit of 8192"));
    EXPECT_THAT(refusal_of(records), HasSubstr(":8193: more switches"));
    EXPECT_THAT(refusal_of(dump), HasSubstr(":24580: more switches"));
    std::filesystem::resize_file(folder.write("huge.db_csv", ""), 4097ULL << 20);
    EXPECT_THAT(refusal([&] { read_fabric(folder.path() / "huge.db_csv", {}, warnings); }),
                HasSubstr("limit of 4096 MiB"));
}

}  // namespace
}  // namespace ibweave

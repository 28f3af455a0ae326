// Our readers against the real tools' output, and our writers against the real tools.
#include "tests/live/subnet.h"
#include "tests/support/shortest_paths.h"

namespace ibweave {
namespace {

using EcosystemTest = SubnetTest;

TEST_F(EcosystemTest, EveryToolsOutputReadsAlike) {
    const Fabric fabric(varied_tree(1));
    start(fabric.plan(), {"lmc 1"});
    const std::filesystem::path dumps = manager->folder().path();
    const Fabric running = read_fabric(dumps, {}, warnings);
    EXPECT_EQ(wiring(running), wiring(fabric));
    EXPECT_EQ(running.top_lid(), fabric.top_lid());
    const std::vector<std::string> topologies[]{{"ibnetdiscover"},       {"ibnetdiscover", "-g"},
                                                {"ibnetdiscover", "-f"}, {"ibnetdiscover", "-p"},
                                                {"iblinkinfo"},          {"iblinkinfo", "--line"}};
    for (const auto& command : topologies)
        EXPECT_EQ(wiring(fabric_from(output_of(command))), wiring(fabric)) << command.back();
    const ForwardingTables programmed = read_tables(dumps, fabric, warnings).unicast;
    EXPECT_EQ(read_tables(dumps / "opensm.fdbs", fabric, warnings).unicast, programmed);
    for (const char* flag : {"-v", "-n", "-a"})
        EXPECT_EQ(tables_from(output_of({"dump_fts", flag}), fabric).unicast, programmed) << flag;
    EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(EcosystemTest, IbsimLoadsAnyDescriptionsGuidsAndSpeeds) {
    FabricPlan plan = Sketch()
                          .hosts("A", 2)
                          .cable("A", "B", {4, SignallingRate::Ndr})
                          .cable("A", "B", {12, SignallingRate::Hdr})
                          .adapter("router", "B")
                          .plan();
    for (Node& node : plan.nodes) {
        if (node.description == "router") node.kind = NodeKind::Router;
        if (node.kind != NodeKind::Switch) node.guid = node.addresses[0].guid;
        node.description = "lid 9 w=0 \"#@\n" + std::string(300, '=');
    }
    plan.cables.back().rate = {2, SignallingRate::Qdr};
    sim.emplace(ibsim_text(plan));
    const Fabric loaded = fabric_from(output_of({"ibnetdiscover"}));
    for (Node& node : plan.nodes) node.description = "lid 9 w=0 '#@ " + std::string(49, '=');
    plan.cables[2].rate.speed = SignallingRate::Hdr;
    plan.cables[3].rate.speed = SignallingRate::Edr;
    EXPECT_EQ(wiring(loaded), wiring(Fabric(plan)));
}

TEST_F(EcosystemTest, TheFileEngineLoadsOurTables) {
    const Fabric fabric(varied_tree());
    const Tables tables = shortest_path_tables(fabric);
    write_tables(folder.path(), fabric, tables);
    start(fabric.plan(),
          {"routing_engine file,no_fallback", "lfts_file " + (folder.path() / "opensm-lfts.dump").string()});
    EXPECT_EQ(tables_from(output_of({"dump_fts"}), fabric).unicast, tables.unicast);
}

// On a ring of five, shortest paths close a credit loop unless the lanes part them.
TEST_F(EcosystemTest, IbdmchkReadsOurTablesAndLanes) {
    FabricPlan plan = Sketch::ring(5, 1).plan();
    plan.nodes[0].description = "a } b {";
    plan.nodes[1].description = "";
    const Fabric fabric(plan);
    Tables tables = shortest_path_tables(fabric);
    tables.path_sl = [&](Lid source, Lid) {
        return static_cast<Sl>(unsigned{fabric.endpoints()[fabric.endpoint_of(source)].at});
    };
    const auto verdict = [&] {
        write_tables(folder.path(), fabric, tables);
        write_fdbs_file(folder.path() / "opensm.fdbs", fabric, tables.unicast);
        return Process({{"stdbuf", "-oL", "ibdmchk", "-s", "opensm-subnet.lst", "-f", "opensm.fdbs", "-m",
                         "opensm.mcfdbs", "-c", "ibdmchk.psl", "-d", "ibdmchk.slvl"}},
                       folder)
            .finish()
            .output;
    };
    EXPECT_THAT(verdict(),
                AllOf(HasSubstr("Scanned:20 CA to CA paths"), HasSubstr("credit loops in routing")));
    Sl2VlMap identity;
    for (std::uint8_t sl = 0; sl < 8; ++sl) identity.set(Sl{sl}, Vl{sl});
    tables.sl2vl = Sl2VlTables(fabric);
    for (ChannelId out{0}; out < fabric.channels().size(); ++out) {
        for (const Channel& in : fabric.ports(fabric.channels()[out].from))
            tables.sl2vl.set_turn(in.port, out, identity);
    }
    EXPECT_THAT(verdict(), HasSubstr("no credit loops found"));
}

}  // namespace
}  // namespace ibweave

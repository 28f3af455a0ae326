// What hardware does and ibsim does not, played by mock/smp_faults.cpp.
#include <infiniband/mad.h>

#include "tests/live/dump.h"

namespace ibweave {
namespace {

using testing::Not;

struct Fault {
    std::string action;
    std::string port{};  // a switch or an adapter; empty for all
    int attribute = -1;
    int modifier = -1;
    int times = -1;
    unsigned a = 0;
    unsigned b = 0;
};

class Hardware : public DumpTest {
protected:
    Guid guid_of(const std::string& name) const {
        return fabric.endpoints()[endpoint_named(fabric, name)].guid;
    }

    std::string rules(const std::vector<Fault>& faults) const {
        std::string text;
        for (const Fault& fault : faults) {
            text += fmt::format("{} {} {} {} {} {} {}\n", fault.action,
                                fault.port.empty() ? "-1" : std::to_string(raw(guid_of(fault.port))),
                                fault.attribute, fault.modifier, fault.times, fault.a, fault.b);
        }
        return text;
    }

    std::map<std::string, std::string> saved_files() const {
        std::map<std::string, std::string> files;
        for (const std::string& name : names_in(saved)) files[name] = text_of(saved / name);
        return files;
    }

    Outcome verify() const {
        return Process({{IBWEAVE_BINARY_DIR "/ibweave", "verify", saved}}, folder).finish();
    }

    // CapabilityMask bits 14 and 15, CapabilityMask2 bit 11, and LinkSpeedExtActive2 on one link.
    std::vector<Fault> xdr_between(const std::string& a, const std::string& b,
                                   bool is_announced = true) const {
        const Channel& link = fabric.channels()[channel_between(fabric, a, b)];
        std::vector<Fault> faults;
        for (const auto& [name, port] : {std::pair(a, link.port), std::pair(b, link.peer_port)}) {
            faults.push_back({"or", name, IB_ATTR_PORT_INFO, 0, -1, 22, 0xC0});
            faults.push_back({"or", name, IB_ATTR_PORT_INFO, 0, -1, 60, is_announced ? 0x08U : 0});
            faults.push_back({"or", name, IB_ATTR_PORT_INFO, raw(port), -1, 56, 0x20});
        }
        return faults;
    }
};

TEST_F(Hardware, WhatAnswersOnALaterTryIsSavedInFull) {
    ASSERT_EQ(dump().status, 0);
    const auto whole = saved_files();
    const std::vector<Fault> cases{
        {"lose", "L1", IB_ATTR_LINEARFORWTBL, -1, 2}, {"busy", "L1", IB_ATTR_SLVL_TABLE, -1, 2},
        {"lose", "L1-h0", IB_ATTR_PORT_INFO, -1, 3},  {"busy", "L1", IB_ATTR_PORT_INFO, 0, 1},
        {"lose", "L1", IB_ATTR_PORT_INFO, 1, 1},      {"busy", "L1-h1", IB_ATTR_NODE_INFO, -1, 1},
        {"lose", "S1", IB_ATTR_NODE_DESC, -1, 1},     {"smi", "", IB_ATTR_LINEARFORWTBL}};
    for (const Fault& fault : cases) {
        SCOPED_TRACE(rules({fault}));
        const Outcome outcome = dump({}, rules({fault}));
        EXPECT_EQ(outcome.status, 0) << outcome.output << outcome.errors;
        EXPECT_TRUE(saved_files() == whole);
    }
}

TEST_F(Hardware, WhatIsRefusedOrNeverToldIsListed) {
    const std::pair<Fault, std::string> cases[]{
        {{"lose", "L1", IB_ATTR_LINEARFORWTBL, -1, 3}, "did not answer when asked for its forwarding table"},
        {{"lose", "L1-h0", IB_ATTR_PORT_INFO}, "port 1 did not tell its state and LID"},
        {{"lose", "L1", IB_ATTR_PORT_INFO, 4}, "port 4 did not tell its state"},
        {{"refuse", "L1", IB_ATTR_SWITCH_INFO}, "gave an error when asked for its SwitchInfo"},
        {{"refuse", "L1", IB_ATTR_MULTICASTFORWTBL}, "gave an error when asked for its multicast table"},
        {{"refuse", "L1", IB_ATTR_SLVL_TABLE}, "gave an error when asked for its SL2VL table"},
        {{"refuse", "L1-h0", IB_ATTR_SLVL_TABLE}, "gave an error when asked for its SL2VL table"},
        {{"refuse", "L1", IB_ATTR_VL_ARBITRATION}, "gave an error when asked for its VL arbitration table"}};
    for (const auto& [fault, words] : cases) {
        SCOPED_TRACE(rules({fault}));
        EXPECT_EQ(dump({}, rules({fault})).status, 1);
        const std::string listed = text_of(saved / "unanswered.txt");
        EXPECT_THAT(listed, AllOf(HasSubstr('"' + fault.port + '"'), testing::EndsWith(words + '\n')));
        EXPECT_EQ(std::ranges::count(listed, '\n'), 1) << listed;
        // The other end has told the rate and the VLs.
        const Fabric found = read_fabric(saved, {}, warnings);
        EXPECT_EQ(found.plan().cables.size(), fabric.plan().cables.size());
        for (const Cable& cable : found.plan().cables) EXPECT_TRUE(cable.vls == 8 && cable.rate.is_known());
    }
}

TEST_F(Hardware, APortWithoutSlMappingMayRefuseItsTable) {
    const Outcome outcome = dump({}, rules({{"refuse", "L1-h0", IB_ATTR_SLVL_TABLE},
                                            {"set", "L1-h0", IB_ATTR_PORT_INFO, -1, -1, 23, 0}}));
    EXPECT_EQ(outcome.status, 0) << outcome.output;
}

TEST_F(Hardware, AnSl2vlTableIsJudgedByItsOwnPort) {
    const ChannelId stale = channel_between(fabric, "L1", "S0");
    const int port = raw(fabric.channels()[stale].port);
    const Outcome outcome = dump({}, rules({{"set", "L1", IB_ATTR_SLVL_TABLE, port, -1, 2, 0x97}}));
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.errors, AllOf(HasSubstr("SL2VL table of " + port_name(fabric, stale)),
                                      Not(testing::ContainsRegex("OperVLs.*OperVLs"))));
    const Sl2VlTables tables = read_tables(saved, fabric, warnings).sl2vl;
    EXPECT_EQ(tables.turn(Port{1}, stale).vl(Sl{4}), kDropVl);
    EXPECT_EQ(tables.turn(Port{1}, stale).vl(Sl{5}), Vl{7});
    EXPECT_EQ(tables.turn(Port{1}, channel_between(fabric, "L1", "S1")).vl(Sl{0}), Vl{3});
}

TEST_F(Hardware, PowerOnSl2vlOfAnyFormIsLeftOutUnlessItLosesSl0) {
    manager.reset();
    start(fabric.plan(), {"max_op_vls 3"});
    std::vector<Fault> modulo_8;
    modulo_8.reserve(8);
    for (unsigned byte = 0; byte < 8; ++byte)
        modulo_8.push_back({"set", "", IB_ATTR_SLVL_TABLE, -1, -1, byte, 0x01 + 0x22 * (byte % 4)});
    EXPECT_THAT(dump({}, rules(modulo_8)).errors, HasSubstr("SL2VL is not saved"));
    EXPECT_EQ(verify().status, 0);
    modulo_8.push_back({"set", "L1-h0", IB_ATTR_SLVL_TABLE, -1, -1, 0, 0x51});
    EXPECT_THAT(dump({}, rules(modulo_8)).errors, HasSubstr("more ports"));
    EXPECT_THAT(verify().output, HasSubstr("maps SL 0 to VL15"));
}

TEST_F(Hardware, DumpReadsXdrWhereItIsAnnounced) {
    for (const bool is_announced : {true, false}) {
        ASSERT_EQ(dump({"--no-lanes"}, rules(xdr_between("L1", "S0", is_announced))).status, 0);
        const Fabric found = read_fabric(saved, {}, warnings);
        EXPECT_EQ(found.cable_of(channel_between(found, "L1", "S0")).rate.name(),
                  is_announced ? "4xXDR" : "4xSDR");
        EXPECT_EQ(found.cable_of(channel_between(found, "L1", "S1")).rate.name(), "4xSDR");
    }
}

TEST_F(Hardware, ThePluginFavoursXdrLinks) {
    for (const std::string spine : {"S0", "S1"}) {
        std::vector<Fault> faults = xdr_between("L1", spine);
        for (const char* leaf : {"L0", "L2"})
            std::ranges::copy(xdr_between(leaf, spine), std::back_inserter(faults));
        manager.reset();
        sim.emplace(ibsim_text(fabric.plan()));
        manager.emplace(*sim,
                        OpensmSettings{.options = {"routing_engine weave,no_fallback", "log_flags 0x43"},
                                       .plugins = {IBWEAVE_BINARY_DIR "/libibweave.so"},
                                       .environment = with_faults(rules(faults))});
        ASSERT_EQ(manager->wait(), Sweep::Up);
        const ForwardingTables tables = read_tables(manager->folder().path(), fabric, warnings).unicast;
        for (const char* host : {"L0-h0", "L0-h1", "L2-h0", "L2-h1"}) {
            EXPECT_EQ(tables.port(switch_named(fabric, "L1"), lid_named(fabric, host)),
                      fabric.channels()[channel_between(fabric, "L1", spine)].port)
                << spine << ' ' << host;
        }
    }
}

TEST_F(Hardware, LoopbackPlugsAreLeftOutWithAWarning) {
    manager.reset();
    const FabricPlan plan = Sketch::tree(2, 3, 2).cable("L1", "L1").plan();
    start(plan, {});
    const Fabric looped(plan);
    const Guid guid = looped.switches()[switch_named(looped, "L1")].guid;
    const Outcome outcome =
        dump({"--no-lanes"}, fmt::format("plug {} {} -1 -1 0 0", raw(guid), +IB_ATTR_NODE_INFO));
    EXPECT_EQ(outcome.status, 0) << outcome.output << outcome.errors;
    EXPECT_THAT(outcome.errors,
                AllOf(HasSubstr("port 5 is its own peer"), HasSubstr("port 6 is its own peer")));
    EXPECT_EQ(read_fabric(saved, {}, warnings).plan().cables.size(), plan.cables.size() - 1);
}

TEST_F(Hardware, TheMKeyComesFromOpensmsCacheOrTheCommandLine) {
    const std::string locked = rules({{.action = "key", .a = 0xC0FFEE}});
    const Outcome refused = dump({"--no-lanes"}, locked);
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.errors, HasSubstr("M_Key"));
    EXPECT_EQ(dump({"--no-lanes", "-y", "0xC0FFEE"}, locked).status, 0);

    // ibsim's ports keep no key, so OpenSM stores zeros.
    manager->terminate();
    const std::string keys =
        replaced(manager->folder().read("guid2mkey"), " 0x0000000000000000", " 0x0000000000c0ffee");
    for (const std::string& text : resaved(keys))
        EXPECT_EQ(dump({"--no-lanes", "--guid2mkey", folder.write("copy", text)}, locked).status, 0) << text;
    folder.write("guid2mkey", keys);
    EXPECT_EQ(dump({"--no-lanes"}, locked).status, 0);
    EXPECT_EQ(dump({"--no-lanes", "-y", "1"}, locked).status, 2);

    const Outcome partly = dump({"--no-lanes"}, rules({{.action = "key", .port = "L2-h0", .a = 7}}));
    EXPECT_EQ(partly.status, 1);
    EXPECT_THAT(partly.errors, AllOf(HasSubstr("M_Key"), HasSubstr("guid2mkey"), Not(HasSubstr("c0ffee"))));
    EXPECT_THAT(dump({"--guid2mkey", folder.write("copy", keys + "0x12\n")}).errors,
                HasSubstr("and its M_Key"));
}

TEST_F(Hardware, TablesAreAskedForWithEachPortsOwnKey) {
    folder.write("guid2mkey", fmt::format("{} 0x5\n\n{} 0x5\n\n{} 0x7\n", guid_text(guid_of("L0")),
                                          guid_text(guid_of("L2")), guid_text(guid_of("L1"))));
    EXPECT_EQ(dump({"--no-lanes"}, rules({{"key", "L1", IB_ATTR_LINEARFORWTBL, -1, -1, 7},
                                          {"key", "S0", IB_ATTR_LINEARFORWTBL, -1, -1, 5}}))
                  .status,
              0);
}

// No mock: ibsim leaves a link that is plugged in again in INIT until the next sweep.
TEST_F(Hardware, ALinkThatIsNotActiveIsToldByDumpAndByVerify) {
    const Channel& link = fabric.channels()[channel_between(fabric, "L1", "S0")];
    for (const char* command : {"Unlink", "ReLink"})
        sim->console(
            fmt::format("{} \"{}\"[{}]", command, node_id(fabric.switch_node(link.from)), raw(link.port)));
    const Outcome outcome = dump();
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.errors,
                AllOf(HasSubstr("1 link is up but not Active"), HasSubstr(cable_name(fabric, link.cable))));
    EXPECT_THAT(verify().output, AllOf(HasSubstr("as far as checked"),
                                       HasSubstr("not Active, first " + cable_name(fabric, link.cable))));
}

}  // namespace
}  // namespace ibweave

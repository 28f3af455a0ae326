#include "live/check_fabric.h"
#include "live/checkup.h"
#include "process/process.h"
#include "tests/formats/samples.h"
#include "tests/support/sketch.h"

namespace ibweave {
namespace {

using testing::Not;

class DoctorTest : public FilesTest {
protected:
    // All that is not fine.
    static std::vector<std::string> complaints(const CheckResults& findings) {
        std::vector<std::string> lines;
        for (const CheckResult& finding : findings) {
            if (finding.health == Health::Ok) continue;
            lines.push_back(fmt::format("{} {}: {}; {}",
                                        finding.health == Health::Problem ? "problem" : "warning",
                                        finding.check, finding.message, finding.remedy));
        }
        return lines;
    }

    std::vector<std::string> about_conf(const std::string& text) {
        constexpr std::string_view kEngines[]{"weave", "kns", "path2sl"};
        return complaints(check_opensm_conf(folder.write("opensm.conf", text),
                                            {kEngines, [](const std::string&) { return OptionsReading{}; }}));
    }

    std::filesystem::path plugin_for(const std::string& version) {
        return folder.write(
            "plugin", std::string("osm_event_plugin") + '\0' + "OpenSM 3 is needed" + '\0' + version + '\0');
    }

    std::string installed_version() {
        const std::string banner = Process({{IBWEAVE_OPENSM_PROGRAM, "--version"}}, folder).finish().output;
        const std::size_t at = banner.find("OpenSM ");
        return banner.substr(at, banner.find('\n', at) - at);
    }

    Outcome doctor(const std::string& conf, const std::string& ports) {
        const std::string program = IBWEAVE_BINARY_DIR "/ibweave";
        const std::string plugin = IBWEAVE_BINARY_DIR "/libibweave.so";
        return Process({{program, "doctor", "--config", folder.write("conf", conf), "--plugin", plugin,
                         "--no-fabric"},
                        {{"LD_PRELOAD", IBWEAVE_BINARY_DIR "/libibweave_mock_verbs.so"},
                         {"ASAN_OPTIONS", "verify_asan_link_order=0"},
                         {"MOCK_PORTS", ports}}},
                       folder)
            .finish();
    }

    const std::string good =
        "event_plugin_name other ibweave # ours\r\nrouting_engine \"kns,weave,no_fallback\"\n";
};

TEST_F(DoctorTest, AcceptsAGoodConf) {
    EXPECT_THAT(about_conf(good), IsEmpty());
    EXPECT_THAT(about_conf(good + "event_plugin_name other,ibweave"), IsEmpty());
    EXPECT_THAT(about_conf(good + "qos TRUE\nuse_ucast_cache TRUE\n"), IsEmpty());
}

TEST_F(DoctorTest, FindsEachFaultOfAConf) {
    const std::pair<std::string, std::string> cases[]{
        {"event_plugin_name (null)", "problem event_plugin_name: is not set"},
        {"event_plugin_name other", "set `event_plugin_name other ibweave`"},
        {"routing_engine weave", "problem no_fallback"},
        {"routing_engine ftree,no_fallback", "no engine of ibweave's"},
        {"routing_engine Weave,no_fallback", "problem routing_engine: \"Weave\""},
        {"routing_engine weave,minhop,no_fallback", "warning routing_engine: also lists minhop"},
        {"routing_engine path2sl,no_fallback", "problem qos: is off, so path2sl"},
        {"event_plugin_name a,b,ibweave", "set `event_plugin_name a b ibweave`"},
        {"event_plugin_name a,ibweave,b", "comma only after the first name"},
        {"root_guid_file /no/roots", "problem root_guid_file: /no/roots does not exist"},
        {"dump_files_dir /no/dumps", "problem dump_files_dir"},
        {"sweep_on_trap FALSE", "warning sweep_on_trap"},
        {"qos true", "warning qos: is \"true\""}};
    for (const auto& [line, complaint] : cases)
        EXPECT_THAT(about_conf(good + line), ElementsAre(HasSubstr(complaint)));
    EXPECT_THAT(about_conf("\xEF\xBB\xBF" + good), ElementsAre(HasSubstr("byte-order mark")));
    EXPECT_THAT(complaints(check_opensm_conf(folder.path() / "absent", {})),
                ElementsAre(HasSubstr("No such file")));
}

TEST_F(DoctorTest, WarnsOfPathsThatSelinuxMayClose) {
    const std::vector<OptionsReading::Path> paths{{"--status-file", "/run/status.json", true},
                                                  {"--drain-file", "/etc/passwd"}};
    EXPECT_THAT(complaints(check_paths(paths, false)), IsEmpty());
    EXPECT_THAT(complaints(check_paths(paths, true)),
                ElementsAre(HasSubstr("warning --status-file: SELinux enforces")));
}

TEST_F(DoctorTest, FindsWhatASwitchOverWouldBreak) {
    const auto about = [&](const FabricFacts& facts, const std::string& conf = "") {
        return complaints(check_fabric(facts, folder.write("conf", conf)));
    };
    FabricPlan plan = Sketch::tree(2, 2, 2).plan();
    for (Cable& cable : plan.cables) cable.vls = 4;
    FabricFacts facts{Fabric(plan), true};
    facts.possible_vls.assign(plan.cables.size(), 8);
    EXPECT_THAT(about(facts, "max_op_vls 3"), IsEmpty());
    for (const char* conf : {"", "max_op_vls 2"})
        EXPECT_THAT(
            about(facts, conf),
            ElementsAre(testing::ContainsRegex("problem VLs: 4 host links would go down.*`max_op_vls 3`")));
    facts.virtualising_ports = 2;
    EXPECT_THAT(about(facts, "max_op_vls 3"),
                ElementsAre(HasSubstr("warning virtual ports: 2 adapter ports")));
    facts.virtual_ports = 3;
    plan.cables.front().rate.speed = SignallingRate::Ndr;
    plan.nodes[facts.fabric.switches().front().node].adaptivity = Adaptivity::On;
    facts.fabric = Fabric(plan);
    EXPECT_THAT(about(facts, "max_op_vls 3"),
                ElementsAre(HasSubstr("problem NDR: 1 link runs at NDR"),
                            HasSubstr("problem adaptive routing: is on in 1 switch"),
                            HasSubstr("problem virtual ports: 3 virtual ports")));
}

TEST_F(DoctorTest, CountsTheVirtualPortsOfACapture) {
    folder.write("ibdiagnet2.db_csv",
                 "START_NODES\nNodeDesc,NumPorts,NodeType,NodeGUID\nleaf,4,2,0x10\nhost,1,1,0x20\nEND_NODES\n"
                 "START_PORTS\nNodeGuid,PortGuid,PortNum,LID\n0x10,0x10,0,1\n0x20,0x21,1,2\nEND_PORTS\n"
                 "START_LINKS\nNodeGuid1,PortNum1,NodeGuid2,PortNum2\n0x10,1,0x20,1\nEND_LINKS\n"
                 "START_VPORTS\nNodeGuid,PortGUID,PortNum,VPortIndex\n0x20,0x21,1,0\n0x20,0x21,1,1\n0x20,"
                 "0x21,1,2\nEND_VPORTS\n");
    EXPECT_EQ(facts_of_capture(folder.path() / "ibdiagnet2.db_csv", warnings).virtual_ports, 2);
}

TEST_F(DoctorTest, ComparesThePluginsVersionWithOpensms) {
    EXPECT_THAT(complaints(check_installation(IBWEAVE_OPENSM_PROGRAM, plugin_for(installed_version()))),
                Not(Contains(HasSubstr("problem"))));
    EXPECT_THAT(complaints(check_installation(IBWEAVE_OPENSM_PROGRAM, plugin_for("OpenSM 3.3.99"))),
                Contains(HasSubstr("built for OpenSM 3.3.99, so")));
    EXPECT_THAT(complaints(check_installation(IBWEAVE_OPENSM_PROGRAM, folder.write("text", "x"))),
                Contains(HasSubstr("not an OpenSM plugin")));
}

TEST_F(DoctorTest, FindsThePluginAsTheLoaderWould) {
    copy_file(std::filesystem::path(IBWEAVE_BINARY_DIR "/libibweave_mock_verbs.so"),
              folder.path() / "libibweave.so");
    setenv("LD_LIBRARY_PATH", folder.path().c_str(), 1);
    const CheckResults findings = check_installation(IBWEAVE_OPENSM_PROGRAM, "");
    unsetenv("LD_LIBRARY_PATH");
    EXPECT_THAT(complaints(findings),
                Contains(HasSubstr((folder.path() / "libibweave.so only through LD_LIBRARY_PATH").string())));
}

TEST_F(DoctorTest, KnowsWhichSubnetManagersCannotLoadIt) {
    for (const auto& [version, complaint] :
         {std::pair("5.17.0.MLNX", "`file` engine"), std::pair("3.3.9", "3.3.23 or later")}) {
        const auto program = folder.write("sm", fmt::format("#!/bin/sh\necho OpenSM {}\n", version));
        permissions(program, std::filesystem::perms::owner_all);
        EXPECT_THAT(complaints(check_installation(program, "")), ElementsAre(HasSubstr(complaint)));
    }
    EXPECT_THAT(complaints(check_installation("no-such-opensm", "")), ElementsAre(HasSubstr("--opensm")));
}

TEST_F(DoctorTest, AcceptsTheBuiltPlugin) {
    const Outcome outcome = doctor(good, "A");
    EXPECT_EQ(outcome.status, 0) << outcome.output << outcome.errors;
    EXPECT_THAT(outcome.output, HasSubstr("libibweave.so is built for " + installed_version() + "\n"));
}

TEST_F(DoctorTest, ReadsTheOptionsAsThePluginDoes) {
    const std::tuple<std::string, int, std::string> cases[]{
        {"--lanes=dbbm --threads 2\nqos TRUE", 0, "ok +event_plugin_options"},
        {"--lanes NONE\nrouting_engine path2sl,no_fallback", 0, "ok +qos"},
        {"--drain-file /etc/passwd\nuse_ucast_cache TRUE", 0, "ok +--drain-file"},
        {"--drain-file /no/drain", 1, "problem +--drain-file +/no/drain does not exist"},
        {"--status-file /no/status.json", 1, "problem +--status-file .*its folder does not exist"},
        {"--socket here.sock", 0, "warning +--socket .*counts from the folder"},
        {"--guard\nrouting_engine ftree", 0, "ok +routing_engine .*guards that engine"},
        {"--guard\nrouting_engine dfsssp", 1, "problem +routing_engine +dfsssp cannot be guarded"},
        {"--guard\nrouting_engine nue\nqos TRUE\nnue_max_num_vls 4", 1, "To repair: set nue_max_num_vls 1"},
        {"--lanes bbq", 1, "problem +qos +is off, so --lanes"},
        {"--lane-sls 0-16\nevent_plugin_name ibweave", 1, "problem +event_plugin_options .*from 0 to 15"},
        {"--thread 2\nevent_plugin_name ibweave", 1, "problem +event_plugin_options \"--thread 2\""},
        {"--for-the-other 2", 0, "warning +event_plugin_options \"--for-the-other 2\""}};
    for (const auto& [options, status, line] : cases) {
        const Outcome outcome = doctor(good + "event_plugin_options " + options, "");
        EXPECT_EQ(outcome.status, status) << options;
        EXPECT_THAT(outcome.output, testing::ContainsRegex(line));
    }
}

TEST_F(DoctorTest, NoAdapterIsFine) {
    const Outcome outcome = doctor(good, "");
    EXPECT_EQ(outcome.status, 0) << outcome.output << outcome.errors;
    EXPECT_THAT(outcome.output, HasSubstr("none on this host"));
}

TEST_F(DoctorTest, TellsEachPortsStateAndExitsWithOneOnAProblem) {
    const Outcome outcome = doctor("", "AIDEO");
    EXPECT_EQ(outcome.status, 1);
    for (const char* part : {"active with LID 7, subnet manager at LID 1, up to 8 data VLs",
                             "with up to 8 data VLs, but no subnet manager", " down\n", "Ethernet",
                             "one data VL", "1 problem found"}) {
        EXPECT_THAT(outcome.output, HasSubstr(part));
    }
}

}  // namespace
}  // namespace ibweave

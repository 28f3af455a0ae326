#include "live/checkup.h"
#include "process/process.h"
#include "tests/formats/samples.h"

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
        return Process({{program, "doctor", "--config", folder.write("conf", conf), "--plugin", plugin},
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
        {"sweep_on_trap FALSE", "warning sweep_on_trap"},
        {"qos true", "warning qos: is \"true\""}};
    for (const auto& [line, complaint] : cases)
        EXPECT_THAT(about_conf(good + line), ElementsAre(HasSubstr(complaint)));
    EXPECT_THAT(about_conf("\xEF\xBB\xBF" + good), ElementsAre(HasSubstr("byte-order mark")));
    EXPECT_THAT(complaints(check_opensm_conf(folder.path() / "absent", {})),
                ElementsAre(HasSubstr("No such file")));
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
        {"--drain-file drain\nuse_ucast_cache TRUE", 0, "ok +event_plugin_options"},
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
                             "one data VL", "3 problems"}) {
        EXPECT_THAT(outcome.output, HasSubstr(part));
    }
}

}  // namespace
}  // namespace ibweave

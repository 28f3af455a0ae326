#include <nlohmann/json.hpp>
#include <regex>
#include <sstream>

#include "fabric/names.h"
#include "formats/topology/ibnetdiscover.h"
#include "tests/e2e/tools.h"
#include "tests/support/sketch.h"

namespace ibweave {
namespace {

class Try : public testing::Test {
protected:
    Outcome run(const FabricPlan& plan, std::vector<std::string> flags) {
        work_.write("fabric", ibnetdiscover_text(plan));
        flags.insert(flags.begin(), {"try", "fabric"});
        return run_ibweave(work_, flags);
    }

    nlohmann::json engines(const FabricPlan& plan, std::vector<std::string> flags) {
        flags.emplace_back("--json");
        const Outcome outcome = run(plan, flags);
        EXPECT_LT(outcome.status, 2) << outcome.errors;
        return nlohmann::json::parse(outcome.output).at("engines");
    }

    ScratchFolder work_;
    FabricPlan ring_ = Sketch::ring(5, 1).plan();
};

TEST_F(Try, TellsSafeFromConditionallySafeFromUnsafeFromRefused) {
    const nlohmann::json rows = engines(ring_, {"-e", "updown,lash,dfsssp,minhop,kns,updn"});
    EXPECT_EQ(rows[0]["safety"], "safe");
    EXPECT_GT(rows[0]["seconds"], 0);
    EXPECT_EQ(rows[1]["safety"], "granted_sls_only");
    EXPECT_EQ(rows[2]["safety"], "granted_sls_only");
    EXPECT_EQ(rows[3]["safety"], "credit_loop");
    EXPECT_EQ(rows[3]["peak_load"], 3);
    EXPECT_EQ(rows[3]["load_bound"], 3);
    EXPECT_EQ(rows[4]["status"], "refused");
    EXPECT_THAT(rows[5]["reason"], testing::HasSubstr("no root nodes"));
}

TEST_F(Try, ExitsWithOneOnlyWhenAnEngineFallsShort) {
    EXPECT_EQ(run(ring_, {"-e", "updown,weave"}).status, 0);
    const Outcome unsafe = run(ring_, {"-e", "updown,minhop"});
    EXPECT_EQ(unsafe.status, 1);
    EXPECT_THAT(unsafe.output,
                testing::ContainsRegex(
                    "\nminhop [^\n]*credit loop\n.*\nminhop\n  UNSAFE: host traffic can deadlock"));
}

TEST_F(Try, KeepsTablesThatVerifyReads) {
    run(ring_, {"-e", "updown,minhop", "-o", "kept"});
    EXPECT_EQ(run_ibweave(work_, {"verify", "fabric", "kept/updown"}).status, 0);
    EXPECT_EQ(run_ibweave(work_, {"verify", "fabric", "kept/minhop"}).status, 1);
    EXPECT_THAT(work_.read("kept/updown/opensm.log"), testing::HasSubstr("SUBNET UP"));
}

TEST_F(Try, CountsTheEntriesThatAFailureChanges) {
    const nlohmann::json later =
        engines(Sketch::tree(2, 2, 2).plan(), {"-e", "minhop", "--fail", "L0:3"})[0]["after_failure"];
    EXPECT_EQ(later["safety"], "safe");
    EXPECT_EQ(later["peak_load"], 4);
    EXPECT_EQ(later["host_entries_changed"], 4);
}

TEST_F(Try, TimesTheHealingOfEachEngine) {
    const FabricPlan tree = Sketch::tree(2, 3, 2).plan();
    for (const char* part : {"L1:3", "S0"}) {
        for (const nlohmann::json& engine : engines(tree, {"-e", "weave,minhop", "--without", part})) {
            EXPECT_GT(engine["after_failure"]["healing"]["seconds"].get<double>(), 0) << part;
            EXPECT_THAT(engine["after_failure"]["healing"]["blocks"].get<int>(),
                        testing::AllOf(testing::Ge(2), testing::Le(5)));
        }
    }
    EXPECT_THAT(run(tree, {"-e", "weave", "--without", "uplink"}).output,
                testing::ContainsRegex("healed in.*\nweave .* [0-9.]+ ms "));
}

TEST_F(Try, FindsTheFilesThatOptionsNameByRelativePaths) {
    const Fabric tree = Sketch::tree(2, 3, 2).build();
    work_.write("drain list", "S0\n");
    EXPECT_EQ(engines(tree.plan(),
                      {"-e", "weave", "--plugin-options", "--drain-file \"drain list\""})[0]["peak_load"],
              8);
    work_.write("roots", guid_text(Fabric(ring_).switches().front().guid) + "\n");
    EXPECT_EQ(engines(ring_, {"-e", "updn", "--option", "root_guid_file roots"})[0]["safety"], "safe");
}

TEST_F(Try, RefusesWhatWouldChangeTheMeaningOfOpensmConf) {
    const std::vector<std::vector<std::string>> cases{{"-e", "minhop\nqos TRUE"},
                                                      {"-e", "minhop updn"},
                                                      {"-e", "no_fallback"},
                                                      {"--option", "lmc=1"},
                                                      {"--option", "lmc 9"},
                                                      {"--option", "lmc one"},
                                                      {"--option", "lmc 1\rqos TRUE"},
                                                      {"--option", "qos_policy_file qos-policy.conf"},
                                                      {"--config", "absent"},
                                                      {"--plugin-options", "--drain-file absent"},
                                                      {"--option", "no_such_option 1"},
                                                      {"--option", "lfts_file absent"},
                                                      {"--plugin-options", "--threads 1 #"}};
    for (const std::vector<std::string>& flags : cases) {
        const Outcome outcome = run(ring_, flags);
        EXPECT_EQ(outcome.status, 2) << flags.back();
        EXPECT_EQ(outcome.output, "") << flags.back();
    }
}

class TryConfiguration : public Try {
protected:
    // All that opensm knows, with the default files in a folder of the test's own.
    std::string written_by_opensm() {
        const Ibsim sim(ibsim_text(ring_));
        sim.run({IBWEAVE_OPENSM_PROGRAM, "-F", "none", "-c", "written.conf"});
        const std::string text = sim.folder().read("written.conf");
        EXPECT_THAT(text, testing::HasSubstr("honor_guid2lid_file FALSE"));
        return std::regex_replace(text, std::regex("/etc/(opensm|rdma)|/var/log"),
                                  (work_.path() / "host").string());
    }

    std::string peak_load(std::vector<std::string> flags, const char* engine = "weave") {
        flags.insert(flags.end(), {"-e", engine});
        return engines(Sketch::tree(2, 3, 2).plan(), flags)[0]["peak_load"].dump();
    }
};

TEST_F(TryConfiguration, TakesEveryLineThatOpensmWrites) {
    const std::string conf = written_by_opensm();
    std::vector<std::string> line_by_line;
    std::istringstream lines(conf);
    for (std::string line; std::getline(lines, line);)
        line_by_line.insert(line_by_line.end(), {"--option", line + '\r'});
    const std::string plain = peak_load({});
    EXPECT_EQ(peak_load(line_by_line), plain);
    EXPECT_EQ(peak_load({"--option", conf}), plain);
    work_.write("windows.conf", "\xEF\xBB\xBF" + std::regex_replace(conf, std::regex("\n"), "\r\n"));
    const Outcome outcome = run(ring_, {"-e", "weave", "--config", "windows.conf"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.errors, "");
}

TEST_F(TryConfiguration, TakesEffectAndYieldsToOptions) {
    work_.write("drain list", "S0\n");
    work_.write("site.conf",
                written_by_opensm() + "event_plugin_options --drain-file='drain list' # maintenance\n");
    EXPECT_EQ(peak_load({"--config", "site.conf"}), "8.0");
    EXPECT_EQ(peak_load({"--config", "site.conf", "--option", "event_plugin_options (null)"}), "4.0");
    // The file has `qos FALSE`, without which lash would be on one VL.
    EXPECT_EQ(engines(ring_, {"-e", "lash", "--config", "site.conf"})[0]["safety"], "granted_sls_only");
    EXPECT_EQ(run(ring_, {"-e", "file", "--config", "site.conf"}).status, 2);
}

TEST_F(TryConfiguration, TakesTheFlagsOfRoute) {
    work_.write("drain list", "S0\n");
    EXPECT_EQ(peak_load({"--drain-file", "drain list", "--threads", "1"}), "8.0");
    const FabricPlan tree = Sketch::tree(2, 3, 2).plan();
    for (const char* vls : {"1", "2"}) {
        const auto result = engines(tree, {"-e", "weave", "--qos", "--lanes", "dbbm", "--vls", vls})[0];
        EXPECT_EQ(result["vl_count"].dump(), vls);
    }
    work_.write("roots", fmt::format("{}\n", guid_text(ring_.nodes.front().guid)));
    EXPECT_EQ(run(ring_, {"-e", "updn"}).status, 1);
    EXPECT_EQ(
        run(ring_, {"-e", "updn", "--root-guid-file", "roots", "--lmc", "1", "--without", "uplink"}).status,
        0);
}

TEST_F(TryConfiguration, TellsWhatItLeavesOut) {
    work_.write(
        "vendor.conf",
        "routing_engine ar_ftree,updn\nevent_plugin_name osmufmpi\nar_sl_mask 0xFFFF\nqos true\nlmc 9\n");
    const Outcome outcome =
        run(ring_, {"-e", "weave", "--config", "vendor.conf", "--option", "perfmgr TRUE"});
    EXPECT_EQ(outcome.status, 0);
    for (const char* part :
         {"ar_ftree,updn\" is left out", "osmufmpi\" is left out", "ignores them: ar_sl_mask\n",
          "\"qos true\" counts as off", "lmc = 9", "\"perfmgr TRUE\" is left out"})
        EXPECT_THAT(outcome.errors, testing::HasSubstr(part));
}

TEST_F(TryConfiguration, WritesNothingWhereTheSettingsPoint) {
    const std::filesystem::path host = work_.path() / "host";
    create_directory(host);
    work_.write("host/status.json", "of the running manager");
    work_.write("site.conf", fmt::format(R"(log_file {0}/opensm.log
dump_files_dir {0}
event_db_dump_file {0}/counters
log_flags 0x40
log_prefix site
sa_db_dump TRUE
daemon TRUE
sm_inactive TRUE
guid 0x1234
m_key 0x1
m_key_protection_level 2
m_key_lease_period 2
congestion_control TRUE
event_plugin_options --status-file {0}/status.json --metrics-file={0}/metrics
)",
                                         host.string()));
    EXPECT_EQ(run(ring_, {"-e", "weave", "--config", "site.conf", "--fail", "uplink"}).status, 0);
    run(ring_, {"-e", "weave", "--plugin-options",
                fmt::format("--metrics-file {}/metrics --other \"open", host.string())});
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(host), {}), 1);
    EXPECT_EQ(work_.read("host/status.json"), "of the running manager");
}

TEST_F(Try, TakesDescriptionsAsText) {
    for (Node& node : ring_.nodes) node.description = "\"\ninclude \"x\" # w=1 lid 9 $(x) SUBNET UP";
    ring_.nodes.front().description = "No routing engine able";
    EXPECT_EQ(engines(ring_, {"-e", "updown"})[0]["safety"], "safe");
}

TEST_F(Try, ReportsAnEngineThatRunsOutOfTime) {
    const nlohmann::json rows =
        engines(Sketch::tree(8, 30, 20).plan(), {"-e", "nue", "--timeout", "0.000001"});
    EXPECT_EQ(rows[0]["status"], "failed");
    EXPECT_THAT(rows[0]["reason"], testing::HasSubstr("did not finish"));
}

// The live processes whose working folder lies under `root`.
std::vector<std::string> processes_under(const std::filesystem::path& root) {
    std::vector<std::string> programs;
    std::error_code gone;
    for (const auto& process : std::filesystem::directory_iterator("/proc")) {
        if (read_symlink(process.path() / "cwd", gone).string().starts_with(root.string())) {
            programs.push_back(read_symlink(process.path() / "exe", gone).filename());
        }
    }
    return programs;
}

class Stopped : public Try, public testing::WithParamInterface<int> {};

TEST_P(Stopped, LeavesNoProcessAndNoFolder) {
    work_.write("fabric", ibnetdiscover_text(Sketch::tree(8, 30, 20).plan()));
    const std::filesystem::path temporary = canonical(work_.path()) / "tmp";
    create_directory(temporary);
    Process tool({{built_file("ibweave"), "try", "fabric", "-e", "nue,nue,nue,nue,nue,nue,nue,nue"},
                  {{"TMPDIR", temporary}}},
                 work_);
    ASSERT_TRUE(wait_until([&] { return std::ranges::count(processes_under(temporary), "opensm") > 0; },
                           Seconds{60}));

    tool.signal(GetParam());
    EXPECT_EQ(tool.finish().status, 128 + GetParam());
    const auto clean = [&] { return is_empty(temporary) && processes_under(temporary).empty(); };
    // Only after SIGKILL may the cleaning outlast the tool.
    EXPECT_TRUE(GetParam() == SIGKILL ? wait_until(clean, Seconds{60}) : clean());
}

INSTANTIATE_TEST_SUITE_P(BySignal, Stopped, testing::Values(SIGINT, SIGTERM, SIGKILL));

}  // namespace
}  // namespace ibweave

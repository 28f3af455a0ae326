// What was written against a release, or stored by it, keeps working. README.md says what the files hold.
#include <nlohmann/json.hpp>

#include "engines/registry.h"
#include "formats/folders/counter_file.h"
#include "formats/folders/folder.h"
#include "formats/topology/ibnetdiscover.h"
#include "frontend/options.h"
#include "frontend/tables_in_use.h"
#include "testbed/opensm.h"
#include "tests/formats/samples.h"

namespace ibweave {
namespace {

using Json = nlohmann::json;
using Words = std::vector<std::string>;
using testing::IsSupersetOf;

constexpr const char* kTool = IBWEAVE_BINARY_DIR "/ibweave";

std::filesystem::path pinned(const std::string& name) {
    return std::filesystem::path(IBWEAVE_SOURCE_DIR) / "tests/release" / name;
}

Json pinned_json(const std::filesystem::path& file) {
    return Json::parse(text_of(file));
}

void collect_keys(const Json& value, const std::string& path, std::set<std::string>& keys) {
    if (!value.is_object() && !value.is_null()) keys.insert(path + " " + value.type_name());
    if (!value.is_structured()) return;
    for (const auto& [key, item] : value.items())
        collect_keys(item, path + "/" + (value.is_array() ? "*" : key), keys);
}

// The key itself, or the one that has taken its place.
std::string present_name(const std::string& command, const std::string& key) {
    static const Json removed = pinned_json(pinned("removed-keys.json"));
    return removed.contains(command) ? removed.at(command).value(key, key) : key;
}

// Later releases may add keys.
void expect_all_values(const Json& stored, const Json& read) {
    const Json wanted = stored.flatten(), found = read.flatten();
    for (const auto& [path, value] : wanted.items()) {
        ASSERT_TRUE(found.contains(path)) << path;
        EXPECT_EQ(found.at(path), value) << path;
    }
}

class Release : public FilesTest {
protected:
    Outcome run(Words arguments) const {
        arguments.insert(arguments.begin(), kTool);
        // The flag and the mock keep `doctor` from this host's adapters.
        if (arguments[1] == "doctor") arguments.emplace_back("--no-fabric");
        const char* preload = arguments[1] == "doctor" ? IBWEAVE_BINARY_DIR "/libibweave_mock_verbs.so" : "";
        return Process({arguments, {{"LD_PRELOAD", preload}, {"MOCK_PORTS", ""}}}, folder).finish();
    }
};

class EachRelease : public Release, public testing::WithParamInterface<std::string> {
protected:
    static std::filesystem::path own(const std::string& name) { return pinned(GetParam()) / name; }

    static void expect_released_keys(const std::string& command, const std::set<std::string>& printed) {
        for (const std::string& key : pinned_json(own("json-keys.json")).at(command).get<Words>()) {
            const std::string name = key.substr(0, key.find(' '));
            const std::string now = present_name(command, name) + key.substr(name.size());
            EXPECT_TRUE(printed.contains(now)) << command << " no longer prints " << now;
            EXPECT_EQ(printed.contains(key), now == key)
                << command << " and removed-keys.json differ on " << key;
        }
    }
};

INSTANTIATE_TEST_SUITE_P(, EachRelease, testing::Values("0.1.0", "0.2.0"));

TEST_P(EachRelease, SubcommandsKeepTheirFlags) {
    EXPECT_EQ(run({"--version"}).status, 0);
    const Json released = pinned_json(own("flags.json"));
    for (const auto& [command, flags] : released.items()) {
        const Outcome help = run({command, "--help"});
        EXPECT_EQ(help.status, 0) << command;
        for (const std::string& flag : flags.get<Words>())
            EXPECT_THAT(help.output, testing::ContainsRegex("(\n  |,)" + flag + "[ ,{\n]")) << command;
    }
}

TEST_P(EachRelease, CommandsKeepTheirExitCodesKeysAndFigures) {
    std::filesystem::copy(pinned(GetParam()), folder.path(), std::filesystem::copy_options::recursive);
    std::map<std::string, std::set<std::string>> keys;
    for (const Json& released : pinned_json(own("runs.json"))) {
        Words arguments = released.at("arguments");
        // The upgrade step for the default that both releases had.
        if (arguments[0] == "simulate" && std::ranges::count(arguments, "--queues") == 0)
            arguments.insert(arguments.begin() + 1, {"--queues", "fifo"});
        SCOPED_TRACE(released.at("arguments").dump());
        const Outcome outcome = run(arguments);
        ASSERT_EQ(outcome.status, released.at("exit")) << outcome.errors;
        if (arguments.back() != "--json") continue;
        const Json printed = Json::parse(outcome.output);
        collect_keys(printed, "", keys[arguments[0]]);
        const Json figures = released.value("figures", Json::object());
        for (const auto& [path, figure] : figures.items())
            EXPECT_EQ(printed.at(Json::json_pointer(present_name(arguments[0], path))), figure) << path;
    }
    // The releases' own fabrics now meet their bound before any strategy needs a trial.
    run({"gen", "torus:5,5:1", "-o", "needs-trials.net"});
    collect_keys(Json::parse(run({"route", "needs-trials.net", "--json"}).output), "", keys["route"]);
    ASSERT_EQ(keys.size() + 1, pinned_json(own("json-keys.json")).size());  // all but `dump`
    for (const auto& [command, printed] : keys) expect_released_keys(command, printed);
}

TEST_P(EachRelease, DumpKeepsItsExitCodesAndKeys) {
    Ibsim sim(ibsim_text(read_fabric(pinned("0.1.0/format-1/dump"), {}, warnings).plan()));
    Opensm manager(sim, {});
    ASSERT_EQ(manager.wait(), Sweep::Up);
    const Words dump{kTool, "dump", "-t", "10000", "-o", "saved", "--no-lanes", "--json"};
    EXPECT_EQ(sim.run(dump).status, 0);
    EXPECT_EQ(sim.run({kTool, "dump", "-o", "saved", "-C", "absent0"}).status, 2);
    sim.console("Error \"S-0002c90200000020\" 100 0x19");
    const Outcome incomplete = sim.run(dump);
    EXPECT_EQ(incomplete.status, 1);
    std::set<std::string> keys;
    collect_keys(Json::parse(incomplete.output), "", keys);
    expect_released_keys("dump", keys);
}

TEST_F(Release, ThePluginKeepsItsEnginesAndOptions) {
    EXPECT_THAT(engine_names(), IsSupersetOf({"weave", "path2sl", "kns", "dmodk", "updown", "hyperx",
                                              "dragonfly", "megafly"}));
    for (const char* scheme : {"none", "path2sl", "dbbm", "bbq"})
        EXPECT_TRUE(parse_plugin_options(std::string("--lanes ") + scheme, warnings).routing.lanes) << scheme;
    const Options options = parse_plugin_options(
        "--lane-sls 0-1,6 --lane-vls 2 --threads 3 --drain-file drain --rebalance-threshold 1.5", warnings);
    EXPECT_THAT(options.routing.lane_sls, ElementsAre(Sl{0}, Sl{1}, Sl{6}));
    EXPECT_THAT(options.routing.lane_vls, ElementsAre(Vl{2}));
    EXPECT_EQ(options.routing.threads, 3U);
    EXPECT_EQ(options.drain_file, "drain");
    EXPECT_EQ(options.routing.rebalance_threshold, 1.5);
    EXPECT_THAT(warnings, IsEmpty());
}

// Whatever a reader passed over would be missing from the copy.
TEST_P(EachRelease, StoredFoldersAreReadWhole) {
    const std::set<std::string> for_people{"ibweave-ca-order.dump", "opensm.log", "unanswered.txt"};
    ASSERT_EQ(names_in(own("format-1")).size(), 7U);
    for (const std::string& name : names_in(own("format-1"))) {
        SCOPED_TRACE(name);
        const std::filesystem::path stored = own("format-1") / name;
        warnings.clear();
        const Fabric fabric = read_fabric(stored, {}, warnings);
        std::map<std::string, std::string> counters;
        if (const Sides sides(fabric); exists(stored / kCountersName))
            counters[kCountersName] = counters_text(sides, read_counters(stored, sides, warnings).value());
        const Tables tables = read_tables(stored, fabric, warnings);
        write_tables(folder.path() / name, fabric, tables, counters);
        write_fdbs_file(folder.path() / name / kFdbsName, fabric, tables.unicast);
        EXPECT_EQ(warnings.empty(), name != "dump-incomplete") << testing::PrintToString(warnings);
        for (const std::string& file : names_in(stored)) {
            if (for_people.contains(file) || file == kStateName) continue;
            EXPECT_EQ(text_of(folder.path() / name / file), text_of(stored / file)) << file;
        }
    }
}

TEST_F(Release, StoredRoutingStatesAreReadWhole) {
    const auto expect_whole = [&](const std::filesystem::path& file, const std::filesystem::path& tables) {
        SCOPED_TRACE(file);
        const Fabric fabric = read_fabric(tables, {}, warnings);
        const std::optional<StoredState> stored =
            state_of(read_tables(tables, fabric, warnings).unicast, file, fabric, warnings);
        EXPECT_THAT(warnings, IsEmpty());
        ASSERT_TRUE(stored);
        expect_all_values(pinned_json(file), Json::parse(state_text(stored->fabric, stored->state)));
    };
    const std::filesystem::path folders = pinned("0.2.0/format-1");
    for (const char* name : {"route-tree", "route-kns-qos", "route-path2sl", "route-jobs", "route-drain"})
        expect_whole(folders / name / kStateName, folders / name);
    expect_whole(pinned("0.2.0/plugin") / kStateName, folders / "dump-counters");
}

TEST_F(Release, RoutingFromAStoredFolderWarnsOfNothingAndKeepsEveryEntry) {
    const std::filesystem::path inputs = pinned("0.2.0/inputs");
    const std::map<std::string, Words> flags{
        {"route-tree", {"--cn-guid-file", inputs / "compute.txt", "--io-guid-file", inputs / "io.txt"}},
        {"route-kns-qos", {"--qos"}},
        {"route-path2sl", {"-e", "path2sl", "--qos"}},
        {"route-jobs", {"--jobs-file", inputs / "jobs.txt"}},
        {"route-drain", {"--drain-file", inputs / "drain.txt"}},
        {"try-weave", {}},
        {"dump-counters", {}}};
    for (const auto& [name, own_flags] : flags) {
        SCOPED_TRACE(name);
        const std::filesystem::path stored = pinned("0.2.0/format-1") / name;
        Words arguments{"route", stored, "--from", stored, "-o", name, "--json"};
        arguments.insert(arguments.end(), own_flags.begin(), own_flags.end());
        const Outcome outcome = run(arguments);
        ASSERT_EQ(outcome.status, 0) << outcome.errors;
        EXPECT_EQ(outcome.errors, "");
        EXPECT_EQ(Json::parse(outcome.output).at("warnings"), Json::array());
        const Outcome difference = run({"diff", stored, name});
        EXPECT_EQ(difference.status, 0) << difference.output;
    }
}

TEST_F(Release, TheStoredStatusIsReadWhole) {
    const std::filesystem::path file = pinned("0.2.0/plugin/status.json");
    const Outcome outcome = run({"status", file, "--max-age", "4000000000", "--json"});
    EXPECT_EQ(outcome.status, 1) << outcome.errors;
    const Json printed = Json::parse(outcome.output);
    expect_all_values(pinned_json(file), printed);
    EXPECT_EQ(printed.at("findings").size(), 1) << "only the suppressed cable";
}

}  // namespace
}  // namespace ibweave

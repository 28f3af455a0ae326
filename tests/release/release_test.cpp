// What was written against the release, or stored by it, keeps working. README.md says what the files hold.
#include <nlohmann/json.hpp>

#include "engines/registry.h"
#include "formats/topology/ibnetdiscover.h"
#include "frontend/options.h"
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

Json pinned_json(const std::string& name) {
    return Json::parse(text_of(pinned(name)));
}

void collect_keys(const Json& value, const std::string& path, std::set<std::string>& keys) {
    if (!value.is_object() && !value.is_null()) keys.insert(path + " " + value.type_name());
    if (!value.is_structured()) return;
    for (const auto& [key, item] : value.items())
        collect_keys(item, path + "/" + (value.is_array() ? "*" : key), keys);
}

void expect_released_keys(const std::string& command, const std::set<std::string>& printed) {
    for (const std::string& key : pinned_json("json-keys.json").at(command).get<Words>())
        EXPECT_TRUE(printed.contains(key)) << command << " no longer prints " << key;
}

class Release : public FilesTest {
protected:
    Outcome run(Words arguments) const {
        arguments.insert(arguments.begin(), kTool);
        // The mock keeps `doctor` from this host's adapters.
        const char* preload = arguments[1] == "doctor" ? IBWEAVE_BINARY_DIR "/libibweave_mock_verbs.so" : "";
        return Process({arguments, {{"LD_PRELOAD", preload}, {"MOCK_PORTS", ""}}}, folder).finish();
    }
};

TEST_F(Release, SubcommandsKeepTheirFlags) {
    EXPECT_EQ(run({"--version"}).status, 0);
    const Json released = pinned_json("flags.json");
    for (const auto& [command, flags] : released.items()) {
        const Outcome help = run({command, "--help"});
        EXPECT_EQ(help.status, 0) << command;
        for (const std::string& flag : flags.get<Words>())
            EXPECT_THAT(help.output, testing::ContainsRegex("(\n  |,)" + flag + "[ ,{\n]")) << command;
    }
}

TEST_F(Release, CommandsKeepTheirExitCodesKeysAndFigures) {
    for (const char* name : {"format-1", "inputs"})
        std::filesystem::copy(pinned(name), folder.path() / name, std::filesystem::copy_options::recursive);
    std::map<std::string, std::set<std::string>> keys;
    for (const Json& released : pinned_json("runs.json")) {
        const Words arguments = released.at("arguments");
        SCOPED_TRACE(released.at("arguments").dump());
        const Outcome outcome = run(arguments);
        ASSERT_EQ(outcome.status, released.at("exit")) << outcome.errors;
        if (arguments.back() != "--json") continue;
        const Json printed = Json::parse(outcome.output);
        collect_keys(printed, "", keys[arguments[0]]);
        const Json figures = released.value("figures", Json::object());
        for (const auto& [path, figure] : figures.items())
            EXPECT_EQ(printed.at(Json::json_pointer(path)), figure) << path;
    }
    ASSERT_EQ(keys.size(), 9U);
    for (const auto& [command, printed] : keys) expect_released_keys(command, printed);
}

TEST_F(Release, DumpKeepsItsExitCodesAndKeys) {
    Ibsim sim(ibsim_text(read_fabric(pinned("format-1/dump"), {}, warnings).plan()));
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
TEST_F(Release, StoredFoldersAreReadWhole) {
    const std::set<std::string> for_people{"ibweave-ca-order.dump", "opensm.log", "unanswered.txt"};
    ASSERT_EQ(names_in(pinned("format-1")).size(), 7U);
    for (const std::string& name : names_in(pinned("format-1"))) {
        SCOPED_TRACE(name);
        const std::filesystem::path stored = pinned("format-1") / name;
        warnings.clear();
        const Fabric fabric = read_fabric(stored, {}, warnings);
        write_tables(folder.path() / name, fabric, read_tables(stored, fabric, warnings));
        EXPECT_EQ(warnings.empty(), name != "dump-incomplete") << testing::PrintToString(warnings);
        for (const std::string& file : names_in(stored)) {
            if (for_people.contains(file)) continue;
            EXPECT_EQ(text_of(folder.path() / name / file), text_of(stored / file)) << file;
        }
    }
}

}  // namespace
}  // namespace ibweave

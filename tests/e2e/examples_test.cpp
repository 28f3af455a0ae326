// Each folder of fabric-sims, run as its reader would run it.
#include <fstream>

#include "analysis/verify/path.h"
#include "fabric/names.h"
#include "formats/folders/fabric_file.h"
#include "formats/folders/tables_file.h"
#include "tests/e2e/tools.h"

namespace ibweave {
namespace {

std::vector<std::string> example_names() {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(IBWEAVE_EXAMPLES)) {
        if (entry.is_directory()) names.push_back(entry.path().filename());
    }
    std::sort(names.begin(), names.end());
    return names;
}

class Example : public testing::TestWithParam<std::string> {
protected:
    void SetUp() override {
        std::ifstream conf(folder_ / "opensm.conf");
        for (std::string line; std::getline(conf, line);) settings_.options.push_back(line);
        settings_.options.emplace_back("log_flags 0x43");
        settings_.environment["LD_LIBRARY_PATH"] = built_file("");
    }

    std::string net() const {
        std::ostringstream text;
        text << std::ifstream(folder_ / "fabric.net").rdbuf();
        return text.str();
    }

    // The value of a line of the example's opensm.conf.
    std::string setting(const std::string& key) const {
        for (const std::string& line : settings_.options) {
            if (line.starts_with(key + ' ')) return line.substr(key.size() + 1);
        }
        return "";
    }

    Tables offline_tables(const ScratchFolder& work, const Fabric& fabric) {
        const std::string engines = setting("routing_engine");
        std::vector<std::string> route{
            "route", folder_ / "fabric.net", "-e", engines.substr(0, engines.find(',')), "-o", "offline"};
        if (setting("qos") == "TRUE") route.emplace_back("--qos");
        std::istringstream flags(setting("event_plugin_options"));
        for (std::string flag; flags >> flag;) route.push_back(flag);
        const Outcome outcome = run_ibweave(work, route);
        EXPECT_EQ(outcome.status, 0) << outcome.errors;
        return read_tables(work.path() / "offline", fabric, warnings_);
    }

    std::filesystem::path folder_ = std::filesystem::path(IBWEAVE_EXAMPLES) / GetParam();
    OpensmSettings settings_;
    Warnings warnings_;
};

void expect_ibtracert_agrees(const Ibsim& sim, const Fabric& fabric, const Tables& tables, EndpointId from,
                             EndpointId to) {
    const Lid target = fabric.endpoints()[to].lid;
    const Outcome trace = sim.run(
        {"ibtracert", std::to_string(raw(fabric.endpoints()[from].lid)), std::to_string(raw(target))});
    ASSERT_EQ(trace.status, 0) << trace.errors;
    std::size_t at = 0;
    for (const ChannelId hop : follow_path(fabric, tables.unicast, from, target).channels) {
        at = trace.output.find(fmt::format("\n[{}] -> ", raw(fabric.channels()[hop].port)), at + 1);
        ASSERT_NE(at, std::string::npos) << port_name(fabric, hop) << " is not in\n" << trace.output;
    }
    EXPECT_THAT(trace.output, testing::HasSubstr("To ca"));
}

TEST_P(Example, ComesUpWithTheTablesThatRouteWrites) {
    const Ibsim sim(net());
    Opensm sm(sim, settings_);
    ASSERT_EQ(sm.wait(), Sweep::Up) << sm.log();
    EXPECT_EQ(count_of(sm.log(), "; peak load "), 1) << sm.log();

    const Fabric fabric = read_fabric(sm.folder().path() / "opensm-subnet.lst", {}, warnings_);
    const Tables tables = read_tables(sm.folder().path(), fabric, warnings_);
    EXPECT_TRUE(tables.unicast == offline_tables(sim.folder(), fabric).unicast);

    EXPECT_TRUE(is_safe(fabric, tables));
    EXPECT_TRUE(ibdmchk_approves(sm.folder()));

    const std::vector<EndpointId>& hosts = fabric.hosts();
    expect_ibtracert_agrees(sim, fabric, tables, hosts.front(), hosts.back());
    expect_ibtracert_agrees(sim, fabric, tables, hosts.back(), hosts[hosts.size() / 3]);

    // opensm prints these where an engine has left the hop tables empty.
    const std::string fdbs = sm.folder().read("opensm.fdbs");
    EXPECT_THAT(fdbs, testing::HasSubstr("Hops"));
    EXPECT_EQ(count_of(fdbs, "UNREACHABLE") + count_of(fdbs, "HOPS UNKNOWN"), 0);
}

INSTANTIATE_TEST_SUITE_P(FabricSims, Example, testing::ValuesIn(example_names()), [](const auto& example) {
    std::string name = example.param;
    std::replace(name.begin(), name.end(), '-', '_');
    return name;
});

}  // namespace
}  // namespace ibweave

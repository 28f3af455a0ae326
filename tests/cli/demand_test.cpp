// What the commands say of bottlenecks and tenants.
#include <fmt/format.h>

#include "fabric/names.h"
#include "tests/cli/tool.h"

namespace ibweave {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

using Demand = Tool;

TEST_F(Demand, NoCommandCallsTablesTheBestForTheirBottleneckAlone) {
    Routed poor{Sketch::tree(4, 8, 4).hosts("login", 6).cable("login", "L0")};
    // One host's traffic joins another's, which the bottleneck hides.
    const SwitchId leaf = switch_named(poor.fabric, "L3");
    poor.tables.unicast.set(leaf, lid_named(poor.fabric, "L5-h0"),
                            poor.tables.unicast.port(leaf, lid_named(poor.fabric, "L5-h1")));
    save("poor", poor);
    const nlohmann::json figures = json(0, {"verify", "poor"})["demand"];
    EXPECT_EQ(figures["rest_host_count"], 32);
    EXPECT_EQ(figures["rest_load_bound"], 28);
    EXPECT_GT(figures["rest_peak_load"], 28);
    EXPECT_THAT(printed(0, {"verify", "poor"}),
                AllOf(HasSubstr("6 hosts behind the cable at \"login\""),
                      HasSubstr("times the lower bound of 28"), Not(HasSubstr("the lowest possible"))));
    printed(0, {"report", "poor", "-o", "page.html"});
    EXPECT_THAT(folder_.read("page.html"),
                AllOf(HasSubstr("Peak load of the rest"), Not(HasSubstr("the least that any tables"))));

    EXPECT_THAT(printed(0, {"route", "poor", "-o", "good"}),
                HasSubstr("Demand: all hosts send to all; balanced by themselves too: the 32 hosts outside 1 "
                          "bottleneck.\n"));
    EXPECT_EQ(json(0, {"verify", "good"})["demand"]["rest_peak_load"], 28);
    EXPECT_EQ(json(0, {"route", "poor", "--uniform"})["demand"], "all hosts send to all");

    EXPECT_THAT(printed(0, {"failures", "poor"}), HasSubstr("Among the rest it is 28."));
    const nlohmann::json losses = json(0, {"failures", "poor", "--all"})["losses"];
    EXPECT_EQ(losses.back()["peak_load"], 6 * 32);
    EXPECT_GE(losses.back()["rest_peak_load"], 36);
}

TEST_F(Demand, RouteTakesTenantsFromAFileOrADumpAndVerifyListsTheCablesThatTheyShare) {
    Routed tree{Sketch::tree(2, 4, 2)};
    const auto ports = std::make_shared<Partitions>(tree.fabric);
    std::string conf = "Default=0x7fff : ALL=limited, SELF=full ;\n";
    for (unsigned i = 0; i < 8; ++i) {
        const EndpointId host = tree.fabric.hosts()[i];
        const unsigned tenant = 1 + (i + i / 2) % 2;
        ports->add(host, 0x8000 + tenant);
        conf += fmt::format("t{0}={0} : {1}=full ;\n", tenant, guid_text(tree.fabric.endpoints()[host].guid));
    }
    folder_.write("conf", conf);
    save("plain", tree);
    tree.tables.partitions = ports;
    save("dump", tree);
    EXPECT_THAT(printed(0, {"route", "dump"}), HasSubstr("within their partitions (2 tenants)"));
    EXPECT_THAT(json(0, {"verify", "dump"})["demand"]["shared_cables"], Not(testing::IsEmpty()));
    printed(0, {"route", "plain", "--partitions", "conf", "-o", "parted"});
    EXPECT_THAT(printed(0, {"verify", "parted", "--partitions", "conf"}),
                HasSubstr("2 tenants share 0 of the 8 cables"));
}

}  // namespace
}  // namespace ibweave

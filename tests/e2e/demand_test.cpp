// The plugin learns of tenants from OpenSM.
#include "fabric/names.h"
#include "formats/topology/ibnetdiscover.h"
#include "tests/e2e/tools.h"

namespace ibweave {
namespace {

using testing::HasSubstr;

std::string partitions_conf(const Fabric& fabric, unsigned tenants) {
    std::string conf = "Default=0x7fff : ALL=limited, SELF=full ;\n";
    for (unsigned i = 0; i < fabric.hosts().size(); ++i)
        conf += fmt::format("t{0}={0} : {1}=full ;\n", 1 + i * i / 7 % tenants,
                            guid_text(fabric.endpoints()[fabric.hosts()[i]].guid));
    return conf;
}

TEST(Tenants, AreBalancedBesideABottleneckAndFollowedWhenTheyChange) {
    const Fabric fabric = Sketch::tree(8, 8, 8).hosts("login", 6).cable("login", "L0").build();
    const ScratchFolder folder;
    const std::filesystem::path conf = folder.write("conf", partitions_conf(fabric, 2));
    Trial trial(fabric.plan(),
                watched("weave", {"partition_config_file " + conf.string(),
                                  "event_plugin_options --status-file status.json --metrics-file m.prom"}));
    for (const unsigned tenants : {2, 3}) {
        await_log(trial.sm(), "sweep ended\n", 1);
        folder.write("conf", partitions_conf(fabric, tenants));
        sweep_once(trial);
        await_status(trial.sm(), "phase", "settled");
        const nlohmann::json demand = status_in(trial.sm().folder())["demand"];
        EXPECT_EQ(demand["tenant_count"], tenants);
        EXPECT_GE(demand["tenant_bandwidth"], 0.9);
        EXPECT_EQ(demand["rest_host_count"], 64);
    }
    EXPECT_THAT(shown_status(trial.sm().folder(), 0), HasSubstr("6 hosts behind the cable at \"login\""));
    EXPECT_THAT(trial.sm().folder().read("m.prom"), HasSubstr("ibweave_bottlenecks 1"));
    expect_valid_metrics(trial.sm().folder());
}

TEST(Tenants, AreShownByTryBesideTheRest) {
    const Fabric fabric = Sketch::tree(4, 6, 4).hosts("login", 6).cable("login", "L0").build();
    const ScratchFolder folder;
    folder.write("fabric", ibnetdiscover_text(fabric.plan()));
    folder.write("conf", partitions_conf(fabric, 2));
    EXPECT_THAT(
        run_ibweave(folder, {"try", "fabric", "-e", "weave", "--option", "partition_config_file conf"})
            .output,
        testing::ContainsRegex("Among the other 24 hosts, the bound is 20.*the rest +partitions"));
}

}  // namespace
}  // namespace ibweave

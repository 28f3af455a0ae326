#include "tests/e2e/tools.h"

#include <csignal>

#include "base/error.h"
#include "formats/topology/ibnetdiscover.h"

namespace ibweave {

OpensmSettings watched(const std::string& engines, std::vector<std::string> options) {
    OpensmSettings settings = with_engines(engines, std::move(options));
    settings.plugins.push_back(built_file("libwatcher.so"));
    return settings;
}

void await_log(Opensm& sm, std::string_view text, std::size_t count) {
    if (!wait_until([&] { return count_of(sm.log(), text) >= count; }, Seconds(20)))
        throw Error("opensm did not log \"{}\": {}", text, sm.sweep_log());
}

void sweep_once(Trial& trial) {
    const std::size_t done = count_of(trial.sm().log(), "sweep ended\n");
    trial.sm().process().signal(SIGHUP);
    await_log(trial.sm(), "sweep ended\n", done + 1);
}

void drop_lft_packets(Trial& trial, const Node& node, unsigned percent) {
    constexpr unsigned kLinearForwardingTable = 0x19;
    trial.sim().console(fmt::format("Error \"{}\" {} {}", node_id(node), percent, kLinearForwardingTable));
}

Sketch kns_with_annex() {
    Sketch sketch;
    for (unsigned i = 0; i < 9; ++i) {
        const std::string router = fmt::format("K{}", i);
        sketch.hosts(router, 1)
            .cable(router, fmt::format("row{}", i / 3))
            .cable(router, fmt::format("column{}", i % 3));
    }
    sketch.cable("K8", "bridge");
    for (unsigned a = 0; a < 6; ++a) {
        sketch.hosts(fmt::format("X{}", a), 1).cable(fmt::format("X{}", a), "bridge");
        for (unsigned b = 0; b < a; ++b) sketch.cable(fmt::format("X{}", a), fmt::format("X{}", b));
    }
    return sketch;
}

Outcome run_ibweave(const ScratchFolder& folder, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), built_file("ibweave"));
    return Process({arguments}, folder).finish();
}

testing::AssertionResult ibdmchk_approves(const ScratchFolder& folder,
                                          const std::vector<std::string>& flags) {
    std::vector<std::string> command{"ibdmchk",     "-s", "opensm-subnet.lst", "-f",
                                     "opensm.fdbs", "-m", "opensm.mcfdbs"};
    command.insert(command.end(), flags.begin(), flags.end());
    const std::string report = Process({command}, folder).finish().output;
    if (count_of(report, "no credit loops found") > 0 && count_of(report, "-E-") == 0) {
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << report;
}

std::string programmed_lfts(const Ibsim& sim, const Fabric& fabric) {
    std::string tables;
    for (const Switch& each : fabric.switches()) {
        const Outcome dump =
            sim.run({"ibroute", "-n", std::to_string(raw(fabric.endpoints()[each.self].lid))});
        if (dump.status != 0) throw Error("ibroute failed: {}", dump.errors);
        tables += dump.output;
    }
    return tables;
}

void expect_valid_metrics(const ScratchFolder& folder) {
    const Outcome check =
        Process({{"sh", "-c", "\"$0\" check metrics <m.prom", built_file("promtool")}}, folder).finish();
    EXPECT_EQ(check.status, 0) << check.output << check.errors;
}

}  // namespace ibweave

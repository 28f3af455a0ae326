#include "tests/e2e/tools.h"

#include "fabric/error.h"

namespace ibweave {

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

}  // namespace ibweave

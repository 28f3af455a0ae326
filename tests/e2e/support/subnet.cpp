#include "tests/e2e/support/subnet.h"

#include <dlfcn.h>

#include "analysis/verify/verify.h"
#include "base/error.h"

namespace ibweave {
namespace {

RecordedSweep unless_refused(std::optional<RecordedSweep> sweep, Trial& trial) {
    if (!sweep) throw Error("refused: {}", trial.refusal());
    return std::move(*sweep);
}

// Empty when the symbol is not loaded.
std::string library_with(const char* symbol) {
    Dl_info library{};
    const void* address = dlsym(RTLD_DEFAULT, symbol);
    return address != nullptr && dladdr(address, &library) != 0 ? library.dli_fname : "";
}

}  // namespace

std::filesystem::path built_file(const std::string& name) {
    return std::filesystem::read_symlink("/proc/self/exe").replace_filename(name);
}

OpensmSettings with_engines(const std::string& engines, std::vector<std::string> options) {
    options.push_back(fmt::format("routing_engine {},no_fallback", engines));
    OpensmSettings settings{.options = std::move(options), .plugins = {built_file("libibweave.so")}};
    for (const char* sanitizer : {"__asan_init", "__tsan_init"}) {
        // The runtime intercepts exceptions only if libstdc++ is there when it starts.
        if (const std::string runtime = library_with(sanitizer); !runtime.empty())
            settings.environment["LD_PRELOAD"] = runtime + " libstdc++.so.6";
    }
    return settings;
}

RecordedSweep routed(Trial& trial) {
    return unless_refused(trial.first_sweep(), trial);
}

RecordedSweep rerouted(Trial& trial) {
    return unless_refused(trial.resweep(), trial);
}

testing::AssertionResult is_safe(const Fabric& fabric, const Tables& tables) {
    const Verdict verdict = verify(fabric, tables);
    if (verdict.safe() && verdict.unaddressed.empty()) return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << verdict.unaddressed.size() << " ports without a LID, a credit loop of "
           << verdict.hosts.credit_loop.size()
           << " lanes, hosts: " << testing::PrintToString(verdict.hosts.problems)
           << ", management: " << testing::PrintToString(verdict.management.problems);
}

std::optional<Sl> query_path_sl(const Ibsim& sim, Lid source, Lid destination) {
    const std::string record = sim.run({"saquery", "-t", "20000", "--src-to-dst",
                                        fmt::format("{}:{}", raw(source), raw(destination))})
                                   .output;
    const std::size_t field = record.find("\tsl...");
    if (field == std::string::npos) return std::nullopt;
    return static_cast<Sl>(std::stoi(record.substr(record.find("0x", field)), nullptr, 16));
}

std::vector<CableId> cables_of(const FabricPlan& plan, const std::string& description) {
    std::vector<CableId> cables;
    for (CableId id{0}; id < plan.cables.size(); ++id) {
        const Cable& cable = plan.cables[id];
        if (plan.nodes[cable.a.node].description == description ||
            plan.nodes[cable.b.node].description == description) {
            cables.push_back(id);
        }
    }
    if (cables.empty()) throw Error("no cable leads to {}", description);
    return cables;
}

}  // namespace ibweave

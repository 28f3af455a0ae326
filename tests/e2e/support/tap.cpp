// Preloaded into opensm. It records each directed Set, and can hold one back, which halts the sweep there.
#include <dlfcn.h>
#include <infiniband/umad.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <thread>

#include "tests/e2e/support/tapped_set.h"

namespace ibweave {
namespace {

void wait_if_held(const std::filesystem::path& folder, unsigned attribute) {
    static unsigned passed = 0;  // OpenSM sends all Sets from one thread
    unsigned held = 0, may_pass = 0;
    if (!(std::ifstream(folder / kHoldName) >> held >> may_pass) || held != attribute || passed++ < may_pass)
        return;
    passed = 0;
    std::ofstream(folder / kIsHoldingName).close();
    while (exists(folder / kIsHoldingName)) std::this_thread::sleep_for(std::chrono::milliseconds(5));
}

void tap(const umad_smp& packet) {
    const char* folder = std::getenv(kTapFolderVariable);
    if (folder == nullptr || packet.mgmt_class != UMAD_CLASS_SUBN_DIRECTED_ROUTE ||
        packet.method != UMAD_METHOD_SET)
        return;
    wait_if_held(folder, be16toh(packet.attr_id));
    const TappedSet set{std::chrono::steady_clock::now(), packet};
    std::ofstream(std::filesystem::path(folder) / kTappedSetsName, std::ios::app | std::ios::binary)
        .write(reinterpret_cast<const char*>(&set), sizeof set);
}

}  // namespace
}  // namespace ibweave

extern "C" int umad_send(int portid, int agentid, void* umad, int length, int timeout_ms, int retries) {
    static const auto real = reinterpret_cast<decltype(&umad_send)>(dlsym(RTLD_NEXT, "umad_send"));
    ibweave::tap(*static_cast<const umad_smp*>(umad_get_mad(umad)));
    return real(portid, agentid, umad, length, timeout_ms, retries);
}

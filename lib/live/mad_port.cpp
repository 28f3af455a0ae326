#include "live/mad_port.h"

#include <dlfcn.h>
#include <endian.h>
#include <infiniband/umad.h>

#include <array>
#include <chrono>
#include <thread>

#include "base/error.h"
#include "fabric/names.h"

namespace ibweave {
namespace {

// As libibmad's `struct ibmad_ports_pair`.
struct PortPair {
    struct Device {
        ibmad_port* port;
        char name[UMAD_CA_NAME_LEN];
    };
    Device smi, gsi;
};

// A newer adapter takes SMPs on one device and all else on another, which only a newer libibmad tells apart.
// libibnetdisc uses the call whenever the installed library has it, whatever we were built with, so it is
// looked up by name.
std::shared_ptr<ibmad_port> open_device(std::string adapter, int number, bool is_for_smps) {
    std::vector<int> classes{IB_PERFORMANCE_CLASS};
    if (is_for_smps) classes = {IB_SMI_CLASS, IB_SMI_DIRECT_CLASS};
    const int count = static_cast<int>(classes.size());
    char* name = adapter.empty() ? nullptr : adapter.data();
    const auto open_pair = reinterpret_cast<PortPair* (*)(char*, int, int*, int, unsigned)>(
        dlsym(RTLD_DEFAULT, "mad_rpc_open_port2"));
    const auto close_pair = reinterpret_cast<void (*)(PortPair*)>(dlsym(RTLD_DEFAULT, "mad_rpc_close_port2"));
    if (open_pair == nullptr || close_pair == nullptr) {
        ibmad_port* port = mad_rpc_open_port(name, number, classes.data(), count);
        if (port == nullptr) return nullptr;
        return {port, mad_rpc_close_port};
    }
    PortPair* pair = open_pair(name, number, classes.data(), count, is_for_smps ? 1 : 0);
    if (pair == nullptr) return nullptr;
    return {std::shared_ptr<PortPair>(pair, close_pair), is_for_smps ? pair->smi.port : pair->gsi.port};
}

}  // namespace

std::shared_ptr<ibmad_port> open_mad_port(const SnapshotOptions& options, MadService service) {
    const bool is_for_smps = service == MadService::SubnetManagement;
    std::shared_ptr<ibmad_port> port = open_device(options.adapter, options.port, is_for_smps);
    if (!port) {
        throw Error("cannot open the local port for {}; run as root, with the ib_umad module loaded",
                    is_for_smps ? "management queries" : "counters");
    }
    mad_rpc_set_timeout(port.get(), options.timeout_ms);
    mad_rpc_set_retries(port.get(), 1);  // libibmad counts the first try too
    return port;
}

SnapshotOptions local_port_with(Guid guid) {
    char names[UMAD_MAX_DEVICES][UMAD_CA_NAME_LEN]{};
    umad_init();
    const int count = umad_get_cas_names(names, UMAD_MAX_DEVICES);
    for (int index = 0; index < count; ++index) {
        std::array<__be64, UMAD_CA_MAX_PORTS> guids{};
        const int ports = umad_get_ca_portguids(names[index], guids.data(), UMAD_CA_MAX_PORTS);
        for (int port = 0; port < ports; ++port) {
            if (be64toh(guids[port]) == raw(guid)) return {names[index], port};
        }
    }
    throw Error("this host has no InfiniBand port {}; run this as root on the subnet manager's host",
                guid_text(guid));
}

Answer ask_patiently(const std::function<bool(int& status)>& ask) {
    constexpr int kTries = 3;
    constexpr std::chrono::milliseconds kPauseAfterBusy{50};
    for (int tried = 1; tried <= kTries; ++tried) {
        int status = 0;
        if (ask(status)) return Answer::Given;
        if (status == 0) continue;
        if ((status & IB_MAD_STS_BUSY) == 0) return Answer::Refused;
        std::this_thread::sleep_for(tried * kPauseAfterBusy);
    }
    return Answer::None;
}

}  // namespace ibweave

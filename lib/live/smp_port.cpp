#include "live/smp_port.h"

#include <dlfcn.h>

#include <chrono>
#include <thread>

#include "base/error.h"

namespace ibweave {
namespace {

constexpr int kTriesOfAQuery = 3;
constexpr std::chrono::milliseconds kPauseAfterBusy{50};

// How libibmad's `struct ibmad_ports_pair` begins.
struct SmiFirstPair {
    ibmad_port* smi;
};

// A newer adapter takes SMPs on a device of its own, which only a newer libibmad finds. libibnetdisc uses the
// call whenever the installed library has it, whatever we were built with, so it is looked up by name.
std::shared_ptr<ibmad_port> open_smi_port(std::string adapter, int number) {
    int classes[]{IB_SMI_CLASS, IB_SMI_DIRECT_CLASS};
    char* name = adapter.empty() ? nullptr : adapter.data();
    const auto open_pair = reinterpret_cast<SmiFirstPair* (*)(char*, int, int*, int, unsigned)>(
        dlsym(RTLD_DEFAULT, "mad_rpc_open_port2"));
    const auto close_pair =
        reinterpret_cast<void (*)(SmiFirstPair*)>(dlsym(RTLD_DEFAULT, "mad_rpc_close_port2"));
    if (open_pair == nullptr || close_pair == nullptr) {
        ibmad_port* port = mad_rpc_open_port(name, number, classes, 2);
        if (port == nullptr) return nullptr;
        return {port, mad_rpc_close_port};
    }
    constexpr unsigned kEnforceSmi = 1;
    SmiFirstPair* pair = open_pair(name, number, classes, 2, kEnforceSmi);
    if (pair == nullptr) return nullptr;
    return {std::shared_ptr<SmiFirstPair>(pair, close_pair), pair->smi};
}

}  // namespace

SmpPort::SmpPort(const SnapshotOptions& options)
    : keys_(options.keys), port_(open_smi_port(options.adapter, options.port)) {
    if (!port_)
        throw Error(
            "cannot open the local port for management queries; run as root, with the ib_umad module loaded");
    mad_rpc_set_timeout(port_.get(), options.timeout_ms);
    mad_rpc_set_retries(port_.get(), 1);  // libibmad counts the first try too
}

Reply SmpPort::get(const Target& target, unsigned attribute, unsigned modifier) const {
    smp_mkey_set(port_.get(), keys_.of(target.guid));
    for (int tried = 1; tried <= kTriesOfAQuery; ++tried) {
        Reply reply{Reply::Kind::Answered};
        ib_portid_t route = target.route;
        int status = 0;
        if (smp_query_status_via(reply.data.data(), &route, attribute, modifier, 0, &status, port_.get()) !=
            nullptr)
            return reply;
        if (status == 0) continue;
        if ((status & IB_MAD_STS_BUSY) == 0) return {Reply::Kind::Refused};
        std::this_thread::sleep_for(tried * kPauseAfterBusy);
    }
    return {};
}

}  // namespace ibweave

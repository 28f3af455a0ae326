#include "live/smp_port.h"

namespace ibweave {

SmpPort::SmpPort(const SnapshotOptions& options)
    : keys_(options.keys), port_(open_mad_port(options, MadService::SubnetManagement)) {}

Reply SmpPort::get(const Target& target, unsigned attribute, unsigned modifier) const {
    smp_mkey_set(port_.get(), keys_.of(target.guid));
    Reply reply;
    reply.kind = ask_patiently([&](int& status) {
        ib_portid_t route = target.route;
        reply.data = {};
        return smp_query_status_via(reply.data.data(), &route, attribute, modifier, 0, &status,
                                    port_.get()) != nullptr;
    });
    return reply;
}

}  // namespace ibweave

#include <fmt/format.h>
#include <infiniband/verbs.h>

#include <memory>

#include "fabric/names.h"
#include "formats/port_codes.h"
#include "live/checkup.h"

namespace ibweave {
namespace {

CheckResult port_finding(const std::string& name, const ibv_port_attr& port) {
    if (port.link_layer == IBV_LINK_LAYER_ETHERNET)
        return {name, Health::Ok, "Ethernet, which needs no subnet manager"};
    if (port.state <= IBV_PORT_DOWN)
        return {name, Health::Warning, "down", "if it should be in use, check its cable and switch port"};
    // VLCap. Those in use may be fewer, for the peer's sake or by max_op_vls, and verbs does not tell them.
    const unsigned vls = vls_of_code(port.max_vl_num);
    if (port.state < IBV_PORT_ACTIVE || port.sm_lid == 0) {
        return {name, Health::Warning,
                fmt::format("up, with up to {} data VLs, but no subnet manager has activated it", vls),
                "start opensm, or read its log"};
    }
    const std::string state = fmt::format("active with LID {}, subnet manager at LID {}{}, ", port.lid,
                                          port.sm_lid, port.sm_lid == port.lid ? " (this port)" : "");
    if (vls == 1)
        return {name, Health::Warning, state + "one data VL",
                "to gain from lanes, enable more VLs in the adapter's firmware"};
    return {name, Health::Ok, fmt::format("{}up to {} data VLs", state, vls)};
}

void check_adapter(ibv_device* device, CheckResults& findings) {
    const std::string name = printable(ibv_get_device_name(device));
    const std::unique_ptr<ibv_context, decltype(&ibv_close_device)> context(ibv_open_device(device),
                                                                            ibv_close_device);
    const CheckResult closed{name, Health::Warning, "cannot be queried",
                             "check the access to /dev/infiniband/uverbs*"};
    ibv_device_attr attributes{};
    if (!context || ibv_query_device(context.get(), &attributes) != 0) return findings.push_back(closed);
    for (unsigned number = 1; number <= attributes.phys_port_cnt; ++number) {
        ibv_port_attr port{};
        const bool answered = ibv_query_port(context.get(), number, &port) == 0;
        findings.push_back(answered ? port_finding(fmt::format("{} port {}", name, number), port) : closed);
    }
}

}  // namespace

CheckResults check_adapters() {
    int count = 0;
    const std::unique_ptr<ibv_device*[], decltype(&ibv_free_device_list)> devices(ibv_get_device_list(&count),
                                                                                  ibv_free_device_list);
    if (!devices || count == 0) {
        return {{"adapters", Health::Ok, "none on this host; only `dump` and the subnet manager need one"}};
    }
    CheckResults findings;
    for (int index = 0; index < count; ++index) check_adapter(devices[index], findings);
    return findings;
}

}  // namespace ibweave

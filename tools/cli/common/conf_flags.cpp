#include "tools/cli/common/conf_flags.h"

#include <fmt/format.h>

#include <bit>

#include "frontend/number_checks.h"

namespace ibweave {
namespace {

struct RoleFlag {
    const char* flag;
    const char* key;
    std::string RoleFiles::*path;
    const char* help;
};

constexpr RoleFlag kRoleFlags[]{
    {"--root-guid-file", "root_guid_file", &RoleFiles::root_guid_file,
     "The root for updown, or the top level of a tree"},
    {"--cn-guid-file", "cn_guid_file", &RoleFiles::cn_guid_file, "Compute nodes, balanced by themselves"},
    {"--io-guid-file", "io_guid_file", &RoleFiles::io_guid_file, "I/O nodes, balanced by themselves"},
    {"--guid-routing-order-file", "guid_routing_order_file", &RoleFiles::guid_routing_order_file,
     "Hosts to route first, in this order"}};

}  // namespace

void add_conf_flags(CLI::App& app, ConfFlags& flags) {
    const std::string group = "Settings of opensm.conf";
    app.add_flag("--qos", flags.qos, "qos TRUE: use VLs, and write SL2VL tables")->group(group);
    app.add_option("--vls", flags.vls, "Data VLs on every link, as by max_op_vls")
        ->check(whole_number())
        ->check(CLI::IsMember({1, 2, 4, 8, 15}))
        ->group(group);
    app.add_option("--lmc", flags.lmc, "2^LMC LIDs for each host (default: as the capture says, else one)")
        ->check(CLI::Range(0U, kMaxLmc))
        ->group(group);
    for (const RoleFlag& role : kRoleFlags)
        app.add_option(role.flag, flags.files.*role.path, role.help)->type_name("FILE")->group(group);
}

std::vector<std::string> conf_lines_of(const ConfFlags& flags) {
    std::vector<std::string> lines;
    // OpenSM's codes 1 to 5 stand for 1, 2, 4, 8 and 15 VLs.
    if (flags.vls > 0) lines.push_back(fmt::format("max_op_vls {}", 1 + std::bit_width(flags.vls - 1)));
    if (flags.lmc) lines.push_back(fmt::format("lmc {}", *flags.lmc));
    for (const RoleFlag& role : kRoleFlags) {
        const std::string& path = flags.files.*role.path;
        if (!path.empty()) lines.push_back(fmt::format("{} \"{}\"", role.key, path));
    }
    return lines;
}

}  // namespace ibweave

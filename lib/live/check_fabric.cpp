#include "live/check_fabric.h"

#include <algorithm>

#include "base/counts.h"
#include "fabric/names.h"
#include "fabric/ndr.h"
#include "formats/folders/fabric_file.h"
#include "formats/folders/folder.h"
#include "formats/opensm_conf.h"
#include "formats/port_codes.h"
#include "formats/text/csv_sections.h"
#include "live/discovery.h"

namespace ibweave {
namespace {

constexpr const char* kAskIbdiagnet = "run ibdiagnet, and give its folder with --fabric";

// Index 0 is the physical port itself.
std::size_t virtual_ports_in(const std::filesystem::path& database, Warnings& warnings) {
    LineReader lines(database, kDatabaseLimits, warnings);
    CsvSections sections(lines);
    std::size_t count = 0;
    while (sections.next_section()) {
        if (!sections.is_called("VPORTS") || !sections.has_columns()) continue;
        const Column index = sections.row().find({"VPortIndex", "Index"});
        while (sections.next_row()) count += sections.row().number(index).value_or(1) != 0;
    }
    return count;
}

bool is_recent(const Fabric& fabric) {
    return std::ranges::any_of(fabric.plan().cables, [](const Cable& cable) {
        return cable.rate.counted_speed() >= SignallingRate::Edr;
    });
}

CheckResult ndr_finding(const Fabric& fabric) {
    if (std::string doubt = doubt_on_ndr(fabric); !doubt.empty())
        return {"NDR", Health::Problem, std::move(doubt), kNdrRemedy};
    if (!std::ranges::all_of(fabric.plan().cables, &LinkRate::is_known, &Cable::rate))
        return {"NDR", Health::Warning, "some links have an unknown rate, which may be NDR", kAskIbdiagnet};
    return {"NDR", Health::Ok, "no link is that fast"};
}

CheckResult adaptivity_finding(const Fabric& fabric) {
    const char* check = "adaptive routing";
    const auto switches_with = [&](Adaptivity adaptivity) {
        return std::ranges::count_if(fabric.switches(), [&](const Switch& at) {
            return fabric.plan().nodes[at.node].adaptivity == adaptivity;
        });
    };
    if (const std::size_t on = switches_with(Adaptivity::On); on > 0)
        return {check, Health::Problem,
                fmt::format("is on in {}, whose forwarding tables then do not tell where packets go",
                            counted(on, "switch", "switches")),
                "turn it off under the present manager first, and check with ibdiagnet"};
    if (switches_with(Adaptivity::Untold) == 0) return {check, Health::Ok, "is off"};
    if (!is_recent(fabric)) return {check, Health::Ok, "is taken to be off, since no link is EDR or faster"};
    return {check, Health::Warning, "may be on, and then no change can be staged", kAskIbdiagnet};
}

CheckResult virtual_port_finding(const FabricFacts& facts) {
    const char* check = "virtual ports";
    if (facts.virtual_ports > 0U)
        return {
            check, Health::Problem,
            counted(facts.virtual_ports.value_or(0), "virtual port") + " would stay down under stock OpenSM",
            "stay with NVIDIA's manager, and use `ibweave follow`"};
    if (facts.virtual_ports) return {check, Health::Ok, "the capture lists none"};
    if (facts.virtualising_ports > 0)
        return {check, Health::Warning,
                counted(facts.virtualising_ports, "adapter port") +
                    " can have some, which would stay down under stock OpenSM",
                kAskIbdiagnet};
    if (facts.possible_vls.empty() && is_recent(facts.fabric))
        return {check, Health::Warning, "the capture does not tell of them", kAskIbdiagnet};
    return {check, Health::Ok, "no adapter is seen to offer them"};
}

unsigned configured_vls(const std::filesystem::path& conf) {
    constexpr unsigned kUsualCode = 5;
    unsigned code = kUsualCode;
    std::error_code ignored;
    for (const auto& [key, value] :
         is_regular_file(conf, ignored) ? read_opensm_conf(conf) : std::vector<ConfSetting>()) {
        if (key == "max_op_vls")
            code = std::clamp<unsigned long>(std::strtoul(value.c_str(), nullptr, 0), 1, kUsualCode);
    }
    return vls_of_code(code);
}

// OpenSM sets a host's port Down to change its VLs.
CheckResult vl_finding(const FabricFacts& facts, unsigned allowed) {
    const Fabric& fabric = facts.fabric;
    if (!facts.knows_vls)
        return {"VLs", Health::Warning,
                "the capture does not tell how many are in use, and a change takes host links down",
                "run doctor on a host of the fabric"};
    std::vector<unsigned> changing;
    bool may_rise = false;
    for (const EndpointId host : fabric.hosts()) {
        const CableId id = fabric.channels()[fabric.channel_to(fabric.endpoints()[host])].cable;
        const Cable& cable = fabric.plan().cables[id];
        const unsigned coming =
            std::min<unsigned>(allowed, facts.possible_vls.empty() ? cable.vls : facts.possible_vls[id]);
        if (cable.active && coming != cable.vls) changing.push_back(cable.vls);
        may_rise |= facts.possible_vls.empty() && allowed > cable.vls;
    }
    if (changing.empty() && may_rise)
        return {"VLs", Health::Warning,
                "max_op_vls allows more than some hosts use, and a rise takes their links down",
                "set max_op_vls as the present manager has it"};
    if (changing.empty()) return {"VLs", Health::Ok, "every host link keeps its count"};
    const std::uint8_t most = std::ranges::max(changing);
    return {"VLs", Health::Problem,
            fmt::format("{} would go down, to change the count of {} in use",
                        counted(changing.size(), "host link"), counted(most, "VL")),
            fmt::format("set `max_op_vls {}`", vls_code(most))};
}

}  // namespace

FabricFacts facts_of_subnet(const SnapshotOptions& options) {
    constexpr unsigned kHasCapabilityMask2 = 1U << 15, kVirtualises = 1U << 2;
    const Discovery discovery(options);
    Warnings ignored;
    FabricFacts facts{Fabric(discovery.plan(ignored)), true};
    for (const Cable& cable : facts.fabric.plan().cables) {
        std::uint8_t vls = kMaxDataVls;
        for (const CableEnd& end : {cable.a, cable.b}) {
            const Attribute* info = discovery.port_info(end.node, end.port);
            vls = std::min(
                vls, info != nullptr ? vls_of_code(attribute_field(*info, IB_PORT_VL_CAP_F)) : cable.vls);
            facts.virtualising_ports +=
                info != nullptr && facts.fabric.plan().nodes[end.node].kind == NodeKind::Adapter &&
                (attribute_field(*info, IB_PORT_CAPMASK_F) & kHasCapabilityMask2) != 0 &&
                (attribute_field(*info, IB_PORT_CAPMASK2_F) & kVirtualises) != 0;
        }
        facts.possible_vls.push_back(vls);
    }
    return facts;
}

// Of all captures only ibdiagnet's database has VLs in use and virtual ports.
FabricFacts facts_of_capture(const std::filesystem::path& path, Warnings& warnings) {
    FabricFacts facts{read_fabric(path, {}, warnings)};
    for (const std::filesystem::path& file : is_folder(path) ? visible_files(path) : std::vector{path}) {
        if (file.extension() != ".db_csv") continue;
        facts.knows_vls = true;
        facts.virtual_ports = virtual_ports_in(file, warnings);
    }
    return facts;
}

CheckResults check_fabric(const FabricFacts& facts, const std::filesystem::path& conf) {
    const Fabric& fabric = facts.fabric;
    return {{"fabric", Health::Ok,
             fmt::format("{}, {}", counted(fabric.hosts().size(), "host"),
                         counted(fabric.switches().size(), "switch", "switches"))},
            ndr_finding(fabric),
            adaptivity_finding(fabric),
            virtual_port_finding(facts),
            vl_finding(facts, configured_vls(conf))};
}

}  // namespace ibweave

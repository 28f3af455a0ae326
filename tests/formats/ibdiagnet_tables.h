// Tables as ibdiagnet2 prints them, and its whole folder.
#pragma once

#include <filesystem>
#include <fstream>

#include "fabric/tables.h"
#include "tests/formats/dialects.h"

namespace ibweave {

inline std::string ibdiagnet_fdbs(const Fabric& fabric, const ForwardingTables& unicast) {
    std::string text = kIbdiagnetHeading;
    for (SwitchId at{0}; at < fabric.switches().size(); ++at) {
        text += fmt::format(
            "osm_ucast_mgr_dump_ucast_routes: Switch {}\nPLFT_NUM: 0\nLID    : Port : Hops : Optimal\n",
            guid_text(fabric.switches()[at].guid));
        for (unsigned lid = 1; lid <= raw(fabric.top_lid()); ++lid) {
            const Port port = unicast.port(at, static_cast<Lid>(lid));
            text += port == kNoPort ? fmt::format("0x{:04x} : UNREACHABLE\n", lid)
                                    : fmt::format("0x{:04x} : {:03}  : 00   : yes\n", lid, raw(port));
        }
        text += '\n';
    }
    return text;
}

// The first `adaptive` switches are free to leave their static ports.
inline std::string ibdiagnet_far(const Fabric& fabric, const ForwardingTables& unicast, unsigned adaptive) {
    std::string text = fmt::format("{}File version: 2\n\n", kIbdiagnetHeading);
    for (SwitchId at{0}; at < fabric.switches().size(); ++at) {
        text += fmt::format(
            "Switch {}\nGroups Definition:\nGroup  Sub Group  WHBF  Ports\n------\n1  0  0  1,2,\n\nLFT "
            "Definition:\n"
            "PLFT_NUM: 0, top: 0x{:04x}\nLID  Static Port  Lid State  Group\n------\n",
            guid_text(fabric.switches()[at].guid), raw(fabric.top_lid()));
        for (unsigned lid = 1; lid <= raw(fabric.top_lid()); ++lid) {
            text +=
                fmt::format("0x{:04x}  {:<4} {:<7} 1\n", lid, raw(unicast.port(at, static_cast<Lid>(lid))),
                            at < adaptive && lid % 2 == 0 ? "Free" : "Static");
        }
        text += '\n';
    }
    return text;
}

// With files that look like tables and are none.
inline void write_ibdiagnet_folder(const std::filesystem::path& folder, const Fabric& fabric,
                                   const ForwardingTables& unicast, unsigned adaptive) {
    const Printer printer(fabric.plan());
    const std::string guid = guid_text(fabric.switches().front().guid);
    const std::pair<const char*, std::string> files[]{
        {"db_csv", printer.db_csv(false)},
        {"ibnetdiscover", printer.ibdiagnet_ibnetdiscover()},
        {"lst", printer.subnet_list(Printer::List::Ibdiagnet)},
        {"net_dump", printer.net_dump(false)},
        {"iblinkinfo", printer.iblinkinfo({.labels = true})},
        {"fdbs", ibdiagnet_fdbs(fabric, unicast)},
        {"far", ibdiagnet_far(fabric, unicast, adaptive)},
        {"slvl", kIbdiagnetHeading},
        {"vl2vl", guid + " 1 2 0xff 0xff 0xff 0xff 0xff 0xff 0xff 0xff\n"},
        {"rn", "Switch " + guid + "\n0x0001 : 7\n"},
        {"log", "-I- Discovering ... done\n"},
        {"cables", std::string(9, '\0')}};
    create_directories(folder);
    for (const auto& [extension, text] : files)
        std::ofstream(folder / (std::string("ibdiagnet2.") + extension)) << text;
}

}  // namespace ibweave

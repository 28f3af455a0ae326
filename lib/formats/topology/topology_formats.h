// The topology formats, one source file each. A reader starts at the line that its is_ function accepted.
#pragma once

#include "fabric/fabric.h"
#include "formats/text/output_file.h"
#include "formats/topology/plan_builder.h"

namespace ibweave {

bool is_ibnetdiscover_line(std::string_view line);
FabricPlan read_ibnetdiscover(Capture& capture);

// opensm-subnet.lst
bool is_subnet_list_line(std::string_view line);
FabricPlan read_subnet_list(Capture& capture);
void write_subnet_list(OutputFile& file, const FabricPlan& plan);

// ibnetdiscover -p
bool is_port_list_line(std::string_view line);
FabricPlan read_port_list(Capture& capture);

bool is_iblinkinfo_line(std::string_view line);
FabricPlan read_iblinkinfo(Capture& capture);

// ibdiagnet2.db_csv
bool is_db_csv_line(std::string_view line);
FabricPlan read_db_csv(Capture& capture);

// ibdiagnet2.net_dump
bool is_net_dump_line(std::string_view line);
FabricPlan read_net_dump(Capture& capture);

// A cabling plan in CSV, from its headings on.
bool is_cable_list_line(std::string_view line);
FabricPlan read_cable_list(Capture& capture);

// ibdiagnet's .topo, from its first cable on.
bool is_topo_file_line(std::string_view line);
FabricPlan read_topo_file(Capture& capture);

struct TopologyFormat {
    bool (*starts_at)(std::string_view line);
    FabricPlan (*read)(Capture& capture);
    bool tells_lmc = false;
    bool tells_link_states = false;
};

// The format that tells most comes first.
inline constexpr TopologyFormat kTopologyFormats[]{
    {.starts_at = is_db_csv_line, .read = read_db_csv, .tells_lmc = true, .tells_link_states = true},
    {.starts_at = is_ibnetdiscover_line, .read = read_ibnetdiscover, .tells_lmc = true},
    {.starts_at = is_subnet_list_line, .read = read_subnet_list, .tells_link_states = true},
    {.starts_at = is_port_list_line, .read = read_port_list},
    {.starts_at = is_net_dump_line, .read = read_net_dump, .tells_link_states = true},
    {.starts_at = is_iblinkinfo_line, .read = read_iblinkinfo, .tells_link_states = true},
    {.starts_at = is_cable_list_line, .read = read_cable_list},
    {.starts_at = is_topo_file_line, .read = read_topo_file}};

// Null when no format starts with that line.
const TopologyFormat* topology_format_starting(std::string_view line);

}  // namespace ibweave

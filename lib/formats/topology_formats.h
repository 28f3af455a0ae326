// The topology formats, one source file each. A reader starts at the line that its is_ function accepted.
#pragma once

#include "fabric/fabric.h"
#include "formats/line_reader.h"
#include "formats/output_file.h"

namespace ibweave {

bool is_ibnetdiscover_line(std::string_view line);
FabricPlan read_ibnetdiscover(LineReader& lines);

// opensm-subnet.lst
bool is_subnet_list_line(std::string_view line);
FabricPlan read_subnet_list(LineReader& lines);
void write_subnet_list(OutputFile& file, const FabricPlan& plan);

// ibnetdiscover -p
bool is_port_list_line(std::string_view line);
FabricPlan read_port_list(LineReader& lines);

bool is_iblinkinfo_line(std::string_view line);
FabricPlan read_iblinkinfo(LineReader& lines);

struct TopologyFormat {
    bool (*starts_at)(std::string_view line);
    FabricPlan (*read)(LineReader& lines);
    bool states_lmc;
};

// The format that tells most comes first.
inline constexpr TopologyFormat kTopologyFormats[]{{is_ibnetdiscover_line, read_ibnetdiscover, true},
                                                   {is_subnet_list_line, read_subnet_list, false},
                                                   {is_port_list_line, read_port_list, false},
                                                   {is_iblinkinfo_line, read_iblinkinfo, false}};

// Null when no format starts with that line.
const TopologyFormat* topology_format_starting(std::string_view line);

struct TopologyFile {
    FabricPlan plan;  // with the LIDs that the file gives, and no others
    bool states_lmc = false;
};

// Recognises the file's format and reads it.
TopologyFile read_topology(const std::filesystem::path& file, Warnings& warnings);

}  // namespace ibweave

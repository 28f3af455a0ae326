#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "fabric/tables.h"
#include "formats/text/warnings.h"

namespace ibweave {

// Reads tables in any format that we know, recognised by content, from a file, a folder or "-" for standard
// input. Entries are matched to the fabric by port GUID where the file, or a topology in its folder, gives
// one; otherwise by LID. Throws Error on a truncated file and on tables from another fabric.
Tables read_tables(const std::filesystem::path& path, const Fabric& fabric, Warnings& warnings,
                   Notes* notes = nullptr);

// Only the P_Key tables that a folder holds; null if it has none.
std::shared_ptr<const Partitions> read_port_partitions(const std::filesystem::path& folder,
                                                       const Fabric& fabric, Warnings& warnings);

// Writes the folder that OpenSM's `file` engine and read_tables read, with `extra_files` (name and
// text) beside the tables. On any failure the folder keeps what it held. Refuses the path SLs of a
// fabric so large that they would take gigabytes.
void write_tables(const std::filesystem::path& folder, const Fabric& fabric, const Tables& tables,
                  const std::map<std::string, std::string>& extra_files = {});

// The forwarding tables alone, for OpenSM's `file` engine. The file is replaced at one stroke.
void write_lfts_file(const std::filesystem::path& path, const Fabric& fabric,
                     const ForwardingTables& unicast);

// The forwarding tables as an opensm.fdbs, the one form in which ibdmchk reads them.
void write_fdbs_file(const std::filesystem::path& path, const Fabric& fabric,
                     const ForwardingTables& unicast);

}  // namespace ibweave

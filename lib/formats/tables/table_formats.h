// The formats of tables, one source file for each kind. A file is any sequence of sections, such as the
// table of one switch, so the output of several commands may be joined.
#pragma once

#include <memory>

#include "formats/contents.h"
#include "formats/tables/table_draft.h"
#include "formats/text/output_file.h"

namespace ibweave {

// Made at a section's first line, and then offered each line that follows.
class Section {
public:
    Section(LineReader& lines, TableDraft& draft) : lines_(lines), draft_(draft) {}
    virtual ~Section() = default;

    // False when the line is not one of the section's.
    virtual bool take(Scanner text) = 0;
    // False when the section would be cut short if it ended here.
    virtual bool is_whole() const { return true; }
    // Called after its last line.
    virtual void end() {}

protected:
    LineReader& lines_;
    TableDraft& draft_;
};

using SectionPointer = std::unique_ptr<Section>;

// opensm-lfts.dump, ibroute and dump_fts
bool starts_lfts(Scanner text);
SectionPointer open_lfts(LineReader& lines, TableDraft& draft);
void write_lfts(OutputFile& file, const Fabric& fabric, const ForwardingTables& unicast);
// The LIDs of each port GUID. Empty for a file in another format.
std::map<Guid, std::vector<Lid>> lids_in_first_table(const std::filesystem::path& file);

// opensm.fdbs and ibdiagnet.fdbs
bool starts_fdbs(Scanner text);
SectionPointer open_fdbs(LineReader& lines, TableDraft& draft);
void write_fdbs(OutputFile& file, const Fabric& fabric, const ForwardingTables& unicast);

// ibdiagnet2.far
bool starts_far(Scanner text);
SectionPointer open_far(LineReader& lines, TableDraft& draft);

// opensm.mcfdbs
bool starts_mcfdbs(Scanner text);
SectionPointer open_mcfdbs(LineReader& lines, TableDraft& draft);
void write_mcfdbs(OutputFile& file, const Fabric& fabric, const MulticastTables& multicast);

// ibroute -M and dump_fts -M
bool starts_mfts(Scanner text);
SectionPointer open_mfts(LineReader& lines, TableDraft& draft);

// opensm-sl2vl.dump
bool starts_sl2vl_dump(Scanner text);
SectionPointer open_sl2vl_dump(LineReader& lines, TableDraft& draft);
void write_sl2vl_dump(OutputFile& file, const Fabric& fabric, const Sl2VlTables& sl2vl);

// ibdmchk -d and ibdiagnet.slvl
bool starts_slvl(Scanner text);
SectionPointer open_slvl(LineReader& lines, TableDraft& draft);
void write_slvl(OutputFile& file, const Fabric& fabric, const Sl2VlTables& sl2vl);

// smpquery sl2vl
bool starts_sl2vl_query(Scanner text);
SectionPointer open_sl2vl_query(LineReader& lines, TableDraft& draft);

// smpquery vlarb
bool starts_vlarb(Scanner text);
SectionPointer open_vlarb(LineReader& lines, TableDraft& draft);
void write_vlarb(OutputFile& file, const Fabric& fabric, const ArbitrationTables& arbitration);

// ibdmchk -c and ibdiagnet.psl
bool starts_path_sls(Scanner text);
SectionPointer open_path_sls(LineReader& lines, TableDraft& draft);
void write_path_sls(OutputFile& file, const Fabric& fabric, const PathSls& path_sl);

// ibdiagnet.pkey
bool starts_pkeys(Scanner text);
SectionPointer open_pkeys(LineReader& lines, TableDraft& draft);
void write_pkeys(OutputFile& file, const Fabric& fabric, const Partitions& partitions);

struct TableFormat {
    Content content;
    bool (*starts_at)(Scanner text);
    SectionPointer (*open)(LineReader& lines, TableDraft& draft);
};

// For each content, the format that tells most comes first.
inline constexpr TableFormat kTableFormats[]{
    {Content::Unicast, starts_lfts, open_lfts},
    {Content::Unicast, starts_fdbs, open_fdbs},
    {Content::Adaptive, starts_far, open_far},
    {Content::Multicast, starts_mcfdbs, open_mcfdbs},
    {Content::Multicast, starts_mfts, open_mfts},
    {Content::Sl2Vl, starts_sl2vl_dump, open_sl2vl_dump},
    {Content::Sl2Vl, starts_slvl, open_slvl},
    {Content::Sl2Vl, starts_sl2vl_query, open_sl2vl_query},
    {Content::Arbitration, starts_vlarb, open_vlarb},
    {Content::PKeys, starts_pkeys, open_pkeys},
    {Content::ServiceLevels, starts_path_sls, open_path_sls},
};

// Null when no section starts with that line.
const TableFormat* table_format_starting(std::string_view line);

// What ibdiagnet2 may write below its last table.
inline bool is_closing_comment(Scanner text) {
    return text.eat("# file closed");
}

// The port that smpquery's header names, from "Lid 4" on; kNone if the fabric lacks it.
EndpointId scan_queried_port(Scanner& text, LineReader& lines, const TableDraft& draft);

// Overwrites `count` characters from `at` with the value's last decimal digits.
inline void put_digits(char* at, unsigned count, unsigned value) {
    for (; count > 0; value /= 10) at[--count] = static_cast<char>('0' + value % 10);
}

}  // namespace ibweave

#include "formats/folders/tables_file.h"

#include <fmt/format.h>

#include "formats/folders/ibdiagnet_folder.h"
#include "formats/folders/topology_file.h"
#include "formats/tables/table_binding.h"
#include "formats/tables/table_formats.h"
#include "formats/topology/ibnetdiscover.h"

namespace ibweave {
namespace {

// A file that holds all the tables of its kind must be whole. One switch's file among many need not be:
// what it lacks shows as lost routes.
enum class Share { Whole, Part };

bool is_far_file(const std::filesystem::path& file) {
    return file.extension() == ".far" || file.extension() == ".ar";
}

void read_sections(const std::filesystem::path& file, Share share, TableDraft& draft, Warnings& warnings) {
    LineReader lines(file, kTablesLimits, warnings);
    SectionPointer section = is_far_file(file) ? open_far(lines, draft) : nullptr;
    unsigned first_line = 1;
    const auto end_section = [&](bool is_fatal) {
        if (section) section->end();
        if (!section || section->is_whole()) return;
        const std::string cause =
            fmt::format("the table that starts at line {} is truncated; capture it again", first_line);
        if (is_fatal) throw Error("{}: {}", lines.place(lines.number()), cause);
        lines.warn("{}", cause);
    };
    while (lines.next()) {
        if (section && section->take(Scanner(lines.line()))) continue;
        if (const TableFormat* format = is_far_file(file) ? nullptr : table_format_starting(lines.line())) {
            end_section(false);
            section = format->open(lines, draft);
            first_line = lines.number();
        } else {
            lines.skip();
        }
    }
    end_section(share == Share::Whole);
    if (!section && file.filename() == kSl2vlName) {
        throw Error("{} holds no SL2VL table: it is truncated; capture it again or remove it", lines.name());
    }
}

// Beside other LFTs, a file that cannot be read leaves the routes unverified, but they can still be shown.
void read_adaptive_tables(const std::filesystem::path& file, TableDraft& draft, Warnings& warnings) {
    try {
        read_sections(file, Share::Whole, draft, warnings);
    } catch (const Error& error) {
        warnings.push_back(
            fmt::format("{}; adaptive routing is taken to be on in every switch", error.what()));
        draft.is_adaptive.assign(draft.is_adaptive.size(), true);
        draft.groups = GroupDraft(draft.is_adaptive.size());
    }
}

// The routes can be judged without them.
void read_pkeys(const std::filesystem::path& file, TableDraft& draft, Warnings& warnings) {
    try {
        read_sections(file, Share::Whole, draft, warnings);
        if (!draft.partitions) throw Error("{} lists no partition", file_name(file));
    } catch (const Error& error) {
        warnings.push_back(fmt::format(
            "{}; the ports' P_Keys are left out, so give --partitions if there are tenants", error.what()));
        draft.partitions = nullptr;
    }
}

// Tables that give no port GUIDs use the LIDs of the topology that was saved with them.
void take_owners_from(const std::vector<std::filesystem::path>& topologies, TableDraft& draft) {
    if (topologies.empty() || !draft.owners.empty()) return;
    Warnings ignored;
    const FabricPlan plan = read_first_topology(topologies, ignored).plan;
    draft.note_adaptivity(plan);
    for (const Node& node : plan.nodes) {
        for (const Address& address : node.addresses) {
            const unsigned end = std::min(raw(address.lid) + (1U << address.lmc), kMaxUnicastLid + 1);
            for (unsigned lid = raw(address.lid); lid > 0 && lid < end; ++lid)
                draft.owners[lid] = address.guid;
        }
    }
}

void note_ibdiagnet_tables(const FolderContents& contents, Notes& notes) {
    std::vector<std::string> names;
    for (const auto& [content, files] : contents) {
        for (const std::filesystem::path& file : files) {
            if (is_ibdiagnet_file(file)) names.push_back(file_name(names.empty() ? file : file.filename()));
        }
    }
    if (!names.empty()) notes.push_back(fmt::format("the tables are from {}", fmt::join(names, ", ")));
}

void read_folder_tables(const std::filesystem::path& folder, TableDraft& draft, Warnings& warnings,
                        Notes* notes) {
    FolderContents contents = survey_folder(folder);
    const std::vector<std::filesystem::path> topologies = std::move(contents[Content::Topology]);
    contents.erase(Content::Topology);
    if (!contents.contains(Content::Unicast) && !draft.fabric.switches().empty() && !topologies.empty() &&
        is_ibdiagnet_file(topologies[0])) {
        throw Error(
            "{} holds no forwarding table; run `ibdiagnet -r --enable_output fdbs`, or give the output of "
            "dump_fts as well",
            file_name(folder));
    }
    if (notes != nullptr) note_ibdiagnet_tables(contents, *notes);
    if (std::error_code ignored; exists(folder / kUnansweredName, ignored)) {
        warnings.push_back(fmt::format("the dump is incomplete; {} lists what did not answer",
                                       file_name(folder / kUnansweredName)));
    }
    // `route` made these tables, and no switch has them yet.
    if (std::error_code ignored; exists(folder / kHostOrderName, ignored)) draft.tells_adaptivity = true;
    // An empty file says that there are no groups.
    draft.has_multicast = contents.contains(Content::Multicast);
    for (const auto& [content, files] : contents) {
        const Share share = content == Content::Unicast && files.size() > 1 ? Share::Part : Share::Whole;
        for (const std::filesystem::path& file : files) {
            if (content == Content::Adaptive) {
                read_adaptive_tables(file, draft, warnings);
            } else if (content == Content::PKeys) {
                read_pkeys(file, draft, warnings);
            } else {
                read_sections(file, share, draft, warnings);
            }
        }
        if (content == Content::Unicast && topologies.size() == 1)
            take_owners_from(topology_choices(folder), draft);
    }
}

void read_file_tables(const std::filesystem::path& file, TableDraft& draft, Warnings& warnings) {
    read_sections(file, Share::Whole, draft, warnings);
    std::error_code ignored;
    if (file.extension() == ".fdbs" || is_far_file(file)) {
        const std::filesystem::path list = file.parent_path() / (file.stem().string() + "-subnet.lst");
        take_owners_from(is_regular_file(list, ignored) ? std::vector{list}
                                                        : ibdiagnet_files_beside(file, Content::Topology),
                         draft);
    }
    if (file.extension() == ".fdbs") {
        const std::vector<std::filesystem::path> adaptive = ibdiagnet_files_beside(file, Content::Adaptive);
        if (!adaptive.empty()) read_adaptive_tables(adaptive[0], draft, warnings);
    }
    const bool is_opensm_dump = file.filename() == kLftsName || file.filename() == kFdbsName;
    if (is_opensm_dump && exists(file.parent_path() / kSl2vlName, ignored)) {
        warnings.push_back(
            fmt::format("{}: all traffic is taken to be on VL0; give the folder to include the {} beside it",
                        file_name(file), kSl2vlName));
    }
}

// The list grows with the square of the fabric, to tens of gigabytes.
void require_listable_path_sls(const Fabric& fabric) {
    constexpr std::uint64_t kMostLines = std::uint64_t{8192} * 8192;
    constexpr double kGigabytesPerLine = 27e-9;
    std::uint64_t lids = 0;
    for (const Endpoint& endpoint : fabric.endpoints()) lids += endpoint.lid_count;
    const std::uint64_t lines = lids * fabric.endpoints().size();
    if (lines <= kMostLines) return;
    throw Error(
        "{} would take {:.1f} GB for {} path SLs, and the limit is {} (8192 hosts and switches); leave out "
        "-o, or write tables without path SLs (--lanes none). The plugin has no such limit",
        kPathSlsName, static_cast<double>(lines) * kGigabytesPerLine, lines, kMostLines);
}

}  // namespace

std::shared_ptr<const Partitions> read_port_partitions(const std::filesystem::path& folder,
                                                       const Fabric& fabric, Warnings& warnings) {
    TableDraft draft(fabric);
    FolderContents contents = survey_folder(folder);
    for (const std::filesystem::path& file : contents[Content::PKeys]) read_pkeys(file, draft, warnings);
    return draft.partitions;
}

Tables read_tables(const std::filesystem::path& path, const Fabric& fabric, Warnings& warnings,
                   Notes* notes) {
    TableDraft draft(fabric);
    is_folder(path) ? read_folder_tables(path, draft, warnings, notes)
                    : read_file_tables(path, draft, warnings);
    if (!fabric.switches().empty() && !draft.has_any_table()) {
        throw Error(
            "{} holds no forwarding table: it is empty, truncated or something else; give an "
            "opensm-lfts.dump, an opensm.fdbs, or the output of dump_fts or ibroute",
            file_name(path));
    }
    return bind_tables(draft, file_name(path), warnings);
}

void write_tables(const std::filesystem::path& folder, const Fabric& fabric, const Tables& tables,
                  const std::map<std::string, std::string>& extra_files) {
    if (tables.path_sl) require_listable_path_sls(fabric);
    OutputFolder output(folder);
    output.add(kTopologyName).write(ibnetdiscover_text(fabric.plan()));
    write_subnet_list(output.add(kSubnetListName), fabric.plan());
    write_lfts(output.add(kLftsName), fabric, tables.unicast);
    write_mcfdbs(output.add(kMcfdbsName), fabric, tables.multicast);
    if (!tables.sl2vl.empty()) write_sl2vl_dump(output.add(kSl2vlName), fabric, tables.sl2vl);
    if (!tables.sl2vl.empty() || tables.path_sl) write_slvl(output.add(kSlvlName), fabric, tables.sl2vl);
    if (tables.path_sl) write_path_sls(output.add(kPathSlsName), fabric, tables.path_sl);
    if (!tables.arbitration.by_channel.empty() || !tables.arbitration.by_endpoint.empty()) {
        write_vlarb(output.add(kVlarbName), fabric, tables.arbitration);
    }
    if (tables.partitions && !std::ranges::all_of(tables.partitions->of, &Memberships::empty))
        write_pkeys(output.add(kPKeysName), fabric, *tables.partitions);
    for (const auto& [name, text] : extra_files) output.add(name).write(text);
    output.commit({kFdbsName, kSl2vlName, kSlvlName, kPathSlsName, kVlarbName, kPKeysName, kUnansweredName,
                   kHostOrderName, kStateName, kCountersName});
}

void write_lfts_file(const std::filesystem::path& path, const Fabric& fabric,
                     const ForwardingTables& unicast) {
    OutputFile file(path);
    write_lfts(file, fabric, unicast);
    file.commit();
}

void write_fdbs_file(const std::filesystem::path& path, const Fabric& fabric,
                     const ForwardingTables& unicast) {
    OutputFile file(path);
    write_fdbs(file, fabric, unicast);
    file.commit();
}

}  // namespace ibweave

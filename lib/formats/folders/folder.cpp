#include "formats/folders/folder.h"

#include <algorithm>
#include <set>

#include "formats/folders/ibdiagnet_folder.h"
#include "formats/tables/table_formats.h"
#include "formats/topology/topology_formats.h"

namespace ibweave {
namespace {

// Best first. opensm-lfts.dump is what OpenSM loads, so it is what counts when opensm.fdbs differs.
constexpr std::pair<const char*, Content> kUsualNames[]{
    {kTopologyName, Content::Topology}, {kSubnetListName, Content::Topology},
    {kLftsName, Content::Unicast},      {kFdbsName, Content::Unicast},
    {kMcfdbsName, Content::Multicast},  {kSl2vlName, Content::Sl2Vl},
    {kSlvlName, Content::Sl2Vl},        {kVlarbName, Content::Arbitration},
    {kPKeysName, Content::PKeys},       {kPathSlsName, Content::ServiceLevels}};

// A content, and the place of its format in the list of formats.
using RankedContent = std::pair<Content, std::ptrdiff_t>;

std::optional<RankedContent> sniff(const std::filesystem::path& file) {
    constexpr std::size_t kSniffedBytes = 65536;
    Warnings ignored;
    LineReader lines(file, {.bytes = kTablesLimits.bytes}, ignored);
    for (std::size_t bytes = 0; bytes < kSniffedBytes && lines.next();) {
        if (const TableFormat* format = table_format_starting(lines.line())) {
            return RankedContent{format->content, format - kTableFormats};
        }
        if (const TopologyFormat* format = topology_format_starting(lines.line())) {
            return RankedContent{Content::Topology, format - kTopologyFormats};
        }
        // ibnetdiscover -s prints such a line for every cable before the topology.
        if (!lines.line().starts_with("DR path")) bytes += lines.line().size() + 1;
    }
    return std::nullopt;
}

// Takes all of ibdiagnet's files out of `files`, and gives the best of each run.
FolderContents take_ibdiagnet_files(std::vector<std::filesystem::path>& files) {
    std::set<std::filesystem::path> runs;
    std::erase_if(files, [&](const std::filesystem::path& file) {
        if (!is_ibdiagnet_file(file)) return false;
        runs.insert(std::filesystem::path(file).replace_extension(".log"));
        return true;
    });
    FolderContents contents;
    for (const std::filesystem::path& run : runs) {
        for (int content = 0; content <= raw(Content::ServiceLevels); ++content) {
            const auto found = ibdiagnet_files_beside(run, static_cast<Content>(content));
            if (!found.empty()) contents[static_cast<Content>(content)].push_back(found[0]);
        }
    }
    return contents;
}

}  // namespace

std::vector<std::filesystem::path> visible_files(const std::filesystem::path& folder) {
    std::error_code error;
    std::vector<std::filesystem::path> files;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
        std::error_code ignored;
        if (entry.is_regular_file(ignored) && !entry.path().filename().string().starts_with('.')) {
            files.push_back(entry.path());
        }
    }
    if (error) throw Error("cannot read the folder {}: {}", file_name(folder), error.message());
    std::sort(files.begin(), files.end());
    return files;
}

bool is_folder(const std::filesystem::path& path) {
    std::error_code ignored;
    return path != "-" && std::filesystem::is_directory(path, ignored);
}

FolderContents survey_folder(const std::filesystem::path& folder) {
    std::vector<std::filesystem::path> files = visible_files(folder);
    FolderContents contents;
    for (const auto& [name, content] : kUsualNames) {
        if (std::erase(files, folder / name) > 0) contents.insert({content, {folder / name}});
    }
    FolderContents of_ibdiagnet = take_ibdiagnet_files(files);
    // Tables that we wrote there have nothing to do with those that it captured.
    if (std::error_code ignored; !exists(folder / kTopologyName, ignored)) contents.merge(of_ibdiagnet);
    std::map<RankedContent, std::vector<std::filesystem::path>> others;
    for (const std::filesystem::path& file : files) {
        try {
            if (const std::optional<RankedContent> found = sniff(file)) others[*found].push_back(file);
        } catch (const Error&) {
            continue;  // OpenSM dumps into /var/log, among files that are binary or not ours to read
        }
    }
    for (const auto& [found, group] : others) contents.insert({found.first, group});
    // Current versions of ibdiagnet write the LFTs only along with the adaptive tables.
    if (contents.contains(Content::Adaptive) && !contents.contains(Content::Unicast)) {
        contents[Content::Unicast] = contents[Content::Adaptive];
        contents.erase(Content::Adaptive);
    }
    // An unpacked archive has the files one level down.
    return contents.empty() && is_folder(folder / "ibdiagnet2") && folder.filename() != "ibdiagnet2"
               ? survey_folder(folder / "ibdiagnet2")
               : contents;
}

std::vector<std::filesystem::path> topology_choices(const std::filesystem::path& folder) {
    const std::vector<std::filesystem::path> files = survey_folder(folder)[Content::Topology];
    if (files.size() > 1) {
        throw Error("both {} and {} hold a topology; name the one to read", file_name(files[0]),
                    file_name(files[1]));
    }
    return !files.empty() && is_ibdiagnet_file(files[0]) ? ibdiagnet_files_beside(files[0], Content::Topology)
                                                         : files;
}

}  // namespace ibweave

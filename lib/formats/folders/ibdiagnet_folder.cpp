#include "formats/folders/ibdiagnet_folder.h"

#include "formats/text/line_reader.h"

namespace ibweave {
namespace {

// Best first.
constexpr std::pair<const char*, Content> kIbdiagnetExtensions[]{
    {".db_csv", Content::Topology},     {".ibnetdiscover", Content::Topology},
    {".lst", Content::Topology},        {".net_dump", Content::Topology},
    {".iblinkinfo", Content::Topology}, {".fdbs", Content::Unicast},
    {".far", Content::Adaptive},        {".ar", Content::Adaptive},
    {".mcfdbs", Content::Multicast},    {".slvl", Content::Sl2Vl},
    {".pkey", Content::PKeys},          {".psl", Content::ServiceLevels}};

std::filesystem::path with_extension(std::filesystem::path file, const char* extension) {
    return file.replace_extension(extension);
}

bool has_more_than_a_heading(const std::filesystem::path& file) {
    if (std::error_code ignored; !is_regular_file(file, ignored)) return false;
    try {
        Warnings ignored;
        for (LineReader lines(file, kTablesLimits, ignored); lines.next(); lines.skip()) {
            Scanner text(lines.line());
            if (!text.done() && !text.eat("#") && !text.eat("file version")) return true;
        }
        return false;
    } catch (const Error&) {
        return true;  // its reader will say what is wrong with it
    }
}

}  // namespace

bool is_ibdiagnet_file(const std::filesystem::path& file) {
    std::error_code ignored;
    return file.filename() != kTopologyName && (file.stem() == "ibdiagnet2" || file.stem() == "ibdiagnet" ||
                                                is_regular_file(with_extension(file, ".db_csv"), ignored));
}

std::vector<std::filesystem::path> ibdiagnet_files_beside(const std::filesystem::path& file,
                                                          Content content) {
    std::vector<std::filesystem::path> found;
    for (const auto& [extension, holds] : kIbdiagnetExtensions) {
        const std::filesystem::path other = with_extension(file, extension);
        if (holds == content && has_more_than_a_heading(other)) found.push_back(other);
    }
    return found;
}

}  // namespace ibweave

#include "formats/lists/guid_list.h"

#include <unordered_map>

#include "fabric/names.h"
#include "formats/naming.h"
#include "formats/text/line_reader.h"

namespace ibweave {

namespace {

// A name stands for all the ports that it fits, as a node GUID does.
std::vector<Guid> guids_called(const Names& names, std::string_view text) {
    std::vector<Guid> guids;
    for (const EndpointId id : names.find(text)) guids.push_back(names.fabric().endpoints()[id].guid);
    return guids;
}

}  // namespace

std::vector<ListedGuid> read_guid_list(const std::filesystem::path& path, Warnings& warnings,
                                       const Fabric* fabric) {
    std::vector<ListedGuid> guids;
    std::unordered_map<Guid, unsigned> first_line;
    std::optional<Names> names;
    std::size_t repeats = 0;
    LineReader lines(path, kListLimits, warnings);
    while (lines.next()) {
        const std::string_view text = trimmed(lines.line().substr(0, lines.line().find('#')));
        if (text.empty()) continue;
        std::vector<Guid> meant = guids_written(Scanner(text).word());
        meant.resize(!meant.empty() && meant[0] != Guid{});
        if (meant.empty() && fabric != nullptr)
            meant = guids_called(names ? *names : names.emplace(*fabric), text);
        if (meant.empty()) {
            lines.warn("\"{}\" is not a GUID such as 0x0002c90200000010{}; the line is left out",
                       printable(text.substr(0, 40)), fabric != nullptr ? ", nor a node's name" : "");
        }
        for (const Guid guid : meant) {
            const auto [first, is_new] = first_line.emplace(guid, lines.number());
            if (is_new) {
                guids.push_back({guid, lines.number()});
            } else if (meant.size() == 1) {
                lines.warn("{} repeats line {}; the line is left out", guid_text(guid), first->second);
            } else if (++repeats > kMaxUnicastLid) {
                lines.fail("names repeat more ports than the limit of {}; list each once", kMaxUnicastLid);
            }
        }
    }
    return guids;
}

}  // namespace ibweave

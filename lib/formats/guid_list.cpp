#include "formats/guid_list.h"

#include <unordered_map>

#include "fabric/names.h"
#include "formats/line_reader.h"
#include "formats/naming.h"

namespace ibweave {

std::vector<ListedGuid> read_guid_list(const std::filesystem::path& path, Warnings& warnings) {
    std::vector<ListedGuid> guids;
    std::unordered_map<Guid, unsigned> first_line;
    LineReader lines(path, kListLimits, warnings);
    while (lines.next()) {
        const std::string_view word = Scanner(lines.line().substr(0, lines.line().find('#'))).word();
        if (word.empty()) continue;
        const std::vector<Guid> written = guids_written(word);
        const Guid guid = written.empty() ? Guid{} : written.front();
        if (guid == Guid{}) {
            lines.warn("\"{}\" is not a GUID such as 0x0002c90200000010; the line is left out",
                       printable(word.substr(0, 40)));
        } else if (const auto [first, is_new] = first_line.emplace(guid, lines.number()); !is_new) {
            lines.warn("{} repeats line {}; the line is left out", guid_text(guid), first->second);
        } else {
            guids.push_back({guid, lines.number()});
        }
    }
    return guids;
}

}  // namespace ibweave

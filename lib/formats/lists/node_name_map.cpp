#include "formats/lists/node_name_map.h"

#include "formats/naming.h"
#include "formats/text/line_reader.h"

namespace ibweave {

std::map<Guid, std::string> read_node_name_map(const std::filesystem::path& path, Warnings& warnings) {
    std::map<Guid, std::string> names;
    LineReader lines(path, {.bytes = kListLimits.bytes, .may_wait = true}, warnings);
    while (lines.next()) {
        Scanner text(lines.line());
        if (text.done() || text.eat("#")) continue;
        // A spreadsheet leaves a separator after it.
        const std::string_view word = text.rest().substr(0, text.rest().find_first_of(" \t,;\""));
        const std::vector<Guid> guid = guids_written(word);
        text = Scanner(text.rest().substr(word.size()));
        if (!text.eat(",")) text.eat(";");
        const auto quoted = text.quoted();
        const std::string_view name =
            quoted ? *quoted : trimmed(text.rest().substr(0, text.rest().find('#')));
        if (!guid.empty() && !name.empty()) {
            names.emplace(guid[0], name);
        } else {
            lines.warn(
                "expected a GUID and a name, as in 0x0002c90200000010 \"leaf-1\"; the line is left out");
        }
    }
    return names;
}

}  // namespace ibweave

#include "formats/lists/list_file.h"

#include "formats/text/line_reader.h"

namespace ibweave {

void ListFile::for_each_line(const std::function<void(unsigned, std::string_view)>& visit) const {
    unsigned number = 1;
    for (std::string_view rest = text; !rest.empty(); ++number) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(rest.size(), line.size() + 1));
        if (!line.empty() && !line.starts_with('#')) visit(number, line);
    }
}

ListFile read_list_file(const std::filesystem::path& path) {
    Warnings none;
    LineReader lines(path, kListLimits, none);
    ListFile list{lines.name(), {}};
    while (lines.next()) list.text.append(lines.line()).push_back('\n');
    return list;
}

}  // namespace ibweave

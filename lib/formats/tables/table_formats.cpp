#include "formats/tables/table_formats.h"

namespace ibweave {

const TableFormat* table_format_starting(std::string_view line) {
    for (const TableFormat& format : kTableFormats) {
        if (format.starts_at(Scanner(line))) return &format;
    }
    return nullptr;
}

EndpointId scan_queried_port(Scanner& text, LineReader& lines, const TableDraft& draft) {
    if (text.eat("lid")) return draft.endpoint_with(lines.need_lid(text.number()));
    lines.warn("the table is left out, as a directed route names its port; run smpquery with the LID");
    return kNone;
}

}  // namespace ibweave

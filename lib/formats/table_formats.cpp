#include "formats/table_formats.h"

namespace ibweave {

const TableFormat* table_format_starting(std::string_view line) {
    for (const TableFormat& format : kTableFormats) {
        if (format.starts_at(Scanner(line))) return &format;
    }
    return nullptr;
}

EndpointId scan_queried_port(Scanner& text, const LineReader& lines, const TableDraft& draft) {
    if (!text.eat("lid")) lines.fail("the port is named by a directed route; run smpquery with its LID");
    return draft.endpoint_with(lines.need_lid(text.number()));
}

}  // namespace ibweave

// What `perfmgr dump_counters` writes at OpenSM's console: totals of 64 bits, as a list or, with `mach`, as a
// table.
//
//   "leaf-3" 0x2c90200000010 active TRUE port 3
//        xmit_wait            : 12
//        Last Data Update     : Tue Mar  4 09:30:00 2025
#include "formats/counters/counter_columns.h"

namespace ibweave {
namespace {

constexpr const char* kCtimeForm = "%a %b %d %H:%M:%S %Y";

bool starts_perfmgr_text(std::string_view line) {
    Scanner text(line);
    return text.quoted_to_last() && text.hex() && text.eat("active");
}

void read_perfmgr_text(LineReader& lines, CounterDraft& draft) {
    draft.note_sums_of_narrow_readings();
    SideId side = kNone;
    do {
        Scanner text(lines.line());
        if (starts_perfmgr_text(lines.line())) {
            text.quoted_to_last();
            const Guid guid = lines.need_guid(text.hex());
            side = draft.port_of(
                guid, lines.need(text.seek("port") ? text.decimal() : Number(), "a port number", UINT8_MAX),
                lines);
        } else if (text.eat("last error update :") || text.eat("last data update :")) {
            draft.set_time(side, time_in(text.rest(), kCtimeForm));
        } else if (const std::optional<NamedCounter> counter = counter_named(text.until(":").value_or(""))) {
            draft.add(side, {counter->id, true}, text.word(), lines);
        }
    } while (lines.next());
}

// Of the line that names the columns; 0 for any other.
char perfmgr_separator(std::string_view line) {
    const std::size_t at = line.find_first_of("\t,;");
    const bool is_heading = at != std::string_view::npos &&
                            same_but_for_case(unquoted(line.substr(0, at)), "name") &&
                            Scanner(line).seek("symbol_err_cnt");
    return is_heading ? line[at] : '\0';
}

void read_perfmgr_table(LineReader& lines, CounterDraft& draft) {
    draft.note_sums_of_narrow_readings();
    Columns row(lines);
    row.name_columns(perfmgr_separator(lines.line()));
    const Column guid = row.need({"GUID"}), port = row.need({"Port"}), time = row.find({"Last Data Update"});
    const auto columns = counter_columns(row);
    while (lines.next()) {
        row.split();
        if (!Scanner(row.text(guid)).has_hex_prefix()) continue;
        if (!row.is_whole()) lines.fail("the row is cut short; dump the counters again");
        const SideId side = draft.port_of(lines.need_guid(row.hex(guid)),
                                          lines.need(row.number(port), "a port number", UINT8_MAX), lines);
        for (const auto& [column, counter] : columns)
            draft.add(side, {counter.id, true}, row.text(column), lines);
        draft.set_time(side, time_in(row.text(time), kCtimeForm));
    }
}

}  // namespace

const CounterFormat kPerfMgrText{starts_perfmgr_text, read_perfmgr_text};
const CounterFormat kPerfMgrTable{[](std::string_view line) { return perfmgr_separator(line) != '\0'; },
                                  read_perfmgr_table};

}  // namespace ibweave

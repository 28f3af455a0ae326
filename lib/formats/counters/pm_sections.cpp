// Counters in the sections PM_INFO, PM_DELTA and PM_PORT_SAMPLES_CONTROL of ibdiagnet2.db_csv. `dump` writes
// a PM_INFO of its own, which also has each port's Tick and its Time, in milliseconds since 1970.
#include "formats/counters/pm_sections.h"

#include <fmt/format.h>

#include <algorithm>

#include "fabric/names.h"
#include "formats/counters/counter_columns.h"
#include "formats/text/csv_sections.h"

namespace ibweave {
namespace {

void read_pm_section(CsvSections& sections, LineReader& lines, CounterDraft& draft) {
    const Columns& row = sections.row();
    const Column guid = row.need({"NodeGUID"}), port = row.need({"PortNumber", "PortNum"});
    const Column tick = row.find({"Tick"}), time = row.find({"Time"});
    const auto columns = counter_columns(row);
    const auto add = sections.is_called("PM_DELTA") ? &CounterDraft::add_delta : &CounterDraft::add;
    while (sections.next_row()) {
        const SideId side = draft.port_of(lines.need_guid(row.hex(guid)),
                                          lines.need(row.number(port), "a port number", UINT8_MAX), lines);
        for (const auto& [column, counter] : columns) (draft.*add)(side, counter, row.text(column), lines);
        draft.set_tick(side, row.number(tick));
        if (const Number milliseconds = row.number(time))
            draft.set_time(side, static_cast<double>(*milliseconds) / 1000);
    }
}

void read_run_info(CsvSections& sections, CounterDraft& draft) {
    const Columns& row = sections.row();
    while (sections.next_row()) {
        draft.set_ibdiagnet_date(row.text(row.find({"Date"})));
        draft.set_ibdiagnet_arguments(row.text(row.find({"Args"})));
    }
}

void read_pm_sections(LineReader& lines, CounterDraft& draft) {
    for (CsvSections sections(lines); sections.next_section();) {
        if (sections.has_columns() && sections.is_called("RUN_INFO")) read_run_info(sections, draft);
        if (sections.has_columns() && (sections.is_called("PM_INFO") || sections.is_called("PM_DELTA") ||
                                       sections.is_called("PM_PORT_SAMPLES_CONTROL")))
            read_pm_section(sections, lines, draft);
    }
}

}  // namespace

const CounterFormat kPmSections{[](std::string_view line) { return !csv_section_starting(line).empty(); },
                                read_pm_sections};

std::string counters_text(const Sides& sides, const CounterSample& sample) {
    std::vector<std::pair<PortKey, const PortReadings*>> rows;
    for (SideId side{0}; side < sides.size(); ++side) rows.emplace_back(sides.key(side), &sample.ports[side]);
    for (const auto& [key, port] : sample.uncabled) rows.emplace_back(key, &port);
    std::erase_if(rows, [](const auto& row) { return !row.second->time; });

    std::string text = "START_PM_INFO\nNodeGUID,PortNumber,Time,Tick";
    const auto out = std::back_inserter(text);
    std::vector<Counter> columns;
    for (const CounterInfo& counter : kCounters) {
        const auto has_it = [&](const auto& row) { return !row.second->counters[counter.id].is_absent(); };
        if (std::ranges::none_of(rows, has_it)) continue;
        columns.push_back(counter.id);
        fmt::format_to(out, ",{0},{0}Ext", counter.name);
    }
    for (const auto& [key, port] : rows) {
        fmt::format_to(out, "\n{},{},{:.0f},{}", guid_text(key.first), raw(key.second),
                       1000 * port->time.value_or(0), port->tick ? int{*port->tick} : -1);
        for (const Counter column : columns) {
            const Reading reading = port->counters[column];
            for (const Reading::Width width : {Reading::Width::Narrow, Reading::Width::Wide})
                text += reading.width == width ? fmt::format(",{}", reading.value) : ",-1";
        }
    }
    return text + "\nEND_PM_INFO\n";
}

}  // namespace ibweave

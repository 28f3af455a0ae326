// The report's section on the ports' counters.
#include "report/markup.h"
#include "report/page/page_parts.h"

namespace ibweave::report {

std::string counter_tables(const Side& side) {
    if (!side.survey.counters) return "";
    const counters::Diagnosis& found = *side.survey.counters;
    std::string html = note_of(
        escaped(fmt::format("Counters show {}; {}.", found.headline(), interval_words(found.activity))));
    const auto add = [&](std::string_view anchor, std::string_view title, const auto& items,
                         const auto& port_and_words) {
        const auto row_of = [&](const auto& item) {
            const auto [port, words] = port_and_words(item);
            return with_cells(cable_row(side, port), {escaped(words)});
        };
        if (!items.empty())
            html += titled(side.anchor(anchor), title,
                           html_table(cable_columns({{"Counters"}}), rows_of(items, row_of)));
    };
    add("bad", "Bad cables", found.cables.bad, [&](const counters::PortErrors& cable) {
        return std::pair(cable.side, cable_error_words(found.activity, cable.side));
    });
    add("roots", "Roots of congestion", found.roots, [&](const counters::Root& root) {
        return std::pair(root.port,
                         fmt::format("{}: {}. {}", root_title(found.sides, root),
                                     root_evidence(found.sides, found.activity, root), root_cure(root)));
    });
    add("waits", "Ports that wait most", found.waiting_most(),
        [&](SideId port) { return std::pair(port, found.wait_words(port)); });
    add("arriving", "Errors that are not the cable's own", found.cables.arriving,
        [&](const counters::PortErrors& port) {
            return std::pair(port.side, error_words(found.activity.ports[port.side], false));
        });
    for (const std::string& caveat : found.caveats()) html += note_of(escaped(caveat) + ".");
    return html;
}

}  // namespace ibweave::report

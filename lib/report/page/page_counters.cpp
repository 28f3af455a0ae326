// The report's section on the ports' counters.
#include "report/markup.h"
#include "report/page/page_parts.h"

namespace ibweave::report {

std::string counter_tables(const Side& side) {
    if (!side.survey.counters) return "";
    const counters::Diagnosis& found = *side.survey.counters;
    std::string html = note_of(
        escaped(fmt::format("Counters show {}; {}.", found.headline(), interval_words(found.activity))));
    const auto table_of = [&](const auto& items, const auto& port_and_words) {
        return html_table(cable_columns({{"Counters"}}), rows_of(items, [&](const auto& item) {
                              const auto [port, words] = port_and_words(item);
                              return with_cells(cable_row(side, port), {escaped(words)});
                          }));
    };
    const auto own_errors = [&](const counters::PortErrors& cable) {
        return std::pair(cable.side, cable_error_words(found.activity, cable.side));
    };
    const auto root = [&](const counters::Root& each) {
        return std::pair(each.port,
                         fmt::format("{}: {}. {}", root_title(found.sides, each),
                                     root_evidence(found.sides, found.activity, each), root_cure(each)));
    };
    for (const Finding& finding : side.findings) {
        if (finding.topic != Topic::Counters) continue;
        html +=
            finding_section(side, finding,
                            finding.kind == FindingKind::BadCables ? table_of(found.cables.bad, own_errors)
                            : finding.kind == FindingKind::Roots   ? table_of(found.roots, root)
                                                                   : "");
    }

    const auto add = [&](std::string_view anchor, std::string_view title, const auto& items,
                         const auto& port_and_words) {
        if (!items.empty()) html += titled(side.anchor(anchor), title, table_of(items, port_and_words));
    };
    const auto waits = [&](SideId port) { return std::pair(port, found.wait_words(port)); };
    add("waits", "Ports that waited most in the interval", found.waiting_now, waits);
    add("waited", "Ports that have waited most in all", found.waited_in_all, waits);
    add("stuck", "Ports whose count of waiting is stuck", found.stuck_waits, waits);
    add("arriving", "Errors that are not the cable's own", found.cables.arriving,
        [&](const counters::PortErrors& port) {
            return std::pair(port.side, error_words(found.activity.ports[port.side], false));
        });
    add("old", "Cables with old errors, and no new one", found.cables.old, own_errors);
    add("downed", "Links that have often been down, as at reboots", found.cables.downed, own_errors);
    for (const std::string& caveat : found.caveats()) html += note_of(escaped(caveat) + ".");
    return html;
}

}  // namespace ibweave::report

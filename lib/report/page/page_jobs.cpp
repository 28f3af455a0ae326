// The report's section on the running jobs.
#include "base/counts.h"
#include "report/markup.h"
#include "report/page/page_parts.h"

namespace ibweave::report {

std::string jobs_table(const Side& side) {
    const RunningJobs& running = side.survey.running;
    if (running.jobs.empty()) return "";
    const auto cells = [&](std::string_view kind, const PatternService& pattern, std::size_t job) -> Row {
        const Service& service = pattern.jobs[job];
        if (service.ways.empty() || !running.knows_routes) return {"", ""};
        const std::string others = running.sharing_words(pattern, service.busiest, job);
        return {link_to(side.anchor(fmt::format("{}-{}", kind, job)), percent_text(service.bandwidth)),
                cable_link(side, side.survey.fabric->channels()[service.busiest.port].cable,
                           fmt::format("{:.2f}", service.busiest_load)) +
                    (others.empty() ? "" : " with " + escaped(others))};
    };
    const auto row_of = [&](std::size_t job) {
        const Row row{escaped(running.jobs[job].name), count_text(running.jobs[job].servers.size())};
        return with_cells(with_cells(row, cells("ring", running.ring, job)),
                          cells("alltoall", running.all_to_all, job));
    };
    constexpr Column::Kind kNumber = Column::Kind::Number;
    std::string html = note_of(
        "Shares of line rate, with all jobs running the same pattern. A share links to the job's hosts and "
        "cables in the drawing. The load beside it, in times the rate, links to its busiest cable; other "
        "jobs on that cable follow, each with its own load.");
    html += html_table({{"Job"},
                        {"Servers", kNumber},
                        {"Ring", kNumber},
                        {"Busiest cable"},
                        {"All-to-all", kNumber},
                        {"Busiest cable"}},
                       rows_of(slowest_first(running.ring, running.all_to_all), row_of));
    for (const Finding& finding : side.findings) {
        if (finding.topic == Topic::Jobs) html += finding_section(side, finding);
    }
    for (const std::string& thing : running.unchecked) html += note_of(escaped(unchecked_line(thing)));
    return html;
}

}  // namespace ibweave::report

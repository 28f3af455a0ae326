// The order of the report's sections, and the document round them.
#include "report/page/page.h"

#include "report/markup.h"
#include "report/page/drawing.h"
#include "report/page/page_assets.h"
#include "report/page/page_parts.h"

namespace ibweave::report {
namespace {

class Sections {
public:
    // Left out when it is empty.
    void add(std::string_view id, std::string_view title, std::string_view html) {
        if (html.empty()) return;
        append(body, "<section id=\"{}\"><h2>{}</h2>\n{}</section>\n", id, title, html);
        menu += link_to(id, title);
    }

    // Each side's part has the id side.anchor(id).
    void add(std::string_view id, std::string_view title, const std::vector<Side>& sides,
             std::string (*part_of)(const Side&)) {
        std::string html;
        for (const Side& side : sides) {
            if (const std::string part = part_of(side); !part.empty())
                html += titled(side.anchor(id), side.label, part);
        }
        add(id, title, html);
    }

    std::string body, menu;
};

std::string side_drawing(const Side& side) {
    return fabric_figure(side.survey, side.id, side.label);
}

std::string load_section(const std::vector<Side>& sides) {
    const std::string histograms = load_histograms(sides);
    if (histograms.empty()) return "";
    std::string meaning =
        "The load of a link, in one direction, is the number of host pairs whose route crosses it.";
    if (std::ranges::any_of(sides, [](const Side& side) { return side.survey.routing->is_spread; })) {
        meaning +=
            " Under adaptive routing a pair is spread over its ports. The bound is that of static routes, "
            "and the load can be below it.";
    }
    if (sides.front().survey.routing->metrics.mixed_speeds ||
        sides.back().survey.routing->metrics.mixed_speeds) {
        meaning +=
            " Rates differ here, so every load and the bound are scaled to the fastest link: at half its "
            "rate, a pair counts twice.";
    }
    return fmt::format("{}<div class=\"sides\">{}{}</div>\n", note_of(meaning), histograms,
                       sides.size() == 1 ? figures_table(sides) : "");
}

std::string whole_page(const std::vector<Side>& sides, const TablesDiff* diff, std::string_view date) {
    const Side &before = sides.front(), &after = sides.back();
    const bool shares_cabling = diff != nullptr && diff->fabric.empty();
    std::string cards;
    for (const Side& side : sides) cards += verdict_card(side, &side == &after || !shares_cabling);

    Sections sections;
    if (diff != nullptr) {
        sections.add("changes", "What changes",
                     fmt::format(R"(<div class="sides">{}<div>{}</div></div>)", figures_table(sides),
                                 changes_list(before, after, *diff)));
    }
    if (after.survey.routing) sections.add("lost", "Lost packets", sides, lost_packets);
    sections.add("drawing", "Fabric", sides, side_drawing);
    sections.add("counters", "Port counters", sides, counter_tables);
    if (after.survey.routing) {
        sections.add("jobs", "Jobs", sides, jobs_table);
        sections.add("partitions", "Partitions", sides, partition_tables);
        sections.add("loops", "Credit loop", sides, credit_loops);
        sections.add("load", "Load", load_section(sides));
        sections.add("busiest", "Busiest links", sides, busiest_links);
    }
    if (diff != nullptr) sections.add("parts", "Changed parts", changed_parts(before, after, diff->fabric));
    sections.add("cabling", "Cabling",
                 shares_cabling ? std::vector{Side{after.survey, "", after.id, after.findings}} : sides,
                 cabling_tables);
    return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="ibweave {0}">
<title>ibweave report: {1}</title><style>{2}</style></head>
<body><header><h1>ibweave report <small>made {3} by version {0}</small></h1><nav>{4}</nav></header>
<div class="sides">{5}</div>
{6}<script>{7}</script></body></html>
)",
                       IBWEAVE_VERSION, escaped(after.survey.source), kPageStyle, escaped(date),
                       sections.menu, cards, sections.body, kPageScript);
}

}  // namespace

std::string report_page(const Survey& survey, std::string_view date) {
    return whole_page({{survey, "", "fabric"}}, nullptr, date);
}

std::string comparison_page(const Survey& before, const Survey& after, const TablesDiff& diff,
                            std::string_view date) {
    return whole_page({{before, "Before", "before"}, {after, "After", "after"}}, &diff, date);
}

}  // namespace ibweave::report

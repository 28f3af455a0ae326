#include "report/page.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "report/chart.h"
#include "report/drawing.h"
#include "report/markup.h"
#include "report/page_assets.h"
#include "report/page_parts.h"

namespace ibweave::report {
namespace {

constexpr double kHistogramBars = 40;

Chart load_histogram(const Side& side, double bar_width) {
    const Routing& routing = *side.survey.routing;
    const std::vector<Channel>& channels = side.survey.fabric->channels();
    std::map<double, Bar> bars;
    for (ChannelId id{0}; id < channels.size(); ++id) {
        if (!channels[id].joins_switches()) continue;
        const double from =
            std::max(std::ceil(routing.weighted_load[id] / bar_width - 1e-9) - 1, 0.0) * bar_width;
        // Until it is drawn, a bar ends at its highest load, which gives it its colour.
        Bar& bar = bars[from];
        bar = {from, std::max(bar.to, routing.weighted_load[id]), bar.height + 1, {}};
    }
    Chart chart{
        .title = side.label,
        .x_label = routing.metrics.mixed_speeds ? "host pairs, scaled to the fastest link" : "host pairs",
        .y_label = "links"};
    for (const auto& [from, bar] : bars) {
        chart.bars.push_back({from, from + bar_width, bar.height, kLoadBands[routing.band(bar.to)].colour});
    }
    chart.markers.push_back({routing.metrics.load_bound_by_speed, "lower bound on the peak"});
    return chart;
}

// On common axes, so that they can be compared by eye.
std::string load_histograms(const std::vector<Side>& sides) {
    Point extent;
    for (const Side& side : sides) {
        const Metrics& metrics = side.survey.routing->metrics;
        extent.x = std::max({extent.x, metrics.peak_load_by_speed, metrics.load_bound_by_speed});
    }
    if (extent.x == 0) return "";
    // A bar ends on the bound, so that a load which meets the bound never seems to pass it.
    const double bound = sides.back().survey.routing->metrics.load_bound_by_speed;
    double bar_width = std::ceil(extent.x / kHistogramBars);
    if (bound > bar_width) bar_width = bound / std::round(bound / bar_width);
    std::vector<Chart> charts;
    for (const Side& side : sides) {
        for (const Bar& bar : charts.emplace_back(load_histogram(side, bar_width)).bars) {
            extent = {std::max(extent.x, bar.to), std::max(extent.y, bar.height)};
        }
    }
    for (Chart& chart : charts) chart.least_extent = extent;
    return charts_svg(charts);
}

std::string lost_packets(const Side& side) {
    const Verdict& verdict = side.survey.routing->verdict;
    std::vector<Row> rows;
    for (const std::string& problem : verdict.hosts.problems) rows.push_back({"host", escaped(problem)});
    for (const std::string& problem : verdict.management.problems)
        rows.push_back({"management", escaped(problem)});
    return rows.empty() ? "" : html_table({{"Traffic"}, {"First problems"}}, rows);
}

std::string credit_loops(const Side& side) {
    const Verdict& verdict = side.survey.routing->verdict;
    if (!verdict.hosts.credit_loop.empty()) return loop_table(side, verdict.hosts.credit_loop);
    if (verdict.management.credit_loop.empty()) return "";
    return fmt::format("<details><summary>Only with management traffic</summary>{}</details>\n",
                       loop_table(side, verdict.management.credit_loop));
}

std::string drawing_with_note(const Side& side) {
    return fabric_figure(side.survey, side.figure_id) +
           "<p class=\"note\">A dark switch shows its number of hosts. A line stands for all the cables "
           "between two "
           "switches, and has the colour of the busiest.</p>\n";
}

// Left out when no side has anything for it.
std::string section(std::string_view id, std::string_view title, const std::vector<Side>& sides,
                    std::string (*body_of)(const Side&)) {
    std::string body;
    for (const Side& side : sides) {
        if (const std::string part = body_of(side); !part.empty()) body += side_heading(side) + part;
    }
    return body.empty() ? "" : fmt::format("<h2 id=\"{}\">{}</h2>\n{}", id, title, body);
}

std::string whole_page(const std::vector<Side>& sides, const TablesDiff* diff) {
    const bool routed = sides.front().survey.routing.has_value();
    std::string body = "<div class=\"sides\">\n";
    for (const Side& side : sides) body += verdict_card(side);
    body += "</div>\n";
    if (diff != nullptr) {
        append(body,
               "<div class=\"sides\"><div><h2>Figures</h2>{}</div><div><h2>What changes</h2>{}</div></div>\n",
               figures_table(sides), changes_list(sides.back(), *diff));
    }
    if (routed) body += section("lost", "Lost packets", sides, lost_packets);
    body += section("fabric", "Fabric", sides, drawing_with_note);
    if (routed) {
        body += section("loops", "Credit loop", sides, credit_loops);
        append(body,
               "<h2 id=\"load\">Load</h2>\n<p class=\"note\">The load of a link, in one direction, is the "
               "number of "
               "host pairs whose route crosses it.</p>\n<div class=\"sides\">{}{}</div>\n",
               load_histograms(sides), diff == nullptr ? figures_table(sides) : "");
        body += section("busiest", "Busiest links", sides, busiest_links);
    }
    const bool same_cabling = diff != nullptr && diff->fabric.empty();
    const Side last{sides.back().survey, "", sides.back().figure_id};
    body += section("cabling", "Cabling", same_cabling ? std::vector{last} : sides, cabling_tables);
    return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="ibweave {}">
<title>ibweave report: {}</title><style>{}</style></head>
<body><h1>ibweave report</h1>
{}<script>{}</script></body></html>
)",
                       IBWEAVE_VERSION, escaped(sides.back().survey.source), kPageStyle, body, kPageScript);
}

}  // namespace

std::string report_page(const Survey& survey) {
    return whole_page({{survey, "", "switch"}}, nullptr);
}

std::string comparison_page(const Survey& before, const Survey& after, const TablesDiff& diff) {
    return whole_page({{before, "Before", "before"}, {after, "After", "after"}}, &diff);
}

}  // namespace ibweave::report

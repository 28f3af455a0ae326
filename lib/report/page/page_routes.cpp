// The report's sections on the routes: what is lost, what can deadlock, and what is busy.
#include <algorithm>
#include <cmath>
#include <map>

#include "base/counts.h"
#include "report/chart.h"
#include "report/markup.h"
#include "report/page/page_parts.h"

namespace ibweave::report {
namespace {

constexpr std::size_t kBusiestLinksListed = 50;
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
    Chart chart{.title = side.label,
                .x_label = routing.metrics.mixed_speeds ? "load: host pairs, scaled to the fastest link"
                                                        : "load: host pairs",
                .y_label = "links"};
    for (const auto& [from, bar] : bars) {
        chart.bars.push_back({from, from + bar_width, bar.height, kLoadBands[routing.band(bar.to)].colour});
    }
    chart.markers.push_back({routing.metrics.load_bound_by_speed, "lower bound on the peak"});
    return chart;
}

}  // namespace

// On common axes, so that they can be compared by eye.
std::string load_histograms(const std::vector<Side>& sides) {
    Point extent;
    for (const Side& side : sides) {
        if (!side.survey.knows_routes()) return "";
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
    const Verdict& verdict = *side.survey.verdict;
    std::vector<Row> rows;
    rows.reserve(verdict.hosts.problems.size() + verdict.management.problems.size());
    for (const std::string& problem : verdict.hosts.problems) rows.push_back({"host", escaped(problem)});
    for (const std::string& problem : verdict.management.problems)
        rows.push_back({"management", escaped(problem)});
    return rows.empty() ? "" : html_table({{"Traffic", Column::Kind::Word}, {"First problems"}}, rows);
}

std::string loop_table(const Side& side, const CreditLoop& loop) {
    return note_of("Packets on each link wait for room on the next, and those on the last for the first.") +
           html_table(cable_columns({{"VL", Column::Kind::Number}}),
                      rows_of(loop, [&](const ChannelVl& step) {
                          return with_cells(cable_row(side, step.channel), {fmt::to_string(raw(step.vl))});
                      }));
}

std::string credit_loops(const Side& side) {
    const Verdict& verdict = *side.survey.verdict;
    if (!verdict.hosts.credit_loop.empty()) return loop_table(side, verdict.hosts.credit_loop);
    if (verdict.management.credit_loop.empty()) return "";
    return fmt::format("<details><summary>Only with management traffic</summary>{}</details>\n",
                       loop_table(side, verdict.management.credit_loop));
}

std::string busiest_links(const Side& side) {
    const Routing& routing = *side.survey.routing;
    if (!side.survey.has_load()) return "";
    const std::vector<double>& load = routing.weighted_load;
    std::vector<ChannelId> loaded;
    for (ChannelId id{0}; id < load.size(); ++id) {
        if (load[id] > 0) loaded.push_back(id);
    }
    std::stable_sort(loaded.begin(), loaded.end(),
                     [&](ChannelId a, ChannelId b) { return load[a] > load[b]; });
    const std::size_t at_peak = std::count(load.begin(), load.end(), load[loaded.front()]);
    loaded.resize(std::min(loaded.size(), kBusiestLinksListed));

    const bool is_scaled = routing.metrics.mixed_speeds;
    std::vector<Column> figures{{"Load", Column::Kind::Number}, {"Times the bound", Column::Kind::Number}};
    if (is_scaled) figures.insert(figures.begin(), {"Host pairs", Column::Kind::Number});
    const auto row_of = [&](ChannelId id) {
        Row row = cable_row(side, id);
        if (is_scaled) row.push_back(count_text(std::round(side.survey.verdict->load[id])));
        row.push_back(count_text(std::round(load[id])));
        row.push_back(fmt::format(R"({:.2f}<span class="swatch" style="background:{}"></span>)",
                                  routing.times_bound(load[id]), kLoadBands[routing.band(load[id])].colour));
        return row;
    };
    return note_of(counted(at_peak, "link") + " at the peak load.") +
           html_table(cable_columns(figures), rows_of(loaded, row_of));
}

}  // namespace ibweave::report

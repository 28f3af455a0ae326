#include "tools/cli/simulate/timeline_output.h"

#include <fmt/format.h>

#include "report/chart.h"

namespace ibweave {
namespace {

struct TimeSeries {
    std::string name;
    std::vector<double> gbps;
};

std::vector<TimeSeries> totals_of(const sim::SimResult& run) {
    const sim::Timeline& timeline = run.timeline;
    TimeSeries all{"all", timeline.victims};
    for (std::size_t i = 0; i < all.gbps.size(); ++i) all.gbps[i] += timeline.hot[i];
    if (run.hot.senders == 0) return {all};
    return {all, {"victims", timeline.victims}, {"hot", timeline.hot}};
}

// By their number in the file, since a host's name is untrusted text.
std::vector<TimeSeries> flows_of(const sim::SimResult& run) {
    std::vector<TimeSeries> flows;
    flows.reserve(run.timeline.streams.size());
    for (const std::vector<double>& gbps : run.timeline.streams)
        flows.push_back({fmt::format("flow_{}", flows.size() + 1), gbps});
    return flows;
}

report::Chart time_chart(const std::string& title, const sim::SimResult& run,
                         const std::vector<TimeSeries>& all) {
    report::Chart chart{
        .title = title,
        .x_label = run.warmup_us > 0 ? "microseconds; the warm-up ends at the dashed line" : "microseconds",
        .y_label = "delivered, Gb/s"};
    for (const TimeSeries& series : std::span(all).first(std::min(all.size(), report::kSeriesColours))) {
        report::Series line{series.name, report::series_colour(chart.lines.size()), {}};
        for (std::size_t i = 0; i < series.gbps.size(); ++i)
            line.points.push_back({run.timeline.ends_us[i], series.gbps[i]});
        chart.lines.push_back(std::move(line));
    }
    if (run.warmup_us > 0) chart.markers.push_back({run.warmup_us, ""});
    return chart;
}

}  // namespace

std::string timeline_csv(const std::vector<NamedRun>& runs, bool lists_flows) {
    std::string header, rows;
    for (const auto& [name, run] : runs) {
        std::vector<TimeSeries> columns = totals_of(*run);
        if (lists_flows) std::ranges::move(flows_of(*run), std::back_inserter(columns));
        header = "run,until_us";
        for (const TimeSeries& column : columns) header += fmt::format(",{}_gbps", column.name);
        for (std::size_t i = 0; i < run->timeline.ends_us.size(); ++i) {
            rows += fmt::format("{},{:.3f}", name, run->timeline.ends_us[i]);
            for (const TimeSeries& column : columns) rows += fmt::format(",{:.3f}", column.gbps[i]);
            rows += '\n';
        }
    }
    return header + '\n' + rows;
}

std::string timeline_svg(const NamedRun& run, bool lists_flows) {
    std::vector<report::Chart> charts{
        time_chart("Throughput at " + run.name, *run.result, totals_of(*run.result))};
    if (lists_flows && !run.result->timeline.streams.empty())
        charts.push_back(time_chart("The first flows of the file", *run.result, flows_of(*run.result)));
    return report::charts_svg(charts);
}

}  // namespace ibweave

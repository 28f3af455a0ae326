#include "report/chart.h"

#include <algorithm>
#include <cmath>

#include "base/counts.h"
#include "report/markup.h"

namespace ibweave::report {
namespace {

constexpr double kChartWidth = 560;
constexpr double kChartHeight = 340;
constexpr double kPlotLeft = 72;
constexpr double kPlotRight = kChartWidth - 28;
constexpr double kPlotTop = 54;
constexpr double kPlotBottom = kChartHeight - 48;

// Ends on a tick, with ticks at 1, 2 or 5 times a power of ten.
struct Axis {
    Axis(double highest, double least_step, double from_pixel, double to_pixel)
        : from(from_pixel), to(to_pixel) {
        if (highest <= 0) highest = 1;
        const double rough = std::max(highest / 6, least_step);
        const double decade = std::pow(10, std::floor(std::log10(rough)));
        step = decade * (rough > 5 * decade ? 10 : rough > 2 * decade ? 5 : rough > decade ? 2 : 1);
        steps = std::ceil(highest / step - 1e-9);
    }
    double pixel(double value) const { return from + (to - from) * value / (step * steps); }
    std::string label(int tick) const {
        return step >= 1 ? count_text(std::round(tick * step)) : fmt::format("{:g}", tick * step);
    }

    double from;
    double to;
    double step = 1;
    int steps = 1;
};

Point chart_extent(const Chart& chart) {
    Point extent = chart.least_extent;
    const auto reach = [&](double x, double y) { extent = {std::max(extent.x, x), std::max(extent.y, y)}; };
    for (const Series& series : chart.lines) {
        for (const Point& point : series.points) reach(point.x, point.y);
    }
    for (const Bar& bar : chart.bars) reach(bar.to, bar.height);
    for (const Marker& marker : chart.markers) reach(marker.x, 0);
    return extent;
}

void draw_axes(std::string& out, const Chart& chart, const Axis& x, const Axis& y) {
    append(out, R"(<text x="{}" y="20" font-size="14" font-weight="600">{}</text>)", kPlotLeft,
           escaped(chart.title));
    for (int tick = 0; tick <= y.steps; ++tick) {
        const double at = y.pixel(tick * y.step);
        append(out, R"(<path d="M{} {:.1f}H{}" stroke="{}"/>)", kPlotLeft, at, kPlotRight,
               tick == 0 ? "#57606a" : "#e4e7eb");
        append(out, R"(<text x="{}" y="{:.1f}" text-anchor="end">{}</text>)", kPlotLeft - 8, at + 4,
               y.label(tick));
    }
    for (int tick = 0; tick <= x.steps; ++tick) {
        append(
            out,
            R"(<path d="M{0:.1f} {1}v4" stroke="#57606a"/><text x="{0:.1f}" y="{2}" text-anchor="middle">{3}</text>)",
            x.pixel(tick * x.step), kPlotBottom, kPlotBottom + 18, x.label(tick));
    }
    append(out, R"(<text x="{}" y="{}" text-anchor="middle">{}</text>)", (kPlotLeft + kPlotRight) / 2,
           kChartHeight - 10, escaped(chart.x_label));
    append(out, R"svg(<text transform="translate(16 {}) rotate(-90)" text-anchor="middle">{}</text>)svg",
           (kPlotTop + kPlotBottom) / 2, escaped(chart.y_label));
}

void draw_lines(std::string& out, const Chart& chart, const Axis& x, const Axis& y) {
    double legend_x = kPlotLeft;
    for (const Series& series : chart.lines) {
        std::string path;
        for (const Point& point : series.points) {
            append(path, "{}{:.1f} {:.1f}", path.empty() ? 'M' : 'L', x.pixel(point.x), y.pixel(point.y));
            append(out, R"(<circle cx="{:.1f}" cy="{:.1f}" r="3" fill="{}"/>)", x.pixel(point.x),
                   y.pixel(point.y), escaped(series.colour));
        }
        append(out, R"(<path d="{}M{} 36h18" fill="none" stroke="{}" stroke-width="2"{}/>)", path, legend_x,
               escaped(series.colour), series.dashed ? R"( stroke-dasharray="5 3")" : "");
        append(out, R"(<text x="{}" y="40">{}</text>)", legend_x + 23, escaped(series.name));
        legend_x += 36 + 6.5 * series.name.size();
    }
}

void draw_bars(std::string& out, const Chart& chart, const Axis& x, const Axis& y) {
    for (const Bar& bar : chart.bars) {
        // The rare value is often the one that matters, so no bar is too low to see.
        const double height = std::max(kPlotBottom - y.pixel(bar.height), 3.0);
        append(out, R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="{}">)",
               x.pixel(bar.from), kPlotBottom - height,
               std::max(x.pixel(bar.to) - x.pixel(bar.from) - 1, 1.0), height, escaped(bar.colour));
        append(out, "<title>{} from {} to {}</title></rect>", count_text(bar.height),
               count_text(std::round(bar.from)), count_text(std::round(bar.to)));
    }
    for (const Marker& marker : chart.markers) {
        const double at = x.pixel(marker.x);
        append(out, R"(<path d="M{:.1f} {}V{}" stroke="#1f2328" stroke-dasharray="4 3"/>)", at, kPlotTop - 8,
               kPlotBottom);
        append(out, R"(<text x="{:.1f}" y="{}" text-anchor="{}">{}</text>)", at, kPlotTop - 12,
               at > kPlotRight - 60 ? "end" : "middle", escaped(marker.label));
    }
}

}  // namespace

std::string charts_svg(const std::vector<Chart>& charts) {
    std::string out;
    append(
        out,
        R"(<svg xmlns="http://www.w3.org/2000/svg" class="chart" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
        R"(font-family="sans-serif" font-size="12" fill="#1f2328"><rect width="{0}" height="{1}" fill="#fff"/>)",
        kChartWidth * charts.size(), kChartHeight);
    for (std::size_t index = 0; index < charts.size(); ++index) {
        const Chart& chart = charts[index];
        const Point extent = chart_extent(chart);
        const double least_step = chart.bars.empty() ? 0 : 1;  // bars count whole things
        const Axis x(extent.x, least_step, kPlotLeft, kPlotRight);
        const Axis y(extent.y, least_step, kPlotBottom, kPlotTop);
        append(out, "\n<g transform=\"translate({} 0)\">", index * kChartWidth);
        draw_axes(out, chart, x, y);
        draw_bars(out, chart, x, y);
        draw_lines(out, chart, x, y);
        out += "</g>";
    }
    return out + "\n</svg>\n";
}

}  // namespace ibweave::report

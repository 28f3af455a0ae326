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
constexpr double kRowHeight = 20, kChartLetterWidth = 6.5;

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
        for (const Datum& point : series.points) reach(point.x, point.highest);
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

const char* dashes_of(const Series& series) {
    return series.stroke == Stroke::Dashed ? R"( stroke-dasharray="5 3")" : "";
}

void draw_series(std::string& out, const Series& series, const Axis& x, const Axis& y) {
    const std::string colour = escaped(series.colour);
    std::string path;
    for (const Datum& point : series.points) {
        const double across = x.pixel(point.x), down = y.pixel(point.y);
        append(path, "{}{:.1f} {:.1f}", path.empty() ? 'M' : 'L', across, down);
        append(out, R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}" fill="{}"/>)", across, down,
               series.stroke == Stroke::None ? 4.5 : 3, colour);
        if (point.lowest < point.highest)
            append(out, R"(<path d="M{:.1f} {:.1f}h8m-4 0V{:.1f}m-4 0h8" fill="none" stroke="{}"/>)",
                   across - 4, y.pixel(point.lowest), y.pixel(point.highest), colour);
        if (!point.label.empty())
            append(out, R"(<text x="{:.1f}" y="{:.1f}" text-anchor="end">{}</text>)", across - 6, down - 5,
                   escaped(point.label));
    }
    if (series.stroke != Stroke::None)
        append(out, R"(<path d="{}" fill="none" stroke="{}" stroke-width="2"{}/>)", path, colour,
               dashes_of(series));
}

double legend_width(const Series& series) {
    return 36 + kChartLetterWidth * series.name.size();
}

bool has_long_legend(const Chart& chart) {
    double right = kPlotLeft;
    for (const Series& series : chart.lines) right += legend_width(series);
    return right > kChartWidth;
}

// In rows from `down` on. Returns the place of the last.
double draw_legend(std::string& out, const Chart& chart, double down, double right) {
    double across = kPlotLeft;
    for (const Series& series : chart.lines) {
        if (across > kPlotLeft && across + legend_width(series) > right) {
            across = kPlotLeft;
            down += kRowHeight;
        }
        if (series.stroke == Stroke::None) {
            append(out, R"(<circle cx="{}" cy="{}" r="4.5" fill="{}"/>)", across + 12, down,
                   escaped(series.colour));
        } else {
            append(out, R"(<path d="M{} {}h18" stroke="{}" stroke-width="2"{}/>)", across, down,
                   escaped(series.colour), dashes_of(series));
        }
        append(out, R"(<text x="{}" y="{}">{}</text>)", across + 23, down + 4, escaped(series.name));
        across += legend_width(series);
    }
    return down;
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

std::string framed(const std::string& drawing, double width, double height, std::string_view record) {
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" class="chart" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
        R"(font-family="sans-serif" font-size="12" fill="#1f2328">{2}<rect width="{0}" height="{1}" fill="#fff"/>{3})"
        "\n</svg>\n",
        width, height, record.empty() ? "" : "<desc>" + escaped(record) + "</desc>", drawing);
}

}  // namespace

const char* series_colour(std::size_t number) {
    constexpr const char* kColours[kSeriesColours]{"#2b6cb0", "#1a7f37", "#c1121f", "#e0a800", "#6f1ab6",
                                                   "#59636e", "#0aa6b5", "#e8620c", "#d6409f", "#7a4a21"};
    return kColours[number % kSeriesColours];
}

std::string charts_svg(const std::vector<Chart>& charts, std::string_view record) {
    std::string out;
    for (std::size_t index = 0; index < charts.size(); ++index) {
        const Chart& chart = charts[index];
        const Point extent = chart_extent(chart);
        const double least_step = chart.bars.empty() ? 0 : 1;  // bars count whole things
        const Axis x(extent.x, least_step, kPlotLeft, kPlotRight);
        const Axis y(extent.y, least_step, kPlotBottom, kPlotTop);
        append(out, "\n<g transform=\"translate({} 0)\">", index * kChartWidth);
        draw_axes(out, chart, x, y);
        draw_bars(out, chart, x, y);
        for (const Series& series : chart.lines) draw_series(out, series, x, y);
        if (!has_long_legend(chart)) draw_legend(out, chart, 36, kChartWidth);
        out += "</g>";
    }
    const double width = kChartWidth * charts.size();
    const auto crowded = std::ranges::find_if(charts, has_long_legend);
    const double height = crowded == charts.end()
                              ? kChartHeight
                              : draw_legend(out, *crowded, kChartHeight + 10, width) + kRowHeight;
    return framed(out, width, height, record);
}

std::string ranking_svg(const std::string& title, const std::string& unit, const std::vector<Datum>& rows,
                        std::string_view record) {
    constexpr double kTop = 36, kBarsWidth = 420;
    double left = 0, highest = 0;
    for (const Datum& row : rows) {
        left = std::max(left, 24 + kChartLetterWidth * row.label.size());
        highest = std::max(highest, row.highest);
    }
    const Axis x(highest, 0, left, left + kBarsWidth);
    const double bottom = kTop + kRowHeight * rows.size();
    std::string out;
    append(out, R"(<text x="12" y="20" font-size="14" font-weight="600">{}</text>)", escaped(title));
    for (int tick = 0; tick <= x.steps; ++tick) {
        append(
            out,
            R"(<path d="M{0:.1f} {1}V{2}" stroke="#e4e7eb"/><text x="{0:.1f}" y="{3}" text-anchor="middle">{4}</text>)",
            x.pixel(tick * x.step), kTop, bottom, bottom + 16, x.label(tick));
    }
    double down = kTop + kRowHeight / 2;
    for (const Datum& row : rows) {
        append(out, R"(<text x="{}" y="{}" text-anchor="end">{}</text>)", left - 8, down + 4,
               escaped(row.label));
        append(out, R"(<path d="M{} {}H{:.1f}" stroke="#7fb0e0" stroke-width="14"/>)", left, down,
               x.pixel(row.y));
        append(out, R"(<path d="M{:.1f} {}v8m0 -4H{:.1f}m0 -4v8" fill="none" stroke="#1f2328"/>)",
               x.pixel(row.lowest), down - 4, x.pixel(row.highest));
        down += kRowHeight;
    }
    append(out, R"(<text x="{}" y="{}" text-anchor="middle">{}</text>)", left + kBarsWidth / 2, bottom + 36,
           escaped(unit));
    return framed(out, std::max(left + kBarsWidth + 28, 24 + 8.0 * title.size()), bottom + 48, record);
}

}  // namespace ibweave::report

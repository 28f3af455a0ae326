// Small SVG charts. Axes start at zero, and all text is escaped here.
#pragma once

#include <string>
#include <vector>

namespace ibweave::report {

struct Point {
    double x = 0;
    double y = 0;
};

// What a chart shows at one place.
struct Datum {
    double x = 0;
    double y = 0;
    double lowest = y, highest = y;  // of several runs
    std::string label{};
};

enum class Stroke { Solid, Dashed, None };

struct Series {
    std::string name;
    std::string colour;
    std::vector<Datum> points;
    Stroke stroke = Stroke::Solid;
};

// They repeat after kSeriesColours.
inline constexpr std::size_t kSeriesColours = 10;
const char* series_colour(std::size_t number);

struct Bar {
    double from = 0;
    double to = 0;
    double height = 0;
    std::string colour;
};

// A labelled vertical line.
struct Marker {
    double x = 0;
    std::string label;
};

struct Chart {
    std::string title{};
    std::string x_label{};
    std::string y_label{};
    std::vector<Series> lines{};
    std::vector<Bar> bars{};
    std::vector<Marker> markers{};
    Point least_extent{};  // the axes reach at least this far
};

// The charts side by side, as an <svg> element that is also a complete file. The `record` of how they were
// made is not drawn. Charts with a long legend must share it.
std::string charts_svg(const std::vector<Chart>& charts, std::string_view record = {});

// A bar across for each point's y, with its spread and its label.
std::string ranking_svg(const std::string& title, const std::string& unit, const std::vector<Datum>& rows,
                        std::string_view record);

}  // namespace ibweave::report

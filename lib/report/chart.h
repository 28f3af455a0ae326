// Small SVG charts. Axes start at zero, and all text is escaped here.
#pragma once

#include <string>
#include <vector>

namespace ibweave::report {

struct Point {
    double x = 0;
    double y = 0;
};

struct Series {
    std::string name;
    std::string colour;
    std::vector<Point> points;
    bool dashed = false;
};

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

// The charts side by side, as an <svg> element that is also a complete file.
std::string charts_svg(const std::vector<Chart>& charts);

}  // namespace ibweave::report

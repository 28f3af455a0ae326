// Where a drawing puts each switch. The same fabric always gives the same picture.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/chart.h"
#include "topology/shape.h"

namespace ibweave::report {

// Layouts aim at this width, so that a unit is about a pixel. y grows downwards.
inline constexpr double kDrawingWidth = 1100;
inline constexpr double kLargestSwitch = 22;

struct Place {
    Point at{};
    double size = kLargestSwitch;
    // The way that the name runs from the switch, in degrees clockwise from the right. None: centred below
    // it.
    std::optional<double> name_angle{};
    double name_room = 0;  // the width that a centred name may take
    bool name_hides_cables = false;
};

struct Caption {
    Point at{};
    std::string text{};
    double size = 12;
};

enum class CableCourse {
    Straight,
    BowedInRows,    // where it is level, and would run through other switches
    BowedInGrid,    // likewise, and where it is upright
    BowedToCentre,  // round the origin
};

struct Layout {
    std::vector<Place> places{};  // by switch
    std::vector<Caption> captions{};
    CableCourse course = CableCourse::Straight;
    double pitch = 0;  // between neighbours in a row or grid
};

Layout lay_out(const Fabric& fabric, const Shape& shape);

inline Point halfway(Point a, Point b) {
    return {(a.x + b.x) / 2, (a.y + b.y) / 2};
}

// The control point of the curve between two switches, the same from either end.
Point cable_bend(const Layout& layout, const Shape& shape, SwitchId first, SwitchId second);

// Whether the shape says where the switches belong.
bool has_structure(const Shape& shape);

// The parts of lay_out.
Layout lay_out_levels(const Fabric& fabric, const Shape& shape);
Layout lay_out_groups(const Fabric& fabric, const Shape& shape);
Layout lay_out_grid(const Shape& shape);
Layout lay_out_by_distance(const Fabric& fabric);

}  // namespace ibweave::report

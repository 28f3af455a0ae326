#include "report/layout/layout.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "report/arrangement.h"

namespace ibweave::report {
namespace {

// Where all the values of a coordinate are alike, the drawing can take them in the order of the names.
Shape numbered_by_name(const Fabric& fabric, Shape shape) {
    std::map<std::size_t, std::map<int, int>> numbers;  // by dimension and old value
    for (const bool leaves : {true, false}) {
        for (const SwitchId id : switches_by_name(fabric)) {
            if ((shape.level[id] == 0) != leaves) continue;
            for (std::size_t d = 0; d < shape.coordinates[id].size(); ++d) {
                int& value = shape.coordinates[id][d];
                if (value >= 0) value = numbers[d].try_emplace(value, numbers[d].size()).first->second;
            }
        }
    }
    return shape;
}

}  // namespace

bool has_structure(const Shape& shape) {
    return shape.kind != ShapeKind::General || std::any_of(shape.coordinates.begin(), shape.coordinates.end(),
                                                           [](const auto& at) { return !at.empty(); });
}

Point cable_bend(const Layout& layout, const Shape& shape, SwitchId first, SwitchId second) {
    const Point a = layout.places[first].at;
    const Point b = layout.places[second].at;
    const Point middle = halfway(a, b);
    const double length = std::hypot(a.x - b.x, a.y - b.y);
    const bool upright = std::abs(a.x - b.x) < layout.pitch / 2;
    const bool level = std::abs(a.y - b.y) < layout.pitch / 2;
    if (layout.course == CableCourse::BowedInRows && shape.level[first] == shape.level[second]) {
        return {middle.x, middle.y - std::min(20 + length / 4, 110.0)};
    }
    if (layout.course == CableCourse::BowedInGrid && length > 1.3 * layout.pitch) {
        const double bow = 0.4 * std::sqrt(length * layout.pitch);
        return {middle.x + (upright ? bow : 0), middle.y - (level ? bow : 0)};
    }
    if (layout.course == CableCourse::BowedToCentre && shape.level[first] == shape.level[second]) {
        const bool local = shape.coordinates[first] == shape.coordinates[second];
        const double kept = local ? std::max(1 - (14 + length * 0.6) / kDrawingWidth * 2.5, 0.5) : 0.45;
        return {middle.x * kept, middle.y * kept};
    }
    return middle;
}

Layout lay_out(const Fabric& fabric, const Shape& shape) {
    if (fabric.switches().empty()) return {};
    switch (shape.kind) {
        case ShapeKind::FatTree:
            return lay_out_levels(fabric, shape);
        case ShapeKind::Kns:
        case ShapeKind::HyperX:
            return lay_out_grid(numbered_by_name(fabric, shape));
        case ShapeKind::Dragonfly:
        case ShapeKind::Megafly:
            return lay_out_groups(fabric, numbered_by_name(fabric, shape));
        case ShapeKind::General:
            break;
    }
    return has_structure(shape) ? lay_out_grid(shape) : lay_out_by_distance(fabric);
}

}  // namespace ibweave::report

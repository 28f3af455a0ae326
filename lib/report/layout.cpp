#include "report/layout.h"

#include <algorithm>
#include <cmath>

namespace ibweave::report {

Point cable_bend(const Layout& layout, const Shape& shape, SwitchId first, SwitchId second) {
    const Point a = layout.places[first].at;
    const Point b = layout.places[second].at;
    const Point middle = halfway(a, b);
    const double length = std::hypot(a.x - b.x, a.y - b.y);
    const bool upright = std::abs(a.x - b.x) < 0.01;
    const bool level = std::abs(a.y - b.y) < 0.01;
    if (layout.course == CableCourse::BowedInRows && level) {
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
            return lay_out_grid(shape);
        case ShapeKind::Dragonfly:
        case ShapeKind::Megafly:
            return lay_out_groups(fabric, shape);
        case ShapeKind::General:
            break;
    }
    Shape lattice = shape;
    lattice.coordinates = find_lattice(fabric);
    return lattice.coordinates.empty() ? lay_out_by_distance(fabric) : lay_out_grid(lattice);
}

}  // namespace ibweave::report

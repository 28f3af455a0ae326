// Switches with coordinates: the first two dimensions make a grid, and the others a panel for each of their
// values. A KNS subnet switch sits in the margin of the row or column that it serves, or in a panel of its
// own.
#include <algorithm>
#include <cmath>
#include <map>

#include "report/layout/layout.h"
#include "report/markup.h"

namespace ibweave::report {
namespace {

// The switches that have the same coordinates, by level.
using GridCell = std::map<unsigned, std::vector<SwitchId>>;
using GridPanel = std::map<std::pair<int, int>, GridCell>;

// Keyed by the further coordinates, the last first. The switches that have no coordinates get a panel too.
std::map<std::vector<int>, GridPanel> sort_into_panels(const Shape& shape) {
    std::map<std::vector<int>, GridPanel> panels;
    int strays = 0;
    for (SwitchId id{0}; id < shape.coordinates.size(); ++id) {
        std::vector<int> at = shape.coordinates[id];
        if (at.empty()) {
            panels[{-2}][{strays % 4, strays / 4}][0].push_back(id);
            ++strays;
            continue;
        }
        at.resize(std::max<std::size_t>(at.size(), 2));
        panels[{at.rbegin(), at.rend() - 2}][{at[0], at[1]}][shape.level[id]].push_back(id);
    }
    return panels;
}

std::string panel_caption(const std::vector<int>& key) {
    if (key == std::vector{-2}) return "outside the grid";
    std::string caption = "(x, y";
    for (auto value = key.rbegin(); value != key.rend(); ++value) {
        caption += *value < 0 ? ", *" : fmt::format(", {}", *value);
    }
    return caption + ")";
}

// The levels of a subnet go away from the routers: to the left of a row, and otherwise upwards.
void fill_cell(const GridCell& cell, Point centre, bool serves_row, Layout& layout) {
    std::size_t widest = cell.size();
    for (const auto& [level, ids] : cell) widest = std::max(widest, ids.size());
    const double step = layout.pitch * 0.85 / widest;
    double depth = (cell.size() - 1) / 2.0;
    for (const auto& [level, ids] : cell) {
        for (std::size_t index = 0; index < ids.size(); ++index) {
            const double along = (index - (ids.size() - 1) / 2.0) * step;
            const double away = depth * layout.pitch * 0.85 / cell.size();
            const Point at = serves_row ? Point{centre.x + away, centre.y + along}
                                        : Point{centre.x + along, centre.y + away};
            layout.places[ids[index]] = {
                at, std::min({kLargestSwitch, layout.pitch * 0.4, step * 0.7}), {}, step * 0.95};
        }
        depth -= 1;
    }
}

}  // namespace

Layout lay_out_grid(const Shape& shape) {
    const std::map<std::vector<int>, GridPanel> panels = sort_into_panels(shape);
    Point low;
    Point high;
    for (const auto& [key, panel] : panels) {
        for (const auto& [at, cell] : panel) {
            low = {std::min<double>(low.x, at.first), std::min<double>(low.y, at.second)};
            high = {std::max<double>(high.x, at.first), std::max<double>(high.y, at.second)};
        }
    }
    const Point cells{high.x - low.x + 2, high.y - low.y + 2.4};  // of a panel and the gap after it
    const std::size_t columns = std::ceil(std::sqrt(panels.size()));
    const std::size_t rows = (panels.size() + columns - 1) / columns;

    Layout layout{.places = std::vector<Place>(shape.coordinates.size()), .course = CableCourse::BowedInGrid};
    layout.pitch =
        std::min({kDrawingWidth / (columns * cells.x), kDrawingWidth * 0.9 / (rows * cells.y), 140.0});
    std::size_t index = 0;
    for (const auto& [key, panel] : panels) {
        const std::size_t row = index / columns;
        const Point origin{(index % columns) * cells.x - low.x, row * cells.y - low.y};
        for (const auto& [at, cell] : panel) {
            const Point centre{(origin.x + at.first) * layout.pitch, (origin.y + at.second) * layout.pitch};
            fill_cell(cell, centre, at.first < 0, layout);
        }
        if (!key.empty()) {
            const Point above{origin.x + (low.x + high.x) / 2, origin.y + low.y - 0.7};
            layout.captions.push_back({{above.x * layout.pitch, above.y * layout.pitch},
                                       panel_caption(key),
                                       std::min(13.0, layout.pitch * 0.6)});
        }
        ++index;
    }
    return layout;
}

}  // namespace ibweave::report

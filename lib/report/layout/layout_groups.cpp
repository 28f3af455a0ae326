// A Dragonfly or Megafly: the groups round a circle, with a Megafly's spines inside its leaves.
#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "report/arrangement.h"
#include "report/layout/layout.h"
#include "report/markup.h"

namespace ibweave::report {
namespace {

constexpr double kOuterRadius = 400;
constexpr double kInnerRadius = 290;

struct SwitchGroup {
    std::vector<SwitchId> outer;
    std::vector<SwitchId> inner;

    std::size_t width() const { return std::max(outer.size(), inner.size()); }
};

Point on_circle(double radius, double angle) {
    return {radius * std::cos(angle), radius * std::sin(angle)};
}

void spread_arc(const std::vector<SwitchId>& arc, double radius, double from, double span, Layout& layout) {
    for (std::size_t index = 0; index < arc.size(); ++index) {
        const double step = span / arc.size();
        const double angle = from + (index + 0.5) * step;
        layout.places[arc[index]] = {on_circle(radius, angle), std::min(kLargestSwitch, 0.7 * step * radius),
                                     angle * 180 / std::numbers::pi, 0, radius < kOuterRadius};
    }
}

}  // namespace

Layout lay_out_groups(const Fabric& fabric, const Shape& shape) {
    std::map<int, SwitchGroup> groups;
    for (const SwitchId id : switches_by_name(fabric)) {
        SwitchGroup& group = groups[shape.coordinates[id].empty() ? -1 : shape.coordinates[id].front()];
        (shape.level[id] == 0 ? group.outer : group.inner).push_back(id);
    }
    std::size_t slots = 0;
    for (const auto& [number, group] : groups) slots += group.width() + 1;
    const double slot_angle = 2 * std::numbers::pi / slots;

    Layout layout{.places = std::vector<Place>(fabric.switches().size()),
                  .course = CableCourse::BowedToCentre};
    double from = -std::numbers::pi / 2;
    for (const auto& [number, group] : groups) {
        const double span = group.width() * slot_angle;
        spread_arc(group.outer, kOuterRadius, from, span, layout);
        spread_arc(group.inner, kInnerRadius, from, span, layout);
        layout.captions.push_back({on_circle(kOuterRadius + 165, from + span / 2),
                                   number < 0 ? "no group" : fmt::format("group {}", number),
                                   std::min(14.0, span * kOuterRadius / 4)});
        from += span + slot_angle;
    }
    return layout;
}

}  // namespace ibweave::report

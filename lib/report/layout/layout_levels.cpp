// A tree: one row for each level, with each pod's switches side by side.
#include <algorithm>
#include <cmath>

#include "base/counts.h"
#include "report/arrangement.h"
#include "report/layout/layout.h"
#include "report/markup.h"

namespace ibweave::report {
namespace {

constexpr double kRowMargin = 90;
constexpr double kGapBetweenPods = 0.7;  // in switches

// By switch: the pods that hold it, from the largest down to those of `level`.
std::vector<std::vector<unsigned>> pod_paths(const std::vector<std::vector<unsigned>>& pods, unsigned level) {
    std::vector<std::vector<unsigned>> paths(pods.front().size());
    for (std::size_t upper = pods.size(); upper-- > std::max(level, 1U);) {
        for (SwitchId id{0}; id < paths.size(); ++id) paths[id].push_back(pods[upper][id]);
    }
    return paths;
}

// Returns the distance between neighbours.
double spread_row(const std::vector<SwitchId>& row, const std::vector<std::vector<unsigned>>& pod, double y,
                  Layout& layout) {
    std::vector<double> offsets;
    double length = 0;
    for (std::size_t index = 0; index < row.size(); ++index) {
        if (index > 0 && pod[row[index]] != pod[row[index - 1]]) length += kGapBetweenPods;
        offsets.push_back(length + 0.5);
        length += 1;
    }
    const double pitch = (kDrawingWidth - kRowMargin) / length;
    for (std::size_t index = 0; index < row.size(); ++index) {
        layout.places[row[index]] = {{kRowMargin + offsets[index] * pitch, y},
                                     std::min(kLargestSwitch, pitch * 0.8)};
    }
    return pitch;
}

}  // namespace

Layout lay_out_levels(const Fabric& fabric, const Shape& shape) {
    const unsigned top = top_level(shape);
    std::vector<std::vector<unsigned>> pods;
    for (unsigned level = 0; level <= top; ++level) pods.push_back(pieces_within(fabric, shape, 0, level));
    std::vector<std::vector<SwitchId>> rows(top + 1);
    for (const SwitchId id : switches_by_name(fabric)) rows[shape.level[id]].push_back(id);

    const double height = std::clamp(140 + 40 * std::sqrt(fabric.switches().size()), 200.0, 520.0);
    const double row_distance = std::max(height / std::max(top, 1U), 90.0);
    Layout layout{.places = std::vector<Place>(fabric.switches().size()), .course = CableCourse::BowedInRows};
    for (unsigned level = 0; level <= top; ++level) {
        std::vector<SwitchId>& row = rows[level];
        if (row.empty()) continue;
        const std::vector<std::vector<unsigned>> pod = pod_paths(pods, level);
        const std::vector<unsigned> plane =
            pieces_within(fabric, shape, std::max(std::min(level, top - 1), 1U), top);
        std::stable_sort(row.begin(), row.end(), [&](SwitchId a, SwitchId b) {
            return std::tie(pod[a], plane[a]) < std::tie(pod[b], plane[b]);
        });
        const double y = (top - level) * row_distance;
        const double pitch = spread_row(row, pod, y, layout);
        if (level == 0) layout.pitch = pitch;
        for (const SwitchId id : row) {
            layout.places[id].name_angle = level == 0 ? 60 : -60;
            layout.places[id].name_hides_cables = level > 0 && level < top && pitch < 2 * kLargestSwitch;
        }
        layout.captions.push_back({{36, y - 3}, level == 0 ? "leaves" : fmt::format("level {}", level + 1)});
        layout.captions.push_back({{36, y + 11}, counted(row.size(), "switch", "switches"), 10});
    }
    return layout;
}

}  // namespace ibweave::report

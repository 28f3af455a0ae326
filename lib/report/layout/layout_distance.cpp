// Any graph: switches lie about as far apart as they are in hops. Classical scaling gives the outline, so a
// ring starts as a circle, and stress majorisation then evens out the short distances.
#include <algorithm>
#include <cmath>

#include "graph/search.h"
#include "report/layout/layout.h"

namespace ibweave::report {
namespace {

// Each round visits every pair of switches, so large fabrics get fewer.
constexpr double kPairVisits = 6e7;
constexpr double kMostRounds = 200;

using HopMatrix = std::vector<std::vector<std::uint16_t>>;
using Coordinate = std::vector<double>;

// Switches that no cables join count as a little further apart than any others.
HopMatrix hop_matrix(const SwitchGraph& graph) {
    HopMatrix hops(graph.size());
    std::uint16_t longest = 0;
    for (SwitchId start{0}; start < graph.size(); ++start) {
        for (const unsigned count : hops_from(graph, {&start, 1}))
            longest = std::max(longest, hops[start].emplace_back(count == kNone ? 0 : count));
    }
    for (SwitchId start{0}; start < hops.size(); ++start) {
        std::replace(hops[start].begin(), hops[start].end(), 0, longest + 1);
        hops[start][start] = 0;
    }
    return hops;
}

void remove_part_along(Coordinate& values, const Coordinate& unit) {
    double along = 0;
    for (std::size_t id = 0; id < values.size(); ++id) along += values[id] * unit[id];
    for (std::size_t id = 0; id < values.size(); ++id) values[id] -= along * unit[id];
}

// The main eigenvector, at right angles to `other`, of the centred squared distances; by power iteration.
Coordinate main_axis(const HopMatrix& hops, const Coordinate& other, double phase, int rounds) {
    const Coordinate constant(hops.size(), 1 / std::sqrt(hops.size()));
    Coordinate axis(hops.size());
    for (std::size_t id = 0; id < axis.size(); ++id) axis[id] = std::sin(phase + 1.7 * id * id);
    for (int round = 0; round < rounds; ++round) {
        Coordinate next = axis;
        for (std::size_t a = 0; a < axis.size(); ++a) {
            for (std::size_t b = 0; b < axis.size(); ++b) next[a] -= axis[b] * hops[a][b] * hops[a][b];
        }
        remove_part_along(next, constant);
        remove_part_along(next, other);
        double squares = 1e-18;
        for (const double value : next) squares += value * value;
        for (std::size_t id = 0; id < axis.size(); ++id) axis[id] = next[id] / std::sqrt(squares);
    }
    return axis;
}

void relieve_stress(const HopMatrix& hops, std::vector<Point>& points) {
    for (std::size_t a = 0; a < points.size(); ++a) {
        Point sum;
        double weights = 0;
        for (std::size_t b = 0; b < points.size(); ++b) {
            if (a == b) continue;
            const Point apart{points[a].x - points[b].x, points[a].y - points[b].y};
            const double wanted = hops[a][b];
            const double stretch = wanted / std::sqrt(apart.x * apart.x + apart.y * apart.y + 1e-12);
            const double weight = 1 / (wanted * wanted);
            sum.x += weight * (points[b].x + stretch * apart.x);
            sum.y += weight * (points[b].y + stretch * apart.y);
            weights += weight;
        }
        if (weights > 0) points[a] = {sum.x / weights, sum.y / weights};
    }
}

void fit_into(Point box, std::vector<Point>& points) {
    const auto [left, right] =
        std::minmax_element(points.begin(), points.end(), [](Point a, Point b) { return a.x < b.x; });
    const auto [top, bottom] =
        std::minmax_element(points.begin(), points.end(), [](Point a, Point b) { return a.y < b.y; });
    const double scale = std::min(box.x / (right->x - left->x + 1e-9), box.y / (bottom->y - top->y + 1e-9));
    for (Point& point : points) point = {point.x * scale, point.y * scale};
}

void push_apart(double least, std::vector<Point>& points) {
    for (std::size_t a = 0; a < points.size(); ++a) {
        for (std::size_t b = 0; b < a; ++b) {
            const Point apart{points[a].x - points[b].x, points[a].y - points[b].y};
            const double squared = apart.x * apart.x + apart.y * apart.y + 1e-12;
            if (squared >= least * least) continue;
            const double push = (least / std::sqrt(squared) - 1) / 2;
            points[a] = {points[a].x + push * apart.x, points[a].y + push * apart.y};
            points[b] = {points[b].x - push * apart.x, points[b].y - push * apart.y};
        }
    }
}

}  // namespace

Layout lay_out_by_distance(const Fabric& fabric) {
    const HopMatrix hops = hop_matrix(SwitchGraph::cabled(fabric));
    const std::size_t count = hops.size();
    const int rounds = std::clamp(kPairVisits / count / count, 3.0, kMostRounds);
    const Coordinate x = main_axis(hops, Coordinate(count), 1, rounds);
    const Coordinate y = main_axis(hops, x, 2, rounds);
    std::vector<Point> points;
    points.reserve(count);
    // The nudge parts switches that have the same neighbours.
    for (std::size_t id = 0; id < count; ++id) {
        points.push_back({x[id] * count + 1e-3 * std::cos(id), y[id] * count + 1e-3 * std::sin(id)});
    }
    for (int round = 0; round < rounds; ++round) relieve_stress(hops, points);

    const double height = std::min(120 * std::sqrt(count), kDrawingWidth * 0.8);
    fit_into({height * 1.25, height}, points);
    Layout layout{.pitch = 0.65 * height / std::sqrt(count)};
    for (int round = 0; round < rounds; ++round) push_apart(layout.pitch, points);
    for (const Point point : points)
        layout.places.push_back({point, std::min(kLargestSwitch, layout.pitch * 0.4), {}, layout.pitch});
    return layout;
}

}  // namespace ibweave::report

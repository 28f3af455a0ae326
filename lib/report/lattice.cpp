// Finds the coordinates of a torus or mesh, damaged or not. Two steps go the same way when they are opposite
// sides of a square of cables, or when one follows the other and the two make no square.
#include "report/lattice.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "report/arrangement.h"

namespace ibweave::report {
namespace {

constexpr std::size_t kMostLatticeNeighbours = 12;

using Coordinates = std::vector<std::vector<int>>;

// Sorts the steps from each switch to its neighbours by the way that they go.
class StepClasses {
public:
    explicit StepClasses(const Neighbours& neighbours)
        : neighbours_(neighbours), parent_(neighbours.size() * kMostLatticeNeighbours) {
        std::iota(parent_.begin(), parent_.end(), 0);
    }

    unsigned way(SwitchId from, SwitchId to) {
        const auto& around = neighbours_[from];
        unsigned step =
            from * kMostLatticeNeighbours + (std::find(around.begin(), around.end(), to) - around.begin());
        while (parent_[step] != step) step = parent_[step] = parent_[parent_[step]];
        return step;
    }

    // Only a switch that has all its cables is sure to have the step that goes straight on.
    void classify_at(SwitchId at, bool has_all_cables) {
        std::map<SwitchId, std::vector<SwitchId>> squareless;
        for (const SwitchId a : neighbours_[at]) {
            for (const SwitchId b : neighbours_[at]) {
                if (a == b) continue;
                const SwitchId far = square_corner(at, a, b);
                if (far == kNone) squareless[a].push_back(b);
                if (far != kNone) unite(way(at, a), way(b, far));
            }
        }
        if (!has_all_cables) return;
        for (const auto& [behind, ahead] : squareless) {
            if (ahead.size() == 1 && squareless.at(ahead[0]).size() == 1)
                unite(way(behind, at), way(at, ahead[0]));
        }
    }

private:
    void unite(unsigned a, unsigned b) { parent_[std::max(a, b)] = std::min(a, b); }
    bool cabled(SwitchId a, SwitchId b) const {
        return std::find(neighbours_[a].begin(), neighbours_[a].end(), b) != neighbours_[a].end();
    }
    SwitchId square_corner(SwitchId at, SwitchId a, SwitchId b) const {
        if (cabled(a, b)) return kNone;
        for (const SwitchId far : neighbours_[a]) {
            if (far != at && cabled(far, b)) return far;
        }
        return kNone;
    }

    const Neighbours& neighbours_;
    std::vector<unsigned> parent_;
};

struct LatticeMove {
    std::size_t dimension = 0;
    int sign = 1;
};

// By way. Rare ways are the steps that faults have cut off from their class.
std::map<unsigned, LatticeMove> find_moves(const Neighbours& neighbours, StepClasses& classes) {
    std::map<std::pair<unsigned, unsigned>, std::size_t> counts;
    for (SwitchId from{0}; from < neighbours.size(); ++from) {
        for (const SwitchId to : neighbours[from]) ++counts[{classes.way(from, to), classes.way(to, from)}];
    }
    std::map<unsigned, LatticeMove> moves;
    for (const auto& [ways, count] : counts) {
        if (ways.first >= ways.second || count * 4 < neighbours.size()) continue;
        const std::size_t dimension = moves.size() / 2;
        moves[ways.first] = {dimension, 1};
        moves[ways.second] = {dimension, -1};
    }
    return moves;
}

// Reaching a switch twice, at different values, gives the length of a ring.
Coordinates walk_lattice(const Neighbours& neighbours, StepClasses& classes, SwitchId origin,
                         std::vector<int>& ring_lengths) {
    const std::map<unsigned, LatticeMove> moves = find_moves(neighbours, classes);
    ring_lengths.assign(moves.size() / 2, 0);
    Coordinates coordinates(neighbours.size());
    coordinates[origin] = ring_lengths;
    std::vector<SwitchId> reached{origin};
    for (std::size_t next = 0; next < reached.size(); ++next) {
        for (const SwitchId to : neighbours[reached[next]]) {
            const auto move = moves.find(classes.way(reached[next], to));
            if (move == moves.end()) continue;
            std::vector<int> at = coordinates[reached[next]];
            at[move->second.dimension] += move->second.sign;
            if (coordinates[to].empty()) {
                coordinates[to] = at;
                reached.push_back(to);
            }
            for (std::size_t d = 0; d < at.size(); ++d) {
                ring_lengths[d] = std::gcd(ring_lengths[d], at[d] - coordinates[to][d]);
            }
        }
    }
    return coordinates;
}

// Makes a dimension count from 0, and returns its length.
int settle_dimension(Coordinates& coordinates, std::size_t dimension, int ring_length) {
    int lowest = 0;
    for (const auto& at : coordinates) lowest = at.empty() ? lowest : std::min(lowest, at[dimension]);
    int length = 1;
    for (auto& at : coordinates) {
        if (at.empty()) continue;
        int& value = at[dimension];
        value = ring_length == 0 ? value - lowest : (value % ring_length + ring_length) % ring_length;
        length = std::max(length, value + 1);
    }
    return length;
}

std::vector<MissingCable> lattice_gaps(const Neighbours& neighbours,
                                       const std::map<std::vector<int>, SwitchId>& placed,
                                       const std::vector<int>& ring_lengths) {
    std::vector<MissingCable> gaps;
    for (const auto& [at, id] : placed) {
        for (std::size_t d = 0; d < at.size(); ++d) {
            std::vector<int> next = at;
            if (++next[d] == ring_lengths[d]) next[d] = 0;
            const auto found = placed.find(next);
            if (found == placed.end() || found->second == id) continue;
            if (std::count(neighbours[id].begin(), neighbours[id].end(), found->second) == 0)
                gaps.push_back({id, found->second});
        }
    }
    return gaps;
}

}  // namespace

Shape with_lattice(const Fabric& fabric, Shape general) {
    const Neighbours neighbours = find_neighbours(fabric);
    SwitchId fullest{0};
    for (SwitchId id{0}; id < neighbours.size(); ++id) {
        if (neighbours[id].size() > neighbours[fullest].size()) fullest = id;
    }
    if (neighbours.empty() || neighbours[fullest].size() > kMostLatticeNeighbours) return general;
    StepClasses classes(neighbours);
    for (SwitchId id{0}; id < neighbours.size(); ++id) {
        classes.classify_at(id, neighbours[id].size() == neighbours[fullest].size());
    }
    std::vector<int> ring_lengths;
    Coordinates coordinates = walk_lattice(neighbours, classes, fullest, ring_lengths);
    double volume = 1;
    for (std::size_t d = 0; d < ring_lengths.size(); ++d)
        volume *= settle_dimension(coordinates, d, ring_lengths[d]);

    std::map<std::vector<int>, SwitchId> placed;
    for (SwitchId id{0}; id < coordinates.size(); ++id) {
        if (!coordinates[id].empty() && !placed.emplace(coordinates[id], id).second) return general;
    }
    if (ring_lengths.size() < 2 || placed.size() < 0.9 * neighbours.size() ||
        volume > 1.5 * neighbours.size()) {
        return general;
    }
    general.summary = *std::max_element(ring_lengths.begin(), ring_lengths.end()) > 0 ? "torus" : "mesh";
    general.miscabling.missing = lattice_gaps(neighbours, placed, ring_lengths);
    general.coordinates = std::move(coordinates);
    return general;
}

}  // namespace ibweave::report

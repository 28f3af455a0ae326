// Finds the coordinates of a torus or mesh, damaged or not. Two steps go the same way when they are opposite
// sides of a square of cables, or when one follows the other and the two make no square.
#include "topology/grid/lattice.h"

#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <map>
#include <numeric>

#include "graph/disjoint_sets.h"

namespace ibweave {
namespace {

constexpr std::size_t kMostLatticeNeighbours = 12;

using Coordinates = std::vector<std::vector<int>>;

// Sorts the steps from each switch to its neighbours by the way that they go.
class StepClasses {
public:
    explicit StepClasses(const SwitchGraph& graph)
        : graph_(graph), ways_(graph.size() * kMostLatticeNeighbours), cabled_to_(graph.size()) {}

    unsigned way(SwitchId from, SwitchId to) {
        const auto& around = graph_.neighbours(from);
        return ways_.find(from * kMostLatticeNeighbours +
                          (std::find(around.begin(), around.end(), to) - around.begin()));
    }

    // Only a switch that has all its cables is sure to have the step that goes straight on.
    void classify_at(SwitchId at, bool has_all_cables) {
        const std::vector<SwitchId>& around = graph_.neighbours(at);
        for (std::size_t a = 0; a < around.size(); ++a) {
            for (const SwitchId far : graph_.neighbours(around[a])) cabled_to_[far].set(a);
        }
        std::array<Neighbours, kMostLatticeNeighbours> squareless;
        for (std::size_t a = 0; a < around.size(); ++a) squareless[a] = join_across_squares(at, a);
        for (const SwitchId near : around) {
            for (const SwitchId far : graph_.neighbours(near)) cabled_to_[far].reset();
        }
        for (std::size_t behind = 0; has_all_cables && behind < around.size(); ++behind) {
            if (squareless[behind].count() != 1) continue;
            const std::size_t ahead = std::countr_zero(squareless[behind].to_ulong());
            if (squareless[ahead].count() == 1) ways_.join(way(around[behind], at), way(at, around[ahead]));
        }
    }

private:
    // Of the switch that is being classified, by their place in its list.
    using Neighbours = std::bitset<kMostLatticeNeighbours>;

    // Returns the other neighbours with which `a` makes no square.
    Neighbours join_across_squares(SwitchId at, std::size_t a) {
        const std::vector<SwitchId>&around = graph_.neighbours(at), &beyond = graph_.neighbours(around[a]);
        Neighbours in_squares, squareless;
        for (const SwitchId far : beyond) in_squares |= far != at ? cabled_to_[far] : Neighbours();
        in_squares &= ~cabled_to_[around[a]];
        for (std::size_t b = 0; b < around.size(); ++b) {
            squareless[b] = b != a && !in_squares[b];
            if (b == a || squareless[b]) continue;
            const auto is_corner = [&](SwitchId far) { return far != at && cabled_to_[far].test(b); };
            ways_.join(way(at, around[a]), way(around[b], *std::ranges::find_if(beyond, is_corner)));
        }
        return squareless;
    }

    const SwitchGraph& graph_;
    DisjointSets<unsigned> ways_;
    ListBy<SwitchId, Neighbours> cabled_to_;
};

struct LatticeMove {
    std::size_t dimension = 0;
    int sign = 1;
};

// By way. Rare ways are the steps that faults have cut off from their class.
std::map<unsigned, LatticeMove> find_moves(const SwitchGraph& graph, StepClasses& classes) {
    std::map<std::pair<unsigned, unsigned>, std::size_t> counts;
    for (SwitchId from{0}; from < graph.size(); ++from) {
        for (const SwitchId to : graph.neighbours(from))
            ++counts[{classes.way(from, to), classes.way(to, from)}];
    }
    std::map<unsigned, LatticeMove> moves;
    for (const auto& [ways, count] : counts) {
        if (ways.first >= ways.second || count * 4 < graph.size()) continue;
        // In a damaged lattice a way can seem to have two opposites.
        if (moves.contains(ways.first) || moves.contains(ways.second)) continue;
        const std::size_t dimension = moves.size() / 2;
        moves[ways.first] = {dimension, 1};
        moves[ways.second] = {dimension, -1};
    }
    return moves;
}

// Reaching a switch twice, at different values, gives the length of a ring.
Coordinates walk_lattice(const SwitchGraph& graph, StepClasses& classes, SwitchId origin,
                         std::vector<int>& ring_lengths) {
    const std::map<unsigned, LatticeMove> moves = find_moves(graph, classes);
    ring_lengths.assign(moves.size() / 2, 0);
    Coordinates coordinates(graph.size());
    coordinates[origin] = ring_lengths;
    std::vector<SwitchId> reached{origin};
    for (std::size_t next = 0; next < reached.size(); ++next) {
        for (const SwitchId to : graph.neighbours(reached[next])) {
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

std::vector<MissingCable> lattice_gaps(const SwitchGraph& graph,
                                       const std::map<std::vector<int>, SwitchId>& placed,
                                       const std::vector<int>& ring_lengths) {
    std::vector<MissingCable> gaps;
    for (const auto& [at, id] : placed) {
        for (std::size_t d = 0; d < at.size(); ++d) {
            std::vector<int> next = at;
            if (++next[d] == ring_lengths[d]) next[d] = 0;
            const auto found = placed.find(next);
            if (found == placed.end() || found->second == id) continue;
            if (graph.cables_between(id, found->second) == 0) gaps.push_back({id, found->second});
        }
    }
    return gaps;
}

}  // namespace

Shape lattice_shape(const SwitchGraph& graph) {
    Shape general = nameless_shape(graph.size());
    SwitchId fullest{0};
    for (SwitchId id{0}; id < graph.size(); ++id) {
        if (graph.neighbours(id).size() > graph.neighbours(fullest).size()) fullest = id;
    }
    if (graph.size() == 0 || graph.neighbours(fullest).size() > kMostLatticeNeighbours) return general;
    StepClasses classes(graph);
    for (SwitchId id{0}; id < graph.size(); ++id) {
        classes.classify_at(id, graph.neighbours(id).size() == graph.neighbours(fullest).size());
    }
    std::vector<int> ring_lengths;
    Coordinates coordinates = walk_lattice(graph, classes, fullest, ring_lengths);
    double volume = 1;
    for (std::size_t d = 0; d < ring_lengths.size(); ++d)
        volume *= settle_dimension(coordinates, d, ring_lengths[d]);

    std::map<std::vector<int>, SwitchId> placed;
    for (SwitchId id{0}; id < coordinates.size(); ++id) {
        if (!coordinates[id].empty() && !placed.emplace(coordinates[id], id).second) return general;
    }
    if (ring_lengths.size() < 2 || placed.size() < 0.9 * graph.size() || volume > 1.5 * graph.size()) {
        return general;
    }
    general.summary = *std::max_element(ring_lengths.begin(), ring_lengths.end()) > 0 ? "torus" : "mesh";
    general.miscabling.missing = lattice_gaps(graph, placed, ring_lengths);
    general.coordinates = std::move(coordinates);
    return general;
}

}  // namespace ibweave

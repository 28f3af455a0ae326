#include "topology/faults/odd_cables.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>

namespace ibweave {
namespace {

constexpr std::size_t kMostOddCables = 16;
// One swap in a KNS makes two squares, whose eight cables are alike.
constexpr std::size_t kFewestAlike = 9;
constexpr std::size_t kMostKindsOfCable = 512;
constexpr std::size_t kMostHexagonSteps = 20'000'000;

enum Trait { kTriangles, kSquares, kHexagons, kCliqueMates, kEndsWithHosts, kTraitCount };
using Traits = std::array<unsigned, kTraitCount>;

struct Joint {
    SwitchId a;
    SwitchId b;
    Traits traits{};
    std::size_t oddness = 0;
    std::size_t cycles = 0;  // squares and hexagons, where those are counted
};

// Twice the logarithm, in whole numbers, so that each machine finds the same cables.
unsigned magnitude(std::uint64_t count) {
    return std::bit_width((count + 1) * (count + 1) * 2 - 1) - 1;
}

// In a clique, the third corners of a cable's triangles are cabled to each other too.
unsigned clique_mates(const SwitchGraph& graph, SwitchId a, SwitchId b) {
    constexpr std::size_t kCornersAsked = 3;
    std::vector<SwitchId> corners;
    std::ranges::set_intersection(graph.neighbours(a), graph.neighbours(b), std::back_inserter(corners));
    std::size_t most = 0;
    for (std::size_t i = 0; i < std::min(kCornersAsked, corners.size()); ++i) {
        std::vector<SwitchId> mates;
        std::ranges::set_intersection(corners, graph.neighbours(corners[i]), std::back_inserter(mates));
        most = std::max(most, mates.size());
    }
    return most;
}

// Visits the end of each walk of `steps` cables from `at` that never turns back.
template <class Visit>
void walk_on(const SwitchGraph& graph, SwitchId behind, SwitchId at, unsigned steps, const Visit& visit) {
    for (const SwitchId next : graph.neighbours(at)) {
        if (next != behind) steps == 1 ? visit(next) : walk_on(graph, at, next, steps - 1, visit);
    }
}

// Counts the cycles of twice `half` cables through each joint: two walks from its end `a` that meet.
void count_cycles(const SwitchGraph& graph, unsigned half, Trait trait, std::vector<Joint>& joints) {
    std::vector<unsigned> walks(graph.size());
    for (auto joint = joints.begin(); joint != joints.end();) {
        const SwitchId a = joint->a;
        walk_on(graph, kNone, a, half, [&](SwitchId end) { ++walks[end]; });
        for (; joint != joints.end() && joint->a == a; ++joint) {
            std::size_t cycles = 0;
            walk_on(graph, a, joint->b, half - 1, [&](SwitchId end) { cycles += walks[end] - 1; });
            joint->traits[trait] = magnitude(cycles);
            joint->cycles += cycles;
            if (half == 2) joint->traits[kTriangles] = magnitude(walks[joint->b]);
        }
        std::ranges::fill(walks, 0);
    }
}

std::vector<Joint> joints_of(const SwitchGraph& graph) {
    constexpr unsigned kPerEndWithHosts = 4;
    std::vector<Joint> joints;
    for (SwitchId a{0}; a < graph.size(); ++a) {
        for (const SwitchId b : graph.neighbours(a)) {
            if (a < b) joints.push_back({a, b});
        }
    }
    count_cycles(graph, 2, kSquares, joints);
    for (Joint& joint : joints) {
        joint.traits[kEndsWithHosts] =
            kPerEndWithHosts * (graph.hosts(joint.a) > 0 && graph.hosts(joint.b) > 0);
        if (joint.traits[kTriangles] > 0)
            joint.traits[kCliqueMates] = magnitude(clique_mates(graph, joint.a, joint.b));
    }
    return joints;
}

unsigned difference(const Traits& a, const Traits& b) {
    unsigned sum = 0;
    for (std::size_t i = 0; i < a.size(); ++i) sum += std::max(a[i], b[i]) - std::min(a[i], b[i]);
    return sum;
}

// For each kind of joint, how far one must look to find enough others like it.
std::map<Traits, unsigned> oddness_of(const std::vector<Joint>& joints) {
    std::map<Traits, std::size_t> counts;
    for (const Joint& joint : joints) ++counts[joint.traits];
    std::map<Traits, unsigned> oddness;
    if (counts.size() > kMostKindsOfCable) return oddness;
    for (const auto& [traits, own] : counts) {
        std::map<unsigned, std::size_t> by_difference;
        for (const auto& [other, count] : counts) by_difference[difference(traits, other)] += count;
        std::size_t alike = 0;
        for (auto at = by_difference.begin(); at != by_difference.end() && alike < kFewestAlike; ++at) {
            oddness[traits] = at->first;
            alike += at->second;
        }
    }
    return oddness;
}

}  // namespace

OddCables find_odd_cables(const SwitchGraph& graph) {
    std::vector<Joint> joints = joints_of(graph);
    std::size_t on_short_cycles = 0;
    std::size_t hexagon_steps = 0;
    for (const Joint& joint : joints) {
        on_short_cycles += joint.traits[kTriangles] + joint.traits[kSquares] > 0;
        hexagon_steps += graph.neighbours(joint.a).size() * graph.neighbours(joint.b).size();
    }
    OddCables odd{.pairs = {}, .is_sparse = 2 * on_short_cycles < joints.size()};
    if (odd.is_sparse && hexagon_steps <= kMostHexagonSteps) count_cycles(graph, 3, kHexagons, joints);

    // Where there should be no short cycle, each one passes through a misplaced cable.
    const bool shuns_cycles =
        2 * static_cast<std::size_t>(std::ranges::count(joints, Traits{}, &Joint::traits)) > joints.size();
    std::map<Traits, unsigned> oddness = oddness_of(joints);
    for (Joint& joint : joints) joint.oddness = oddness[joint.traits] + (shuns_cycles ? joint.cycles : 0);
    std::erase_if(joints, [](const Joint& joint) { return joint.oddness == 0; });
    std::stable_sort(joints.begin(), joints.end(),
                     [](const Joint& a, const Joint& b) { return a.oddness > b.oddness; });
    for (const Joint& joint : joints) {
        if (odd.pairs.size() == kMostOddCables || 3 * joint.oddness < joints.front().oddness) break;
        odd.pairs.emplace_back(joint.a, joint.b);
    }
    return odd;
}

}  // namespace ibweave

// Topologies whose switches are numbered by mixed-radix digits: trees, KNS and grids.
#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "generators/topologies.h"

namespace ibweave::generators {
namespace {

// Stops growing past any size that a Blueprint takes.
unsigned capped_product(const Sizes& factors) {
    unsigned product = 1;
    for (const unsigned factor : factors) product = std::min(product * factor, kMaxSwitches + 1);
    return product;
}

// The last dimension varies fastest.
Sizes digits_of(unsigned index, const Sizes& sides) {
    Sizes digits(sides.size());
    for (std::size_t d = sides.size(); d-- > 0; index /= sides[d]) digits[d] = index % sides[d];
    return digits;
}

unsigned stride_of(std::size_t dimension, const Sizes& sides) {
    return capped_product(Sizes(sides.begin() + dimension + 1, sides.end()));
}

unsigned add_grid_switches(Blueprint& out, std::string_view role, const Sizes& sides, unsigned hosts) {
    const unsigned count = capped_product(sides);
    for (unsigned at = 0; at < count; ++at) {
        out.add_switch(fmt::format("{}-{}", role, fmt::join(digits_of(at, sides), "-")), hosts);
    }
    return count;
}

// The switches of one level of a tree. Those of one pod are above the same leaves.
using Pods = std::vector<Sizes>;

Pods add_tree_level(Blueprint& out, const Pods& below, const std::string& name, unsigned children,
                    unsigned parents, unsigned cables) {
    Pods above((below.size() + children - 1) / children);
    unsigned number = 0;
    for (Sizes& pod : above) {
        while (pod.size() < below.front().size() * parents) {
            pod.push_back(out.add_switch(fmt::format("{}-{}", name, number++)));
        }
    }
    for (std::size_t pod = 0; pod < below.size(); ++pod) {
        for (std::size_t up = 0; up < above.front().size(); ++up) {
            out.join(below[pod][up / parents], above[pod / children][up], cables);
        }
    }
    return above;
}

// Children per switch at each stage of a tree over `ports` routers: as even as can be, and whole if possible.
Sizes stage_arities(unsigned ports, unsigned stages) {
    if (stages > 1 && (stages > 15 || ports < 1U << stages)) {
        throw Error("a subnet of {} stages needs K of at least 2^{}; lower S or raise K", stages, stages);
    }
    Sizes arities;
    for (unsigned left = stages; left > 0; --left) {
        const unsigned most = ports >> (left - 1);
        unsigned arity = 1;
        while (arity < most && capped_product(Sizes(left, arity)) < ports) ++arity;
        unsigned divisor = arity;
        while (divisor <= most && ports % divisor != 0) ++divisor;
        arities.push_back(divisor <= most ? divisor : arity);
        ports = (ports + arities.back() - 1) / arities.back();
    }
    return arities;
}

}  // namespace

void draw_xgft(Blueprint& out, const Sizes& children, const Sizes& parents, const Sizes& cables) {
    if (parents.size() != children.size() || cables.size() != children.size()) {
        throw Error("each list needs one number per level; make them equally long");
    }
    if (parents[0] != 1 || cables[0] != 1)
        throw Error("a host has one cable; start the W and C lists with 1");
    Pods pods(capped_product(Sizes(children.begin() + 1, children.end())));
    for (std::size_t leaf = 0; leaf < pods.size(); ++leaf) {
        pods[leaf] = {out.add_switch(fmt::format("leaf-{}", leaf), children[0])};
    }
    for (std::size_t level = 1; level < children.size(); ++level) {
        const std::string name = level + 1 == children.size() ? "spine" : fmt::format("level{}", level + 1);
        pods = add_tree_level(out, pods, name, children[level], parents[level], cables[level]);
    }
}

void draw_rails(Blueprint& out, const RailCluster& cluster) {
    if (cluster.spines > cluster.uplinks)
        throw Error("{} uplinks cannot reach {} spines; give fewer spines", cluster.uplinks, cluster.spines);
    std::vector<unsigned> leaves, spines;
    for (unsigned unit = 0; unit < cluster.units; ++unit) {
        for (unsigned rail = 0; rail < cluster.rails; ++rail)
            leaves.push_back(
                out.add_switch(fmt::format("unit-{}-rail-{}", unit, rail), cluster.servers, rail));
    }
    while (spines.size() < cluster.spines)
        spines.push_back(out.add_switch(fmt::format("spine-{}", spines.size())));
    for (const unsigned leaf : leaves) {
        for (unsigned uplink = 0; uplink < cluster.uplinks; ++uplink)
            out.join(leaf, spines[uplink % spines.size()]);
    }
}

void draw_kns(Blueprint& out, const Sizes& sides, unsigned hosts, unsigned stages) {
    const unsigned routers = add_grid_switches(out, "router", sides, hosts);
    for (std::size_t d = 0; d < sides.size(); ++d) {
        const Sizes arities = stage_arities(sides[d], stages);
        const unsigned stride = stride_of(d, sides);
        for (unsigned first = 0, line = 0; first < routers; ++first) {
            if (first / stride % sides[d] != 0) continue;
            Pods pods;
            for (unsigned i = 0; i < sides[d]; ++i) pods.push_back({first + i * stride});
            for (unsigned stage = 0; stage < stages; ++stage) {
                const std::string name = fmt::format("dim{}-line{}-stage{}", d, line, stage + 1);
                pods =
                    add_tree_level(out, pods, name, arities[stage], stage == 0 ? 1 : arities[stage - 1], 1);
            }
            ++line;
        }
    }
}

void draw_grid(Blueprint& out, const Sizes& sides, unsigned hosts, Line line) {
    const unsigned count = add_grid_switches(out, "switch", sides, hosts);
    for (unsigned at = 0; at < count; ++at) {
        const Sizes digits = digits_of(at, sides);
        for (std::size_t d = 0; d < sides.size(); ++d) {
            const unsigned stride = stride_of(d, sides);
            const unsigned ahead = sides[d] - 1 - digits[d];
            const unsigned reach = line == Line::Clique ? ahead : std::min(ahead, 1U);
            for (unsigned step = 1; step <= reach; ++step) out.join(at, at + step * stride);
            if (line == Line::Ring && ahead == 0 && sides[d] > 2) out.join(at, at - digits[d] * stride);
        }
    }
}

}  // namespace ibweave::generators

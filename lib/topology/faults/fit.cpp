#include "topology/faults/fit.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "graph/search.h"
#include "topology/faults/evidence.h"
#include "topology/faults/group_cabling.h"
#include "topology/faults/swaps.h"
#include "topology/grid/grid.h"
#include "topology/grid/lattice.h"
#include "topology/mismatch.h"
#include "topology/tree/fat_tree.h"

namespace ibweave {
namespace {

constexpr std::size_t kAbsentSwitchDepartures = 2;
constexpr std::size_t kOrphanDepartures = 2;
constexpr std::size_t kCablesForEachSurplus = 16;
// Any sparse graph can be hung up by its leaves, but then many pairs of them have no switch above both.
constexpr double kLeastShareWithAncestor = 0.9;
// More than two swaps, so that a regular tree with those beats an irregular one.
constexpr std::size_t kIrregularTreeDepartures = 9;
// A HyperX of two dimensions is also a Dragonfly, and stays one through some swaps.
constexpr std::size_t kGridLikeDragonflyDepartures = 5;

Fit fit_ring(const SwitchGraph& graph) {
    std::size_t ends = 0;
    for (SwitchId at{0}; at < graph.size(); ++at) {
        if (graph.neighbours(at).size() > 2 || graph.hosts(at) == 0) throw Mismatch("it is no ring");
        ends += graph.neighbours(at).size() < 2;
    }
    if (graph.size() < 2) throw Mismatch("it is no ring");
    Fit fit{.shape = nameless_shape(graph.size())};
    fit.shape.summary = fmt::format("{} of {} switches", ends == 0 ? "ring" : "chain", graph.size());
    return fit;
}

Fit fit_tree(const SwitchGraph& graph) {
    const FatTree tree = recognise_fat_tree(graph);
    Fit fit{.shape = tree.shape};
    std::size_t hosts_above = 0;
    for (SwitchId at{0}; at < graph.size(); ++at) {
        if (tree.shape.level[at] == 0 || graph.hosts(at) == 0) continue;
        hosts_above += graph.hosts(at);
        ++fit.departures;
    }
    // A spare with a few cables could pass for a new top level, or for an empty leaf that lacks some,
    // and a storage switch for a spine with hosts.
    const std::vector<unsigned>& level = tree.shape.level;
    for (SwitchId at{0}; at < graph.size(); ++at) {
        const auto is_parent = [&](SwitchId near) { return level[near] > level[at]; };
        if (level[at] + 1 < tree.height && std::ranges::none_of(graph.neighbours(at), is_parent))
            fit.departures += kOrphanDepartures;
    }
    const auto serves_nothing = [&](SwitchId at) {
        const auto is_child = [&](SwitchId near) { return level[near] < level[at]; };
        return graph.hosts(at) == 0 && std::ranges::none_of(graph.neighbours(at), is_child);
    };
    for (const MissingCable& gap : tree.shape.miscabling.missing)
        fit.departures += serves_nothing(gap.a) + (graph.hosts(gap.b) > 0);
    if (tree.height > 2 && tree.share_with_ancestor < kLeastShareWithAncestor)
        throw Mismatch("too many pairs of leaves have no switch above both");
    if (3 * hosts_above > graph.fabric().hosts().size()) throw Mismatch("too many hosts are not on leaves");
    fit.shape.miscabling.unexplained += tree.regular ? 0 : kIrregularTreeDepartures;
    return fit;
}

// A recogniser makes room for a switch that fits nowhere by growing the grid, which leaves it mostly empty.
std::size_t empty_places(const std::vector<std::vector<int>>& places) {
    std::size_t volume = 1;
    for (std::size_t d = 0; d < places.front().size(); ++d) {
        std::map<int, std::size_t> slabs;
        for (const std::vector<int>& place : places) ++slabs[place[d]];
        for (const auto& [value, filled] : slabs) {
            if (2 * filled * slabs.size() <= places.size())
                throw Mismatch("a slab of its grid is mostly empty");
        }
        volume *= slabs.size();
    }
    if (8 * places.size() < 7 * volume) throw Mismatch("too many places in its grid are empty");
    return volume - places.size();
}

Fit fit_grid(const Grid& grid) {
    std::vector<std::vector<int>> places;
    places.reserve(grid.routers.size());
    for (const SwitchId router : grid.routers) places.push_back(grid.shape.coordinates[router]);
    return {.shape = grid.shape, .departures = kAbsentSwitchDepartures * empty_places(places)};
}

Fit fit_hyperx(const SwitchGraph& graph) {
    const Grid grid = recognise_hyperx(graph);
    Fit fit = fit_grid(grid);
    if (grid.extent.size() == 1) fit.shape.summary = fmt::format("full mesh of {} switches", graph.size());
    return fit;
}

// A router that has lost its cable to a subnet of several switches may have been on any of those that are
// short of routers.
bool is_sure_entry(const SwitchGraph& graph, const Grid& grid, const GridLine& line, SwitchId entry) {
    if (line.subnet.size() == 1) return true;
    std::vector<unsigned> cables;
    for (const SwitchId at : line.subnet) {
        if (grid.shape.level[at] == 1) cables.push_back(graph.links(at).size());
    }
    const unsigned fullest = std::ranges::max(cables);
    return line.routers.size() + 1 == grid.extent[line.dimension] &&
           graph.links(entry).size() + 1 == fullest &&
           std::count(cables.begin(), cables.end(), fullest) + 1 == std::ssize(cables);
}

Fit fit_kns(const SwitchGraph& graph) {
    const Grid grid = recognise_kns(graph);
    if (grid.extent.size() < 2) throw Mismatch("it has one dimension");
    Fit fit = fit_grid(grid);
    std::size_t lines = 0;
    for (const unsigned extent : grid.extent) lines += (grid.routers.size() + extent - 1) / extent;
    fit.departures += std::max(lines, grid.lines.size()) - std::min(lines, grid.lines.size());
    // Faults can split a subnet, and the recogniser then compares routers with only one of its parts.
    fit.shape.miscabling.unexplained += grid.lines.size() > lines;
    std::vector<const GridLine*> line_at(graph.size());
    std::vector<unsigned> stages;
    for (const GridLine& line : grid.lines) {
        unsigned& own = stages.emplace_back();
        for (const SwitchId at : line.subnet) {
            line_at[at] = &line;
            own = std::max(own, grid.shape.level[at]);
        }
    }
    if (4 * std::ranges::count(stages, std::ranges::max(stages)) < std::ssize(stages) && stages.size() > 4)
        throw Mismatch("a few of its subnets are deeper than the rest");
    fit.departures += std::erase_if(fit.shape.miscabling.missing, [&](const MissingCable& gap) {
        return grid.is_router(gap.a) && graph.cables_between(gap.a, gap.b) == 0 &&
               !is_sure_entry(graph, grid, *line_at[gap.b], gap.b);
    });
    return fit;
}

Fit fit_lattice(const SwitchGraph& graph) {
    Fit fit{.shape = lattice_shape(graph)};
    std::vector<std::vector<int>> places = fit.shape.coordinates;
    const std::size_t unplaced = std::erase(places, std::vector<int>{});
    if (places.empty()) throw Mismatch("it is no lattice");
    fit.departures = kAbsentSwitchDepartures * std::max(empty_places(places), unplaced);
    fit.has_doubts = unplaced > 0;
    std::vector<int> highest(places.front().size());
    for (const std::vector<int>& place : places) {
        for (std::size_t d = 0; d < place.size(); ++d) highest[d] = std::max(highest[d], place[d]);
    }
    if (std::ranges::max(highest) == 1) fit.shape.summary = hypercube_name(highest.size());
    std::vector<SwitchPairs> steps(highest.size());
    for (const Link& link : graph.all_links()) {
        const SwitchId at = graph.origin(link);
        const std::vector<int>& from = fit.shape.coordinates[at];
        const std::vector<int>& to = fit.shape.coordinates[link.to];
        if (at > link.to || from.empty() || to.empty()) continue;
        const std::size_t d = std::mismatch(from.begin(), from.end(), to.begin()).first - from.begin();
        const int apart = std::abs(from[d] - to[d]);
        const bool is_step = std::equal(from.begin() + d + 1, from.end(), to.begin() + d + 1) &&
                             (apart == 1 || (apart == highest[d] && fit.shape.summary == "torus"));
        if (!is_step) fit.shape.miscabling.surplus.push_back(link.channel);
        if (is_step && (steps[d].empty() || steps[d].back() != std::pair(at, link.to)))
            steps[d].emplace_back(at, link.to);
    }
    for (const SwitchPairs& pairs : steps) note_miscabling(graph, pairs, fit.shape.miscabling);
    return fit;
}

Fit fit_groups(const SwitchGraph& whole, const Groups& groups) {
    // Missing cables can split a clique, and the count of groups is then wrong.
    const auto size_of = [](const std::vector<SwitchId>& group) { return group.size(); };
    if (groups.shape.kind == ShapeKind::Dragonfly &&
        2 * size_of(std::ranges::min(groups.members, {}, size_of)) <=
            size_of(std::ranges::max(groups.members, {}, size_of)))
        throw Mismatch("one of its groups is a fragment");
    const GroupCabling cabling = audit_groups(whole, groups);
    Fit fit{.shape = groups.shape, .departures = cabling.unplaced, .has_doubts = cabling.has_excess};
    fit.shape.miscabling = cabling.faults;
    // These count twice, as fit_family() adds them again.
    fit.departures += cabling.faults.unexplained;
    // A stray cable can make a leaf pass for a spine.
    fit.shape.miscabling.unexplained += std::erase_if(
        fit.shape.miscabling.missing,
        [&](const MissingCable& gap) { return groups.shape.level[gap.b] > 0 && whole.hosts(gap.b) > 0; });
    if (groups.shape.kind == ShapeKind::Dragonfly && cabling.trunk >= groups.members.front().size()) {
        fit.departures += kGridLikeDragonflyDepartures;
        fit.has_doubts = true;
    }
    return fit;
}

// The cables of `whole` that `seen` lacks fill the gaps that were found in it, or are surplus.
Fit with_lifted_cables(Fit fit, const SwitchGraph& whole, const SwitchGraph& seen) {
    Miscabling& faults = fit.shape.miscabling;
    for (const Link& link : whole.all_links()) {
        if (link.channel > link.reverse || seen.target(link.channel) != kNone) continue;
        const auto gap = std::ranges::find_if(faults.missing, [&](const MissingCable& open) {
            return open.count > 0 && pair_of(open.a, open.b) == pair_of(whole.origin(link), link.to);
        });
        if (gap == faults.missing.end()) faults.surplus.push_back(link.channel);
        if (gap != faults.missing.end()) --gap->count;
    }
    std::erase_if(faults.missing, [](const MissingCable& gap) { return gap.count == 0; });
    return fit;
}

Fit read_as(Family family, const SwitchGraph& whole, const SwitchGraph& seen) {
    const SwitchId first{0};
    if (std::ranges::max(hops_from(seen, {&first, 1})) == kNone) throw Mismatch("it falls apart");
    switch (family) {
        case Family::Ring:
            return with_lifted_cables(fit_ring(seen), whole, seen);
        case Family::Kns:
            return with_lifted_cables(fit_kns(seen), whole, seen);
        case Family::Tree:
            return with_lifted_cables(fit_tree(seen), whole, seen);
        case Family::HyperX:
            return with_lifted_cables(fit_hyperx(seen), whole, seen);
        case Family::Lattice:
            return with_lifted_cables(fit_lattice(seen), whole, seen);
        case Family::Megafly:
            return fit_groups(whole, recognise_megafly(seen));
        case Family::Dragonfly:
            break;
    }
    return fit_groups(whole, recognise_dragonfly(seen));
}

SwitchGraph without_pairs(const SwitchGraph& graph, const SwitchPairs& pairs) {
    std::vector<bool> has_cable(graph.fabric().plan().cables.size(), true);
    for (const auto& [a, b] : pairs) {
        for (const Link& link : graph.links(a)) {
            if (link.to == b) has_cable[graph.fabric().channels()[link.channel].cable] = false;
        }
    }
    return {graph.fabric(), has_cable};
}

// Lifting most cables of one switch makes it fit anywhere.
bool has_crowded_surplus(const SwitchGraph& graph, const Miscabling& faults) {
    std::map<SwitchId, unsigned> counts;
    return std::ranges::any_of(faults.surplus, [&](ChannelId id) {
        return std::max(++counts[graph.fabric().channels()[id].from], ++counts[graph.target(id)]) > 2;
    });
}

// Hosts mark the roles of switches in these, so fewer cables are needed to believe in them.
bool has_roles(Family family) {
    return family == Family::Tree || family == Family::Kns || family == Family::Megafly;
}

}  // namespace

std::optional<Fit> fit_family(const SwitchGraph& graph, Family family, const SwitchPairs& lifted) {
    Fit fit;
    try {
        fit = lifted.empty() ? read_as(family, graph, graph)
                             : read_as(family, graph, without_pairs(graph, lifted));
        // The levels within a subnet go by distance from the routers, which a surplus cable cuts short.
        if (family == Family::Kns && !fit.shape.miscabling.surplus.empty()) {
            SwitchPairs more = lifted;
            for (const ChannelId id : fit.shape.miscabling.surplus) {
                const Channel& extra = graph.fabric().channels()[id];
                if (graph.cables_between(extra.from, extra.to) == 1) more.emplace_back(extra.from, extra.to);
            }
            fit = read_as(family, graph, without_pairs(graph, more));
        }
    } catch (const Mismatch&) {
        return std::nullopt;
    }
    fit.family = family;
    Miscabling& faults = fit.shape.miscabling;
    if (!lifted.empty() && (faults.unexplained > 0 || (family == Family::Lattice && fit.has_doubts) ||
                            has_crowded_surplus(graph, faults)))
        return std::nullopt;
    // Where a line is absent, its routers can trade places, and with them the blame for a square.
    if (family == Family::Kns && !lifted.empty() && fit.departures > 0)
        faults.unexplained += std::exchange(faults.surplus, {}).size();
    prefer_odd_ports(graph, faults.surplus);
    fit.departures += keep_plausible(graph, faults);
    const std::vector<SwappedCables> swaps = find_swaps(graph.fabric(), faults);
    faults.swapped.insert(faults.swapped.end(), swaps.begin(), swaps.end());
    fit.departures += cable_count(faults) + faults.unexplained;
    fit.has_doubts |= faults.unexplained > 0 || !faults.surplus.empty();

    // Real trees are often irregular, and a pod tells its own design. Other names need most cables to fit.
    const std::size_t cables = graph.link_count() / 2;
    const std::size_t mistakes = fit.departures - 3 * swaps.size();
    const std::size_t few = cables / 8 + has_roles(family);
    if (family != Family::Tree && mistakes > (has_roles(family) ? 2 * few : few)) return std::nullopt;
    if (!has_roles(family) && kCablesForEachSurplus * faults.surplus.size() > cables) return std::nullopt;
    const bool are_few = cable_count(faults) - 3 * swaps.size() <= few;
    if (!are_few || (family != Family::Tree && faults.unexplained > 0))
        faults = {.missing = {}, .surplus = {}, .unexplained = fit.departures};
    return fit;
}

}  // namespace ibweave

#include "topology/grid/grid.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "fabric/names.h"
#include "graph/disjoint_sets.h"
#include "topology/mismatch.h"

namespace ibweave {
namespace {

constexpr std::size_t kMaxDimensions = 13;  // of a hypercube of kMaxSwitches

using Members = std::vector<unsigned>;

// The sets among `members`, largest first.
template <class Member>
std::vector<std::vector<Member>> largest_first(DisjointSets<Member>& sets,
                                               const std::vector<Member>& members) {
    std::map<Member, std::vector<Member>> by_name;
    for (const Member member : members) by_name[sets.find(member)].push_back(member);
    std::vector<std::vector<Member>> groups;
    groups.reserve(by_name.size());
    for (auto& [name, group] : by_name) groups.push_back(std::move(group));
    std::stable_sort(groups.begin(), groups.end(),
                     [](const auto& a, const auto& b) { return a.size() > b.size(); });
    return groups;
}

unsigned lowest_free(const std::set<unsigned>& taken) {
    unsigned value = 0;
    while (taken.contains(value)) ++value;
    return value;
}

class GridSolver {
public:
    GridSolver(const SwitchGraph& graph, Grid& grid) : graph_(graph), grid_(grid), lines_at_(graph.size()) {
        for (unsigned line = 0; line < grid.lines.size(); ++line) {
            grid.lines[line].dimension = kNone;
            for (const SwitchId router : grid.lines[line].routers) lines_at_[router].push_back(line);
        }
    }

    void solve() {
        for (const SwitchId router : grid_.routers) {
            if (lines_at_[router].size() <= kMaxDimensions) continue;
            throw Mismatch("{} would lie on {} lines", name(router), lines_at_[router].size());
        }
        require_single_crossings();
        const unsigned dimensions = assign_dimensions();
        grid_.shape.coordinates.assign(graph_.size(), std::vector<int>(dimensions));
        for (unsigned dimension = 0; dimension < dimensions; ++dimension) number_along(dimension);
        seat_loose_routers();
        sort_dimensions();
        check_and_place_subnets();
    }

private:
    std::string name(SwitchId at) const { return switch_name(graph_.fabric(), at); }

    template <class Visit>
    void for_each_crossing(unsigned line, const Visit& visit) const {
        for (const SwitchId router : grid_.lines[line].routers) {
            for (const unsigned other : lines_at_[router]) {
                if (other != line) visit(other);
            }
        }
    }

    void require_single_crossings() const {
        Members crossed_by(grid_.lines.size(), kNone);
        for (unsigned line = 0; line < grid_.lines.size(); ++line) {
            for_each_crossing(line, [&](unsigned other) {
                if (std::exchange(crossed_by[other], line) != line) return;
                throw Mismatch("the line through {} meets another line twice",
                               name(grid_.lines[line].routers.front()));
            });
        }
    }

    // Two lines are parallel when they do not meet and two others cross both. Faults hide such squares but
    // never fake one.
    std::vector<Members> parallel_lines() const {
        const unsigned count = grid_.lines.size();
        DisjointSets<unsigned> parallel(count);
        Members all(count);
        Members met_from(count, kNone);
        Members crosses(count, kNone);
        for (unsigned line = 0; line < count; ++line) {
            all[line] = line;
            for_each_crossing(line, [&](unsigned crossing) { crosses[crossing] = line; });
            for_each_crossing(line, [&](unsigned crossing) {
                for_each_crossing(crossing, [&](unsigned other) {
                    if (met_from[other] == line && crosses[other] != line) parallel.join(line, other);
                    met_from[other] = line;
                });
            });
        }
        return largest_first(parallel, all);
    }

    unsigned assign_dimensions() {
        unsigned dimensions = 0;
        for (const Members& family : parallel_lines()) {
            std::set<unsigned> crossed;
            for (const unsigned line : family) {
                for_each_crossing(line,
                                  [&](unsigned other) { crossed.insert(grid_.lines[other].dimension); });
            }
            const unsigned dimension = lowest_free(crossed);
            if (dimension == kMaxDimensions) throw Mismatch("its lines run in too many directions");
            for (const unsigned line : family) grid_.lines[line].dimension = dimension;
            dimensions = std::max(dimensions, dimension + 1);
        }
        for (const SwitchId router : grid_.routers) {
            std::set<unsigned> seen;
            for (const unsigned line : lines_at_[router]) {
                if (seen.insert(grid_.lines[line].dimension).second) continue;
                throw Mismatch("{} lies on two parallel lines", name(router));
            }
        }
        return dimensions;
    }

    // Routers that the other dimensions join share this coordinate. Where faults split such a slab, each
    // piece takes a value that its own lines leave free.
    void number_along(unsigned dimension) {
        SwitchSets slabs(graph_.size());
        for (const GridLine& line : grid_.lines) {
            if (line.dimension == dimension) continue;
            for (const SwitchId router : line.routers) slabs.join(router, line.routers.front());
        }
        Members value(graph_.size(), kNone);
        unsigned extent = 0;
        for (const std::vector<SwitchId>& slab : largest_first(slabs, grid_.routers)) {
            std::set<unsigned> taken;
            for (const SwitchId router : slab) {
                for (const unsigned line : lines_at_[router]) {
                    if (grid_.lines[line].dimension != dimension) continue;
                    for (const SwitchId other : grid_.lines[line].routers) taken.insert(value[other]);
                }
            }
            const unsigned chosen = lowest_free(taken);
            for (const SwitchId router : slab) {
                value[router] = chosen;
                grid_.shape.coordinates[router][dimension] = chosen;
            }
            if (slab.size() == 1) loose_.emplace(slab.front(), dimension);
            extent = std::max(extent, chosen + 1);
        }
        grid_.extent.push_back(extent);
    }

    // A router left on a single line has no slab to tell its place on that line, and may have taken the
    // place of another such router. This matches them to the empty places, by augmenting paths.
    void seat_loose_routers() {
        std::map<std::vector<int>, SwitchId> seated;
        for (const SwitchId router : grid_.routers) {
            if (!loose_.contains(router)) seated.emplace(grid_.shape.coordinates[router], router);
        }
        for (const auto& [router, dimension] : loose_) {
            std::set<SwitchId> asked;
            if (!seat(router, seated, asked)) return;
        }
    }

    bool seat(SwitchId router, std::map<std::vector<int>, SwitchId>& seated, std::set<SwitchId>& asked) {
        if (!loose_.contains(router) || !asked.insert(router).second) return false;
        const unsigned dimension = loose_[router];
        std::vector<int> place = grid_.shape.coordinates[router];
        for (const bool may_displace : {false, true}) {
            for (unsigned value = 0; value < grid_.extent[dimension]; ++value) {
                place[dimension] = value;
                const auto holder = seated.find(place);
                if (holder != seated.end() && !(may_displace && seat(holder->second, seated, asked)))
                    continue;
                seated[place] = router;
                grid_.shape.coordinates[router] = place;
                return true;
            }
        }
        return false;
    }

    // Dimensions of one extent follow their first lines, so that the loss of another line changes no route.
    void sort_dimensions() {
        Members first_line(grid_.extent.size());
        for (unsigned line = grid_.lines.size(); line-- > 0;) first_line[grid_.lines[line].dimension] = line;
        Members order(grid_.extent.size());
        std::iota(order.begin(), order.end(), 0);
        std::stable_sort(order.begin(), order.end(), [&](unsigned a, unsigned b) {
            return std::pair(grid_.extent[a], first_line[a]) < std::pair(grid_.extent[b], first_line[b]);
        });
        for (GridLine& line : grid_.lines) {
            line.dimension = std::find(order.begin(), order.end(), line.dimension) - order.begin();
        }
        for (std::vector<int>& place : grid_.shape.coordinates) {
            const std::vector<int> unsorted = place;
            for (std::size_t d = 0; d < order.size(); ++d) place[d] = unsorted[order[d]];
        }
        std::sort(grid_.extent.begin(), grid_.extent.end());
    }

    void check_and_place_subnets() {
        std::map<std::vector<int>, SwitchId> occupant;
        std::size_t memberships = 0;
        for (const SwitchId router : grid_.routers) {
            memberships += lines_at_[router].size();
            const auto [other, is_new] = occupant.emplace(grid_.shape.coordinates[router], router);
            if (!is_new)
                throw Mismatch("{} and {} would have the same coordinates", name(other->second),
                               name(router));
        }
        double places = 1;
        for (const unsigned extent : grid_.extent) places *= extent;
        if (3.0 * memberships < 2.0 * places * grid_.extent.size() || grid_.extent.empty() ||
            grid_.extent[0] < 2) {
            throw Mismatch("its routers and lines fill too little of the {} grid that they span",
                           grid_.extent_text());
        }
        for (const GridLine& line : grid_.lines) {
            for (const SwitchId at : line.subnet) {
                grid_.shape.coordinates[at] = grid_.shape.coordinates[line.routers.front()];
                grid_.shape.coordinates[at][line.dimension] = -1;
            }
        }
    }

    const SwitchGraph& graph_;
    Grid& grid_;
    std::vector<Members> lines_at_;
    std::map<SwitchId, unsigned> loose_;  // routers with one line, and its dimension
};

}  // namespace

void Grid::swap_dimensions(unsigned a, unsigned b) {
    std::swap(extent[a], extent[b]);
    for (std::vector<int>& place : shape.coordinates) std::swap(place[a], place[b]);
    for (GridLine& line : lines)
        line.dimension = line.dimension == a ? b : line.dimension == b ? a : line.dimension;
}

std::string Grid::extent_text() const {
    return fmt::format("{}", fmt::join(extent, "x"));
}

void assign_coordinates(const SwitchGraph& graph, Grid& grid) {
    GridSolver(graph, grid).solve();
}

}  // namespace ibweave

#include "design/catalogue.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <optional>

#include "fabric/ids.h"

namespace ibweave::design {
namespace {

constexpr double kOversubscriptions[]{1, 1.5, 2, 3, 4};
constexpr unsigned kMostLevels = 5, kMostSides = 4;

using Counts = std::vector<unsigned>;

unsigned divided_up(unsigned count, unsigned each) {
    return (count + each - 1) / each;
}

std::size_t product_of(const Counts& counts) {
    return std::accumulate(counts.begin(), counts.end(), std::size_t{1}, std::multiplies());
}

// As equal as they can be, the shortest first, with at least that many places.
Counts sides_for(unsigned places, unsigned dimensions) {
    Counts sides(dimensions, std::max(2.0, std::floor(std::pow(places, 1.0 / dimensions)) - 1));
    for (std::size_t next = 0; product_of(sides) < places; ++next) ++sides.rbegin()[next % dimensions];
    return sides;
}

// Of that many fully joined parts, each with `hosts`, and `cables` between each two.
double bisection_of_clique(unsigned parts, unsigned hosts, unsigned cables) {
    return static_cast<double>(divided_up(parts, 2)) * cables / hosts;
}

// Each function offers the members of one family, and the smallest is kept.
class Search {
public:
    Search(const Brief& brief, double limit) : brief_(brief), radix_(brief.radix), limit_(limit) {}

    std::optional<Outline> take() { return std::exchange(best_, std::nullopt); }

    // Only the leaves are slimmed, and a level is added only if fewer will not do.
    void trees() {
        if (brief_.hosts <= radix_)
            return offer({"one switch", "", 1}, [&] { return fmt::format("xgft:{}:1", brief_.hosts); });
        for (unsigned levels = 2; levels <= kMostLevels && !best_; ++levels) {
            for (unsigned hosts = 1; hosts < radix_; ++hosts) {
                Tree tree{{hosts}, {1}, {1}};
                add_level(tree, cables_for(hosts), divided_up(brief_.hosts, hosts), levels);
            }
        }
    }

    void rails() {
        const unsigned servers = divided_up(brief_.hosts, brief_.rails);
        for (unsigned in_unit = 2; in_unit < radix_ && in_unit <= servers && brief_.rails > 1; ++in_unit) {
            const unsigned units = divided_up(servers, in_unit), leaves = units * brief_.rails;
            for (unsigned trunk = 1; trunk * leaves <= radix_; ++trunk) {
                const unsigned spines = divided_up(cables_for(in_unit), trunk), uplinks = spines * trunk;
                if (in_unit + uplinks > radix_) continue;
                offer({"rails", "", leaves + spines, leaves * uplinks, 1.0 * in_unit / uplinks,
                       1.0 * uplinks / in_unit},
                      [&] {
                          return fmt::format("rails:{},{},{},{},{}", in_unit, brief_.rails, units, spines,
                                             uplinks);
                      });
            }
        }
    }

    // Routers and crossbars are the same switches, so a router has a trunk to each of its crossbars.
    void kns() {
        for_each_grid(2, [&](const Counts& sides, unsigned hosts) {
            const unsigned trunk = cables_for(hosts);
            if (hosts + sides.size() * trunk > radix_ || sides.back() * trunk > radix_) return;
            std::size_t routers = product_of(sides), switches = routers;
            for (const unsigned side : sides) switches += routers / side;
            offer({"KNS", "", switches, routers * sides.size() * trunk, 1.0 * hosts / trunk,
                   1.0 * trunk / hosts},
                  [&] { return fmt::format("kns:{}:{}:1:{}", fmt::join(sides, ","), hosts, trunk); });
        });
    }

    void hyperx() {
        for_each_grid(1, [&](const Counts& sides, unsigned hosts) {
            const unsigned trunk = divided_up(cables_for(hosts), sides.front());
            const unsigned links = trunk * (std::accumulate(sides.begin(), sides.end(), 0U) - sides.size());
            if (hosts + links > radix_) return;
            offer({"HyperX", "", product_of(sides), product_of(sides) * links / 2,
                   1.0 * hosts / (trunk * sides.front()), bisection_of_clique(sides.front(), hosts, trunk)},
                  [&] { return fmt::format("hyperx:{}:{}:{}", fmt::join(sides, ","), hosts, trunk); });
        });
    }

    // A packet takes a local cable at either end, and one global cable.
    void dragonflies() {
        for_each_grouping([&](unsigned size, unsigned hosts, unsigned groups) {
            const unsigned trunk = divided_up(cables_for(size * hosts), groups);
            const unsigned ports = divided_up(trunk * (groups - 1), size), laid = size * ports / (groups - 1);
            if (hosts + size - 1 + ports > radix_) return;
            const double local = (2 - 1.0 / groups) * hosts / size,
                         global = 1.0 * size * hosts / (laid * groups);
            offer({"dragonfly", "", groups * size,
                   (groups * size * (size - 1) + groups * (groups - 1) * laid) / 2, std::max(local, global),
                   bisection_of_clique(groups, size * hosts, laid)},
                  [&] { return fmt::format("dragonfly:{},{},{},{}", size, hosts, ports, groups); });
        });
    }

    void megaflies() {
        for_each_grouping([&](unsigned leaves, unsigned hosts, unsigned groups) {
            const unsigned between = divided_up(cables_for(leaves * hosts), groups);
            for (unsigned trunk = 1; trunk * leaves < radix_ && trunk <= cables_for(hosts); ++trunk) {
                const unsigned spines = std::max(divided_up(cables_for(hosts), trunk),
                                                 divided_up(between * (groups - 1), radix_ - trunk * leaves));
                if (hosts + spines * trunk > radix_) continue;
                const unsigned ports = divided_up(between * (groups - 1), spines),
                               laid = spines * ports / (groups - 1);
                const double local = 1.0 * hosts / (spines * trunk),
                             global = 1.0 * leaves * hosts / (laid * groups);
                offer({"Megafly", "", groups * (leaves + spines),
                       groups * leaves * spines * trunk + groups * (groups - 1) * laid / 2,
                       std::max(local, global),
                       std::min(1 / local, bisection_of_clique(groups, leaves * hosts, laid))},
                      [&] {
                          return fmt::format("megafly:{},{},{},{},{},{}", leaves, hosts, ports, groups,
                                             spines, trunk);
                      });
            }
        });
    }

private:
    struct Tree {
        Counts children, parents, cables;  // by level, as in the spec
    };

    unsigned cables_for(unsigned hosts) const { return static_cast<unsigned>(std::ceil(hosts / limit_)); }

    template <class Spec>
    void offer(Outline outline, const Spec& spec) {
        if (outline.oversubscription > limit_ || outline.switches > kMaxSwitches) return;
        if (best_ && std::pair(best_->switches, best_->cables) <= std::pair(outline.switches, outline.cables))
            return;
        outline.spec = spec();
        outline.oversubscription = std::max(1.0, outline.oversubscription);
        outline.bisection = std::min(1.0, outline.bisection);
        best_ = std::move(outline);
    }

    // Each switch of the top level so far needs `uplinks`, and there are `pods` of such switches to join.
    void add_level(Tree& tree, unsigned uplinks, unsigned pods, unsigned levels) {
        const unsigned downlinks = tree.children.back() * tree.cables.back();
        const bool is_top = tree.children.size() + 1 == levels;
        for (unsigned trunk = 1; trunk <= uplinks && pods > 1; ++trunk) {
            const unsigned parents = divided_up(uplinks, trunk),
                           most = (is_top ? radix_ : radix_ / 2) / trunk;
            if (downlinks + parents * trunk > radix_) continue;
            // From the fourth level on, only full pods: the choices would multiply.
            for (unsigned children = is_top       ? pods
                                     : levels > 3 ? std::max(most, 2U)
                                                  : 2;
                 children <= std::min(most, pods); ++children) {
                tree.children.push_back(children);
                tree.parents.push_back(parents);
                tree.cables.push_back(trunk);
                is_top ? offer_tree(tree)
                       : add_level(tree, children * trunk, divided_up(pods, children), levels);
                for (Counts* list : {&tree.children, &tree.parents, &tree.cables}) list->pop_back();
            }
        }
    }

    void offer_tree(const Tree& tree) {
        const double ratio = 1.0 * tree.children[0] / (tree.parents[1] * tree.cables[1]);
        std::size_t on_level = product_of(tree.children) / tree.children[0];
        Outline outline{ratio > 1 ? "slimmed tree" : "full tree", "", on_level, 0, ratio, 1 / ratio};
        for (std::size_t level = 1; level < tree.children.size(); ++level) {
            outline.cables += on_level * tree.parents[level] * tree.cables[level];
            outline.switches += on_level = on_level / tree.children[level] * tree.parents[level];
        }
        offer(std::move(outline), [&] {
            const bool has_trunks = product_of(tree.cables) > 1;
            return fmt::format("xgft:{}:{}{}", fmt::join(tree.children, ","), fmt::join(tree.parents, ","),
                               has_trunks ? fmt::format(":{}", fmt::join(tree.cables, ",")) : "");
        });
    }

    template <class Visit>
    void for_each_grid(unsigned fewest_sides, const Visit& visit) const {
        for (unsigned dimensions = fewest_sides; dimensions <= kMostSides; ++dimensions) {
            for (unsigned hosts = 1; hosts < radix_ && hosts < brief_.hosts; ++hosts)
                visit(sides_for(divided_up(brief_.hosts, hosts), dimensions), hosts);
        }
    }

    // With three groups or more, each of two switches with hosts or more.
    template <class Visit>
    void for_each_grouping(const Visit& visit) const {
        for (unsigned size = 2; size < radix_; ++size) {
            for (unsigned hosts = 1; hosts < radix_ && 2 * size * hosts < brief_.hosts; ++hosts)
                visit(size, hosts, divided_up(brief_.hosts, size * hosts));
        }
    }

    const Brief& brief_;
    unsigned radix_;
    double limit_;
    std::optional<Outline> best_;
};

}  // namespace

std::vector<Outline> outlines_for(const Brief& brief) {
    std::vector<Outline> outlines;
    for (const auto family : {&Search::trees, &Search::rails, &Search::kns, &Search::hyperx,
                              &Search::dragonflies, &Search::megaflies}) {
        for (const double limit : kOversubscriptions) {
            Search search(brief, limit);
            (search.*family)();
            std::optional<Outline> best = search.take();
            if (best && std::ranges::count(outlines, best->spec, &Outline::spec) == 0)
                outlines.push_back(std::move(*best));
        }
        if (brief.hosts <= brief.radix) break;
    }
    return outlines;
}

}  // namespace ibweave::design

// A slab is the routers that agree in all coordinates from some dimension up: in two dimensions, a row.
// The order is recursive. Within a slab of dimensions 0 to d come its sub-slabs and the crossbars of
// dimension d, in the sequence of Stage.
#include <algorithm>
#include <map>

#include "engines/grid/grid_faults.h"
#include "engines/grid/grid_rule.h"

namespace ibweave {
namespace {

enum Stage : Rank {
    WithinFaultySlab = 1,
    FromFaultySlab,
    DeliveryOnLayer0,
    WithinSoundSlab,
    FromSoundSlab,
    DeliveryToRootSlab,
    WithinRootSlab,
    FromRootSlab,
    DeliveryOnLayer1,
    TurnBackOnLayer1,  // a router that lost its cable in dimension d is entered through dimension d - 1
    LastHopOfTurnBack,
    StageCount
};

class LayeredKnsRuleBuilder {
public:
    LayeredKnsRuleBuilder(const SwitchGraph& graph, const Grid& grid, SwitchId root)
        : graph_(graph), grid_(grid), root_(root), dimensions_(grid.extent.size()), cabled_in_(graph.size()) {
        const std::vector<unsigned> faults = faults_at_routers(graph, grid);
        for (const SwitchId router : grid.routers) {
            for (unsigned d = 1; d < dimensions_; ++d) sound_routers_[slab(router, d)] += faults[router] == 0;
            for (const Link& link : graph.links(router)) {
                if (grid.line_of[link.channel] != kNone) cabled_in_[router] |= 1U << dimension(link);
            }
        }
    }

    TurnRule build() const {
        // At a router, a packet's class is the dimension that it came by. At a crossbar, class 1 is for
        // packets from a sound slab.
        TurnRule rule(graph_, dimensions_);
        for (const SwitchId router : grid_.routers) {
            for (const Link& link : graph_.links(router)) {
                if (grid_.line_of[link.channel] == kNone) continue;
                const unsigned d = dimension(link);
                rule.set_arrival(link.channel, slab_stage(router, d) != WithinFaultySlab);
                rule.set_arrival(link.reverse, d);
                for (unsigned k = 0; k < dimensions_; ++k) {
                    rank_departure(rule, router, link, k);
                    rank_delivery(rule, router, link, k);
                }
            }
        }
        rule.binds_management = false;
        return rule;
    }

private:
    unsigned dimension(const Link& link) const { return grid_.lines[grid_.line_of[link.channel]].dimension; }

    std::vector<int> slab(SwitchId router, unsigned from) const {
        const std::vector<int>& place = grid_.shape.coordinates[router];
        return {place.begin() + from, place.end()};
    }

    Stage slab_stage(SwitchId router, unsigned d) const {
        if (d == 0) return WithinFaultySlab;
        if (grid_.shape.coordinates[router][d] == grid_.shape.coordinates[root_][d]) return WithinRootSlab;
        std::size_t places = 1;
        for (unsigned lower = 0; lower < d; ++lower) places *= grid_.extent[lower];
        return sound_routers_.at(slab(router, d)) == places ? WithinSoundSlab : WithinFaultySlab;
    }

    // The stages of the slabs round the router, outermost first, and then `stage` in dimension d.
    Rank rank(SwitchId router, unsigned d, Rank stage) const {
        Rank digits = 0;
        for (unsigned level = dimensions_; level-- > 0;) {
            digits = digits * StageCount + (level > d ? slab_stage(router, level) : level == d ? stage : 0);
        }
        return digits;
    }

    void rank_departure(TurnRule& rule, SwitchId router, const Link& link, unsigned came_by) const {
        const unsigned d = dimension(link);
        if (came_by == d + 1 && slab_stage(router, came_by) == WithinFaultySlab) {
            rule.set(link.channel, came_by, 1, rank(router, came_by, TurnBackOnLayer1));
        } else {
            rule.set(link.channel, came_by, 0, rank(router, d, slab_stage(router, d) + 1));
        }
    }

    void rank_delivery(TurnRule& rule, SwitchId router, const Link& link, unsigned arrival_class) const {
        const unsigned d = dimension(link);
        const unsigned layer = d > 0 && arrival_class > 0;
        const Stage stage = layer == 0                                ? DeliveryOnLayer0
                            : slab_stage(router, d) == WithinRootSlab ? DeliveryToRootSlab
                                                                      : DeliveryOnLayer1;
        const bool lacks_next = d + 1 < dimensions_ && (cabled_in_[router] >> (d + 1) & 1) == 0;
        rule.set(link.reverse, arrival_class, layer,
                 lacks_next ? rank(router, d + 1, LastHopOfTurnBack) : rank(router, d, stage));
    }

    const SwitchGraph& graph_;
    const Grid& grid_;
    SwitchId root_;
    unsigned dimensions_;
    std::vector<unsigned> cabled_in_;  // by router: a bit for each dimension
    std::map<std::vector<int>, std::size_t> sound_routers_;
};

}  // namespace

TurnRule two_layer_kns_rule(const SwitchGraph& graph, const Grid& grid, SwitchId root) {
    TurnRule rule = LayeredKnsRuleBuilder(graph, grid, root).build();
    rule.growth_order = grid_rule(graph, grid, root).growth_order;
    return rule;
}

}  // namespace ibweave

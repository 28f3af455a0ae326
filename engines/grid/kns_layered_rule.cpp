// The order is recursive. Within a slab of dimension d + 1 come its parts and the crossbars of dimension d,
// in the sequence of Stage.
#include <algorithm>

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
    LayeredKnsRuleBuilder(const SwitchGraph& graph, const Grid& grid, const Slabs& slabs)
        : graph_(graph), grid_(grid), slabs_(slabs), dimensions_(grid.extent.size()) {
        for (const GridLine& line : grid.lines) turns_back_from_.push_back(line.dimension + 1);
        for (const SwitchId router : grid.routers) {
            for (const Link& link : graph.links(router)) {
                if (grid.line_of[link.channel] == kNone) continue;
                unsigned last = dimension(link);
                while (last + 1 < dimensions_ && slabs.has_lost(router, last + 1)) ++last;
                unsigned& from = turns_back_from_[grid.line_of[link.channel]];
                from = std::max(from, last);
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

    Stage slab_stage(SwitchId router, unsigned d) const {
        if (d == 0) return WithinFaultySlab;
        if (slabs_.is_root(router, d)) return WithinRootSlab;
        return slabs_.is_sound(router, d) ? WithinSoundSlab : WithinFaultySlab;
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
        const unsigned from = turns_back_from_[grid_.line_of[link.channel]];
        if (came_by > d && came_by <= from && slab_stage(router, came_by) == WithinFaultySlab) {
            rule.set(link.channel, came_by, 1, rank(router, from, TurnBackOnLayer1));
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
        const bool lacks_next = d + 1 < dimensions_ && slabs_.has_lost(router, d + 1);
        rule.set(link.reverse, arrival_class, layer,
                 lacks_next ? rank(router, turns_back_from_[grid_.line_of[link.channel]], LastHopOfTurnBack)
                            : rank(router, d, stage));
    }

    const SwitchGraph& graph_;
    const Grid& grid_;
    const Slabs& slabs_;
    unsigned dimensions_;
    // By line: the highest dimension from which packets may turn back into it. That is the next one, unless a
    // router of the line has lost several in a row.
    std::vector<unsigned> turns_back_from_;
};

}  // namespace

TurnRule two_layer_kns_rule(const SwitchGraph& graph, const Grid& grid, const Slabs& slabs) {
    TurnRule rule = LayeredKnsRuleBuilder(graph, grid, slabs).build();
    rule.growth_order = grid_rule(graph, grid, slabs).growth_order;
    return rule;
}

}  // namespace ibweave

#include "routing/repair/rule_for.h"

#include <algorithm>

#include "routing/repair/fixed_switches.h"
#include "routing/repair/implied_rule.h"
#include "routing/rules/fitted_order.h"
#include "topology/mismatch.h"

namespace ibweave {
namespace {

// Each source is asked in turn, until a rule forbids no entry. On a tie the earlier rule stays.
class RuleSearch {
public:
    RuleSearch(const Problem& problem, const OldRoutes& old, const RuleSources& sources)
        : problem_(problem), graph_(problem.graph), old_(old), sources_(sources) {}

    std::optional<Solution> run() && {
        try_stored();
        if (sources_.fresh != nullptr) consider([&] { return *sources_.fresh; });
        for (const Strategy& strategy : sources_.strategies) consider(strategy.rule);
        try_completed();
        try_variants();
        try_fitted_orders();
        try_implied();
        return std::move(best_);
    }

private:
    template <class MakeRule>
    void consider(const MakeRule& make) {
        if (fewest_ == 0) return;
        const std::optional<TurnRule> made = make();
        if (!made) return;
        TurnRule rule = without_transit(graph_, *made, sources_.avoided);
        // Other layers are a change too, if a smaller one than any entry.
        const std::size_t misfits = 2 * old_.illegal_entries(rule) + old_.has_other_layers(rule);
        if (misfits >= fewest_) return;
        try {
            best_ = Solution::start(problem_, nullptr, std::move(rule));
            fewest_ = misfits;
        } catch (const Mismatch&) {
            return;  // it does not connect everything
        }
    }

    TurnRule up_down(const std::vector<SwitchId>& order, bool frees_first_hop) const {
        const TurnRule rule = up_down_rule(graph_, order);
        return frees_first_hop ? with_free_first_hop(graph_, rule) : rule;
    }

    // Of the stored rules only up/down has a rank ready for a gained link, and none that suits a new switch.
    void try_stored() {
        const auto is_new_switch = [&](SwitchId at) {
            return std::ranges::count(old_.gained_links(), at, &Link::to) == std::ssize(graph_.links(at));
        };
        for (const TurnRule& stored : sources_.stored) {
            if (old_.gained_links().empty()) {
                consider([&] { return stored; });
            } else if (stored.binds_management &&
                       std::ranges::none_of(old_.gained_links(), is_new_switch, &Link::to)) {
                consider([&] { return up_down(stored.growth_order, stored.layer_count() > 1); });
            }
        }
    }

    // Completion puts a gained link on the first layer, which suits only a rule that has no other.
    void try_completed() {
        for (const TurnRule& stored : sources_.stored) {
            if (stored.layer_count() == 1)
                consider([&] { return completed_without_transit(graph_, stored, sources_.avoided); });
        }
    }

    void try_variants() {
        std::size_t tries = problem_.tuning.reroute.variants_effort / old_.sampled_entries();
        for (const Strategy& strategy : sources_.strategies) {
            for (std::size_t i = 0; i < strategy.rule_variants.size() && tries > 0; ++i, --tries)
                consider(strategy.rule_variants[i]);
        }
    }

    void try_fitted_orders() {
        if (fewest_ == 0 || !best_) return;
        ForwardingTables arriving = old_.tables();
        old_.clear_unsound(arriving, nullptr);
        const std::vector<SwitchId> preferred =
            (sources_.fresh != nullptr ? *sources_.fresh : best_->routes->rule).growth_order;
        for (const bool frees_first_hop : {false, true}) {
            if (frees_first_hop && problem_.layers == 1) break;
            consider([&] {
                return up_down(fitted_order(problem_, arriving, frees_first_hop, preferred), frees_first_hop);
            });
        }
    }

    void try_implied() {
        if (fewest_ == 0 || !best_ || !sources_.may_infer) return;
        const TurnRule near = best_->routes->rule;
        consider([&] { return implied_rule(problem_, old_, near, true); });
        const auto frees_management = [](const Strategy& strategy) {
            return !strategy.rule().binds_management;
        };
        if (fewest_ > 0 && std::ranges::any_of(sources_.strategies, frees_management))
            consider([&] { return implied_rule(problem_, old_, near, false); });
    }

    const Problem& problem_;
    const SwitchGraph& graph_;
    const OldRoutes& old_;
    const RuleSources& sources_;
    std::optional<Solution> best_;
    std::size_t fewest_ = SIZE_MAX;
};

}  // namespace

std::optional<Solution> rule_for(const Problem& problem, const OldRoutes& old, const RuleSources& sources) {
    return RuleSearch(problem, old, sources).run();
}

}  // namespace ibweave

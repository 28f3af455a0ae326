#include "routing/repair/rule_for.h"

#include <algorithm>
#include <map>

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
        if (sources_.may_infer) try_implied();
        if (!best_ || fewest_ == 0 || sources_.is_within_reach(*best_)) return std::move(best_);
        if (std::optional<Solution> other = runner_up_within_reach()) return other;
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
        if (misfits >= fewest_) return keep_in_reserve(misfits, rule);
        std::optional<Solution> start = under(std::move(rule));
        if (!start) return;
        if (best_) keep_in_reserve(fewest_, best_->routes->rule);
        best_ = std::move(start);
        fewest_ = misfits;
    }

    // Nothing if the rule does not connect everything.
    std::optional<Solution> under(TurnRule rule) const {
        try {
            return Solution::start(problem_, nullptr, std::move(rule));
        } catch (const Mismatch&) {
            return std::nullopt;
        }
    }

    void keep_in_reserve(std::size_t misfits, const TurnRule& rule) {
        runners_up_.emplace(misfits, rule);
        if (runners_up_.size() > problem_.tuning.reroute.rules_in_reserve)
            runners_up_.erase(std::prev(runners_up_.end()));
    }

    std::optional<Solution> runner_up_within_reach() {
        std::size_t tries =
            problem_.tuning.reroute.reserve_effort / (old_.destinations().size() * graph_.size());
        for (auto next = runners_up_.begin(); next != runners_up_.end() && tries-- > 0; ++next) {
            std::optional<Solution> start = under(std::move(next->second));
            if (start && sources_.is_within_reach(*start)) return start;
        }
        return std::nullopt;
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
        if (fewest_ == 0 || !best_) return;
        const TurnRule near = best_->routes->rule;
        consider([&] { return implied_rule(problem_, old_, near, Management::Bound); });
        const auto frees_management = [](const Strategy& strategy) {
            return !strategy.rule().binds_management;
        };
        if (fewest_ > 0 &&
            (sources_.keeps_management || std::ranges::any_of(sources_.strategies, frees_management)))
            consider([&] {
                return implied_rule(problem_, old_, near,
                                    sources_.keeps_management ? Management::Ignored : Management::Free);
            });
    }

    const Problem& problem_;
    const SwitchGraph& graph_;
    const OldRoutes& old_;
    const RuleSources& sources_;
    std::optional<Solution> best_;
    std::size_t fewest_ = SIZE_MAX;
    // By misfits. Rules that tie there are mostly alike, so one stands for them.
    std::map<std::size_t, TurnRule> runners_up_;
};

}  // namespace

std::optional<Solution> rule_for(const Problem& problem, const OldRoutes& old, const RuleSources& sources) {
    return RuleSearch(problem, old, sources).run();
}

}  // namespace ibweave

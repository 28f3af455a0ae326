// Makes and measures the candidates of one engine for a fabric that carries traffic.
#pragma once

#include <array>

#include "pipeline/choice.h"
#include "pipeline/planning.h"
#include "routing/repair/repair.h"

namespace ibweave {

class EngineCandidates final : public Candidates {
public:
    // `is_intact`: the fabric is regular, and has all its cables in use. Throws Mismatch, as do the members,
    // if a full routing is needed and no strategy gives one.
    EngineCandidates(const Setting& setting, bool is_intact);

    Situation situation() override { return situation_; }
    bool can_keep_all() override;
    std::optional<double> imbalance(Option option, double tolerance) override;
    Routing* verified(Option option) override;
    Routing* within_direct_reach(Option option) override;
    Candidates* from_entries_alone() override;

    // Of the full routing; empty if none was needed.
    const StrategyChoice& strategy_choice() const { return strategy_choice_; }
    // Why candidates failed their checks.
    const std::vector<std::string>& setbacks() const { return setbacks_; }

private:
    PreviousRoutes previous_routes() const;
    void carry_stored_rules();
    void find_baseline();
    void route_in_full();
    Repair repair() const;
    const Repaired* draft(Option option, double tolerance);
    double imbalance_of(const Repaired& draft) const;
    std::optional<TurnRule> implied_by_entries(const TurnRule& near, bool binds_management) const;
    std::optional<Routing> as_in_force_under(const std::optional<TurnRule>& rule) const;
    std::optional<Routing> as_in_force() const;
    const Baseline& stored_baseline() const;
    std::optional<Routing> make(Option option);
    std::string fault_of(const Routing& routing) const;
    Routing* checked(Option option);

    const Setting& setting_;
    const bool is_intact_;
    const Problem& problem_;
    const InForce& in_force_;
    const Finishing finishing_;
    const PreviousRoutes previous_routes_;
    const OldRoutes old_;
    std::vector<TurnRule> stored_rules_;
    Situation situation_;
    bool minds_bandwidth_ = false;

    Baseline baseline_;  // an estimate from the stored one, until there is a full routing
    std::optional<Solution> fresh_;
    StrategyChoice strategy_choice_;
    std::optional<std::optional<Repaired>>
        repaired_;  // the inner one is empty if no rule connects everything
    std::optional<Repaired> improved_;
    struct Made {
        std::optional<Routing> routing;  // empty if it has failed a check
        std::optional<Ways> tried{};
        bool has_plan = false;
    };
    std::array<std::optional<Made>, 4> made_;  // by option
    std::vector<std::string> setbacks_;

    std::optional<Previous> entries_alone_;
    std::optional<Setting> setting_alone_;
    std::unique_ptr<EngineCandidates> alone_;
};

}  // namespace ibweave

#include "pipeline/update.h"

#include "base/counts.h"
#include "base/error.h"
#include "pipeline/in_force.h"
#include "routing/update/from_destination.h"
#include "routing/update/planner.h"
#include "routing/update/waypoints.h"

namespace ibweave {
namespace {

// The planner errs on the safe side, and may see a loop in maps of two rules. The check tells, from a stage
// that writes the blanked entries as they are.
bool really_begins_with_loop(const Transition& transition, const UpdatePlan& plan) {
    Stage unchanged{Stage::Kind::Move,
                    plan.stages.empty() ? std::vector<EntryWrite>{} : plan.stages.front().writes};
    for (EntryWrite& write : unchanged.writes) write.port = transition.from.unicast.port(write.at, write.lid);
    const Transition standing{transition.fabric, transition.from, transition.from, transition.hindrances};
    return !check_plan(standing, {{unchanged}}).fault.empty();
}

class BestPlan {
public:
    explicit BestPlan(const Transition& transition) : transition_(transition) {}

    template <class Planner>
    void try_unless_lossless(const Planner& planner) {
        if (best_ && best_->verdict.dark_pairs == 0) return;
        try {
            if (std::optional<UpdatePlan> plan = planner(transition_)) check(std::move(*plan));
        } catch (const Error& failure) {
            fault_ = failure.what();
        }
    }

    std::optional<Update> take_if_lossless() && {
        if (!best_ || best_->verdict.dark_pairs > 0) return std::nullopt;
        return std::move(best_);
    }

    Update take() && {
        if (!best_) throw Error("no safe way leads to the new tables: {}", fault_);
        return std::move(*best_);
    }

private:
    void check(UpdatePlan plan) {
        plan.begins_with_loop = plan.begins_with_loop && really_begins_with_loop(transition_, plan);
        PlanVerdict verdict = check_plan(transition_, plan);
        if (!verdict.fault.empty()) {
            fault_ = verdict.fault;
        } else if (!best_ || verdict.dark_pairs < best_->verdict.dark_pairs) {
            best_ = {std::move(plan), std::move(verdict)};
        }
    }

    const Transition& transition_;
    std::optional<Update> best_;
    std::string fault_;
};

}  // namespace

std::size_t Update::stage_count() const {
    return plan.stages.size() - std::ranges::count(plan.stages, Stage::Kind::Await, &Stage::kind);
}

std::string Update::summary() const {
    return fmt::format("{}{}, {}; {:.2f}% of host pairs moved, {} repaired, {} dark",
                       counted(stage_count(), "stage"),
                       plan.waypoints > 0 ? " by " + counted(plan.waypoints, "intermediate table") : "",
                       counted(verdict.entries, "entry", "entries"), 100 * verdict.moved_share(),
                       count_text(verdict.repaired_pairs), count_text(verdict.dark_pairs));
}

std::vector<std::string> Update::warnings() const {
    std::vector<std::string> lines;
    if (plan.begins_with_loop)
        lines.emplace_back("the tables in force have a loop, which the first stage ends");
    if (verdict.dark_pairs > 0) {
        lines.push_back(fmt::format("no lossless order was found, so {} {} dark for a moment",
                                    counted(verdict.dark_pairs, "host pair"),
                                    verdict.dark_pairs == 1 ? "goes" : "go"));
    }
    return lines;
}

Update plan_update(const Transition& transition) {
    BestPlan best(transition);
    best.try_unless_lossless(plan_without_blanking);
    best.try_unless_lossless(plan_by_waypoints);
    best.try_unless_lossless(plan_stages);
    return std::move(best).take();
}

std::optional<Update> plan_directly(const Transition& transition) {
    BestPlan best(transition);
    best.try_unless_lossless(plan_without_blanking);
    return std::move(best).take_if_lossless();
}

Update plan_toward_unsafe(const Transition& transition) {
    Update update{plan_from_destination(transition), {}};
    update.verdict = check_plan(transition, update.plan, Lenience::CreditLoops);
    if (!update.verdict.fault.empty())
        throw Error("no safe way leads to the new tables: {}", update.verdict.fault);
    return update;
}

Update plan_between(const Previous& before, const Previous& after) {
    if (before.tables.has_choices() || after.tables.has_choices())
        throw Error(
            "stages are planned for static routes only; turn adaptive routing off first, and capture the "
            "tables again");
    const Fabric& fabric = after.fabric;
    InForce held = InForce::carried(before.fabric, before.tables, fabric);
    held.tables.sl2vl = held.maps_toward(fabric, after.tables.sl2vl);
    const Tables target{InForce::carried(fabric, after.tables, fabric).tables.unicast, after.tables.sl2vl};
    return plan_update(
        {fabric, held.tables, target, {}, before.backbone_in(fabric), after.backbone_in(fabric)});
}

}  // namespace ibweave

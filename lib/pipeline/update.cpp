#include "pipeline/update.h"

#include "base/counts.h"
#include "base/error.h"
#include "fabric/fabric_match.h"
#include "routing/update/planner.h"

namespace ibweave {
namespace {

// The planner errs on the safe side, and may see a loop in maps of two rules. The check tells, from a stage
// that writes the blanked entries as they are.
bool really_begins_with_loop(const Transition& transition, const UpdatePlan& plan) {
    Stage unchanged{Stage::Kind::Move,
                    plan.stages.empty() ? std::vector<EntryWrite>{} : plan.stages.front().writes};
    for (EntryWrite& write : unchanged.writes) write.port = transition.from.unicast.port(write.at, write.lid);
    return !check_plan(transition, {.stages = {unchanged}, .is_complete = false}).fault.empty();
}

}  // namespace

std::string Update::summary() const {
    return fmt::format("{}, {}; {:.2f}% of host pairs moved, {} repaired, {} dark",
                       counted(plan.stages.size(), "stage"), counted(verdict.entries, "entry", "entries"),
                       100 * verdict.moved_share(), count_text(verdict.repaired_pairs),
                       count_text(verdict.dark_pairs));
}

std::vector<std::string> Update::warnings() const {
    std::vector<std::string> lines;
    if (plan.begins_with_loop)
        lines.emplace_back("the tables in force have a loop, which the first stage ends");
    if (!setback.empty())
        lines.push_back(fmt::format(
            "all entries are blanked first, since the plan failed: {}; please report this", setback));
    if (verdict.dark_pairs > 0) {
        lines.push_back(fmt::format("no lossless order was found, so {} go dark for a moment",
                                    counted(verdict.dark_pairs, "host pair")));
    }
    return lines;
}

Update plan_update(const Transition& transition) {
    Update update;
    try {
        update.plan = plan_stages(transition);
        if (update.plan.begins_with_loop)
            update.plan.begins_with_loop = really_begins_with_loop(transition, update.plan);
        update.verdict = check_plan(transition, update.plan);
        if (update.verdict.fault.empty()) return update;
        update.setback = update.verdict.fault;
    } catch (const Error& failure) {
        update.setback = failure.what();
    }
    update.plan = plan_from_blank(transition);
    update.verdict = check_plan(transition, update.plan);
    if (update.verdict.fault.empty()) return update;
    throw Error("no safe way leads to the new tables: {}; please report this", update.verdict.fault);
}

Update plan_between(const Fabric& before, const Tables& from, const Fabric& after, const Tables& to) {
    const Tables target = carried_over(after, to, after, to.sl2vl);
    return plan_update({after, carried_over(before, from, after, target.sl2vl), target});
}

bool needs_blanking(const Transition& transition) {
    try {
        const std::optional<UpdatePlan> plan = plan_without_blanking(transition);
        return !plan || (plan->begins_with_loop && !really_begins_with_loop(transition, *plan) &&
                         check_plan(transition, *plan).dark_pairs > 0);
    } catch (const Error&) {
        return true;
    }
}

Tables carried_over(const Fabric& before, const Tables& tables, const Fabric& now,
                    const Sl2VlTables& target) {
    const FabricMatch was(now, before);
    Tables carried{was.carry(tables.unicast), target};
    if (target.empty() && tables.sl2vl.empty()) return carried;
    if (target.empty()) carried.sl2vl = Sl2VlTables(now);
    for (ChannelId out{0}; out < now.channels().size(); ++out) {
        if (was.channels[out] == kNone) continue;
        for (const Channel& in : now.ports(now.channels()[out].from)) {
            const bool is_new = was.channels[now.channel_id(in.from, in.port)] == kNone;
            if (is_new && in.endpoint == kNone) continue;
            carried.sl2vl.set_turn(in.port, out,
                                   tables.sl2vl.turn(is_new ? Port{0} : in.port, was.channels[out]));
        }
    }
    return carried;
}

}  // namespace ibweave

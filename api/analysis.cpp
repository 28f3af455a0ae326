#include "ibweave/analysis.h"

#include "analysis/diff/diff.h"
#include "analysis/metrics/metrics.h"
#include "analysis/verify/judgement.h"
#include "api/access.h"
#include "pipeline/update.h"

namespace ibweave::v1 {

Verdict verify(const Tables& tables) {
    return with_public_errors([content = Access::of(tables)] {
        const ibweave::Verdict verdict = ibweave::verify(content.fabric, content.tables);
        const Judgement judgement = judge(content.fabric, content.tables, verdict);
        const Metrics metrics = measure(content.fabric, content.tables, verdict);
        return Verdict{.safe = judgement.passes(),
                       .headline = judgement.headline,
                       .unreachable_pairs = judgement.unreachable_host_pairs,
                       .can_deadlock = !verdict.hosts.credit_loop.empty(),
                       .peak_load = verdict.peak_load,
                       .load_bound = metrics.load_bound,
                       .bisection_bandwidth = metrics.bisection_bandwidth};
    });
}

Comparison compare(const Tables& before, const Tables& after) {
    return with_public_errors([a = Access::of(before), b = Access::of(after)] {
        const TablesDiff diff = diff_tables({a.fabric, a.tables, ibweave::verify(a.fabric, a.tables)},
                                            {b.fabric, b.tables, ibweave::verify(b.fabric, b.tables)});
        return Comparison{.same = diff.empty(),
                          .changed_entries = diff.changed.host_entries,
                          .rerouted_pairs = diff.host_pairs_on_other_cables(),
                          .lost_pairs = diff.host_pairs_lost,
                          .restored_pairs = diff.host_pairs_restored};
    });
}

UpdatePlan plan_update(const Tables& before, const Tables& after) {
    return with_public_errors([a = Access::of(before), b = Access::of(after)] {
        if (const ibweave::Verdict verdict = ibweave::verify(b.fabric, b.tables); !verdict.safe())
            throw ibweave::Error("no plan leads to these tables, so route again. {}",
                                 judge(b.fabric, b.tables, verdict).headline);
        const Update update = plan_between(a, b);
        UpdatePlan plan{{}, update.verdict.dark_pairs};
        for (const ibweave::Stage& own : update.plan.stages) {
            Stage& stage = plan.stages.emplace_back();
            stage.sends_sl2vl = own.kind == ibweave::Stage::Kind::Sl2Vl;
            for (const EntryWrite& write : own.writes)
                stage.entries.push_back(
                    {raw(b.fabric.switches()[write.at].guid), raw(write.lid), raw(write.port)});
        }
        return plan;
    });
}

}  // namespace ibweave::v1

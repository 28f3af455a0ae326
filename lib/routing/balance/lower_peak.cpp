#include "routing/balance/lower_peak.h"

#include <algorithm>

#include "routing/balance/bandwidth_sample.h"
#include "routing/balance/entry_mover.h"

namespace ibweave {

Quality lower_peak(Routes& routes, const HostClass& hosts, Loads& loads, const PeakLimits& limits) {
    const Problem& problem = *routes.problem;
    const Tuning& tuning = problem.tuning;
    const BandwidthSample sample = BandwidthSample::of_bisections(problem, hosts);
    Quality best{problem.model.peak(loads), sample.bandwidth(routes)};
    const double lowest = std::max(limits.bound, limits.good_enough);
    if (best.peak <= lowest) return best;

    // Each pass aims one step below the peak. A pass that falls well short of its aim halves the step.
    EntryMover mover(routes, loads, limits);
    Loads best_loads = loads;
    const double near_bound = tuning.near_bound * limits.bound;
    double peak = best.peak;
    double step = limits.detours ? tuning.detour_step : 1;
    for (unsigned setbacks = 0; peak > lowest && step >= tuning.finest_step &&
                                setbacks < problem.budget.lowering_patience &&
                                mover.work() < problem.budget.lowering_effort;) {
        if (peak <= near_bound) step = std::min(step, tuning.step_near_bound);
        const double aim = std::max(
            {peak * (1 - step), lowest, peak > near_bound * (1 + tuning.finest_step) ? near_bound : 0});
        const bool is_choosy = mover.work() == 0 && !limits.detours;
        for (const Destination& to : hosts) mover.lower_peak_in(to, aim, is_choosy);
        const Quality now{problem.model.peak(loads), sample.bandwidth(routes)};
        if (peak - now.peak < tuning.least_gain * (peak - aim)) step = (1 - aim / peak) / 2;
        const bool paid_off = LoadModel::score(now, near_bound) < LoadModel::score(best, near_bound);
        // Near the search bound, each further step costs more bandwidth than the last.
        if (!paid_off && now.peak < peak && now.peak <= near_bound) break;
        setbacks = paid_off ? 0 : setbacks + 1;
        peak = now.peak;
        if (paid_off) {
            best = now;
            best_loads = loads;
            mover.commit();
        }
    }
    mover.roll_back();
    loads = std::move(best_loads);
    return best;
}

}  // namespace ibweave

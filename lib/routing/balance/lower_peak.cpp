#include "routing/balance/lower_peak.h"

#include <algorithm>

#include "routing/balance/entry_mover.h"

namespace ibweave {

Quality lower_peak(Routes& routes, const HostClass& hosts, Loads& loads, const PeakLimits& limits) {
    constexpr std::size_t kEffort = 150'000'000;
    constexpr double kFinestStep = 0.004;
    constexpr double kPolishStep = 0.02;
    constexpr double kDetourStep = 0.04;
    constexpr unsigned kPatience = 4;
    const Problem& problem = *routes.problem;
    const BisectionSample sample(problem, hosts);
    Quality best{peak_scaled_load(problem, loads), sample.bandwidth(routes)};
    const double lowest = std::max(limits.bound, limits.good_enough);
    if (best.peak <= lowest) return best;

    // Each pass aims one step below the peak. A pass that falls well short of its aim halves the step.
    EntryMover mover(routes, loads, limits);
    Loads best_loads = loads;
    double peak = best.peak;
    double step = limits.detours ? kDetourStep : 1;
    for (unsigned setbacks = 0;
         peak > lowest && step >= kFinestStep && setbacks < kPatience && mover.work() < kEffort;) {
        const double near_bound = Quality::kNearBound * limits.bound;
        if (peak <= near_bound) step = std::min(step, kPolishStep);
        const double aim =
            std::max({peak * (1 - step), lowest, peak > near_bound * (1 + kFinestStep) ? near_bound : 0});
        for (const Destination& to : hosts) mover.lower_peak_in(to, aim);
        const Quality now{peak_scaled_load(problem, loads), sample.bandwidth(routes)};
        if (4 * (peak - now.peak) < peak - aim) step = (1 - aim / peak) / 2;
        const bool paid_off = now.score(limits.bound) < best.score(limits.bound);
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

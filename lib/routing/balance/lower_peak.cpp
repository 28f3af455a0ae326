#include "routing/balance/lower_peak.h"

#include <fmt/format.h>

#include <algorithm>

#include "routing/balance/bandwidth_sample.h"
#include "routing/balance/entry_mover.h"

namespace ibweave {
namespace {

using Moves = EntryMover::Moves;

class PeakLowering {
public:
    PeakLowering(Routes& routes, const HostClass& hosts, Loads& loads, const PeakLimits& limits)
        : routes_(routes),
          problem_(*routes.problem),
          hosts_(hosts),
          loads_(loads),
          limits_(limits),
          near_bound_(problem_.tuning.near_bound * limits.bound),
          sample_(BandwidthSample::of_bisections(problem_, hosts)),
          movers_(problem_.graph.size() < problem_.budget.switches_for_scouting
                      ? 1
                      : 2 * problem_.budget.scouted_trees,
                  EntryMover(routes, loads, limits)),
          best_{problem_.model.peak(loads), sample_.bandwidth(routes)},
          best_loads_(loads) {}

    Quality run() {
        const bool is_costly = hosts_.size() * problem_.graph.size() > problem_.budget.costly_pass;
        if (limits_.moves_nothing || (is_costly && best_.peak <= near_bound_)) return best_;
        descend();
        return_to_best();
        const double last_step = problem_.demand.leading().heaviest;
        if (limits_.good_enough == 0 &&
            best_.peak <= problem_.tuning.sideways_below * limits_.bound + last_step)
            walk_sideways();
        return_to_best();
        if (limits_.good_enough == 0) press_on_peaks();
        return_to_best();
        return best_;
    }

private:
    // Each pass aims one step below the peak. A pass that falls well short of its aim halves the step.
    void descend() {
        const Tuning& tuning = problem_.tuning;
        const Budget& budget = problem_.budget;
        const double lowest = std::max(limits_.bound, limits_.good_enough);
        const auto can_afford = [&](unsigned pass) {
            return limits_.is_levelled ? work() < budget.lowering_effort_after_detours
                                       : work() < budget.lowering_effort || pass < 2;
        };
        double peak = best_.peak, step = limits_.is_levelled ? tuning.detour_step : 1;
        for (unsigned pass = 0; peak > lowest && step >= tuning.finest_step && can_afford(pass); ++pass) {
            const std::size_t work_before = work();
            if (peak <= near_bound_) step = std::min(step, tuning.step_near_bound);
            const double aim = std::max(
                {peak * (1 - step), lowest, peak > near_bound_ * (1 + tuning.finest_step) ? near_bound_ : 0});
            if (!move(aim, pass == 0 && !limits_.is_levelled ? Moves::Choosy : Moves::All)) break;
            const double now = problem_.model.peak(loads_);
            if (peak - now < tuning.least_gain * (peak - aim)) step = (1 - aim / peak) / 2;
            if (now == peak && work() - work_before > budget.costly_pass) break;
            const bool paid_off = keep_if_better(now);
            // Near the search bound, each further step costs more bandwidth than the last.
            if (!paid_off && now < peak && now <= near_bound_) break;
            peak = now;
        }
    }

    // Where one switch's traffic is a large part of the peak, no single move may be left that lowers it.
    void walk_sideways() {
        const Budget& budget = problem_.budget;
        const std::size_t passes = std::min(
            budget.sideways_passes, budget.sideways_effort / (hosts_.size() * problem_.tree_effort() + 1));
        for (std::size_t pass = 0; pass < passes && best_.peak > near_bound_; ++pass) {
            move(best_.peak * (1 - problem_.tuning.step_near_bound), Moves::AlsoSideways);
            const double now = problem_.model.peak(loads_);
            if (now < best_.peak && !keep_if_better(now)) break;
        }
    }

    bool is_regular() const {
        return problem_.demand.leading().evenness() == 1 && !problem_.has_upper_hosts() &&
               std::ranges::all_of(problem_.graph.all_links(), [&](const Link& link) {
                   return problem_.model.rate_factor(link.channel) == 1;
               });
    }

    // In a tiny, irregular fabric the last steps are a matter of packing. Channels above the aim count as
    // ever fuller, until their routes leave even for two that are full, and those in turn make way.
    void press_on_peaks() {
        const Tuning& tuning = problem_.tuning;
        const double route = problem_.demand.leading().heaviest * hosts_.front().share();
        if (hosts_.size() * problem_.tree_effort() > problem_.budget.tiny_round || is_regular() ||
            best_.peak > limits_.bound + tuning.routes_for_pressing * route)
            return;
        Loads pressure(loads_.size());
        for (unsigned idle = 0; idle < problem_.budget.idle_pressing_passes && best_.peak > near_bound_;
             ++idle) {
            const double aim = best_.peak * (1 - tuning.finest_step);
            for (const Link& link : problem_.graph.all_links()) {
                double& own = pressure[link.channel];
                const bool is_busy = problem_.model.scaled(link.channel, loads_[link.channel]) > aim;
                own = std::max(0.0, own + route * (is_busy ? tuning.pressure_rise : -tuning.pressure_fall));
            }
            std::ranges::transform(loads_, pressure, loads_.begin(), std::plus());
            move(aim, Moves::AlsoSideways);
            std::ranges::transform(loads_, pressure, loads_.begin(), std::minus());
            const double now = problem_.model.peak(loads_);
            if (now >= best_.peak) continue;
            if (!keep_if_better(now)) return;
            idle = 0;
        }
    }

    // False if it was given up, since it has cost more bandwidth than reaching the aim would be worth.
    bool move(double aim, Moves moves) {
        const Budget& budget = problem_.budget;
        problem_.progress.note(fmt::format("lowering the peak load from {:.0f}", best_.peak));
        EntryMover::Pass pass{{problem_, loads_, aim}, moves, undo_};
        const std::size_t work_before = work();
        std::size_t next_check = budget.effort_before_check;
        scouted_ = {};
        for (std::size_t next = 0; (next < hosts_.size() || !scouted_.empty()) && !pass.busy.empty();) {
            move_in(trees_from(next, pass.busy), pass);
            pass.busy.forget_relieved();
            if (best_.peak > near_bound_ || work() - work_before < next_check) continue;
            if (!is_better({aim, sample_.bandwidth(routes_)})) return false;
            next_check *= 2;
        }
        return true;
    }

    // The next few that are worth a look.
    std::vector<const Destination*> trees_from(std::size_t& next, const BusyChannels& busy) const {
        std::vector<const Destination*> trees;
        for (; next < hosts_.size() && trees.size() < problem_.budget.scouted_trees; ++next) {
            if (busy.may_meet(routes_.tree(hosts_[next]))) trees.push_back(&hosts_[next]);
        }
        return trees;
    }

    // In a large fabric half of the movers scout these trees, while the others move in those of the last
    // call.
    void move_in(const std::vector<const Destination*>& trees, EntryMover::Pass& pass) {
        if (movers_.size() == 1) {
            for (const Destination* to : trees) movers_.front().lower_peak_in(*to, pass);
            return;
        }
        const std::span<EntryMover> scouts = std::span(movers_).subspan(
            scouted_.data() == movers_.data() ? movers_.size() / 2 : 0, trees.size());
        const double aim = pass.busy.aim();
        seen_ = loads_;
        problem_.workers.for_each(1 + trees.size(), [&](std::size_t task, unsigned) {
            if (task > 0) return scouts[task - 1].scout(*trees[task - 1], aim, pass.moves, seen_);
            for (EntryMover& mover : scouted_) mover.move_scouted(pass);
        });
        scouted_ = scouts;
    }

    bool is_better(const Quality& quality) const {
        return LoadModel::score(quality, near_bound_) < LoadModel::score(best_, near_bound_);
    }

    std::size_t work() const {
        std::size_t sum = 0;
        for (const EntryMover& mover : movers_) sum += mover.work();
        return sum;
    }

    bool keep_if_better(double peak) {
        const Quality now{peak, sample_.bandwidth(routes_)};
        if (!is_better(now)) return false;
        best_ = now;
        best_loads_ = loads_;
        undo_.commit();
        return true;
    }

    void return_to_best() {
        undo_.roll_back();
        loads_ = best_loads_;
    }

    Routes& routes_;
    const Problem& problem_;
    const HostClass& hosts_;
    Loads& loads_;
    const PeakLimits& limits_;
    double near_bound_;
    BandwidthSample sample_;
    std::vector<EntryMover> movers_;
    std::span<EntryMover> scouted_;
    Loads seen_;  // by the scouts
    UndoLog undo_;
    Quality best_;
    Loads best_loads_;
};

}  // namespace

Quality lower_peak(Routes& routes, const HostClass& hosts, Loads& loads, const PeakLimits& limits) {
    return PeakLowering(routes, hosts, loads, limits).run();
}

}  // namespace ibweave

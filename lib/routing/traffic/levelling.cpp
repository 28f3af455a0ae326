#include "routing/traffic/levelling.h"

#include <algorithm>

#include "routing/traffic/bottlenecks.h"
#include "routing/traffic/route_finder.h"

namespace ibweave {
namespace {

double busiest_on(const Placement& placement, const SwitchPath& route) {
    double busiest = 1;
    for (const ChannelId channel : route) busiest = std::max(busiest, placement.load(channel));
    return busiest;
}

// Returns the cost that it saved.
double move_entry(Placement& placement, RouteFinder& finder, SwitchId at, double least_gain) {
    constexpr double kRounding = 1e-6;
    const SwitchPath old = placement.route_from(at);
    placement.count_work(old.length);
    if (std::ranges::none_of(old, [&](ChannelId channel) { return placement.is_overloaded(channel); }))
        return 0;
    const double before = busiest_on(placement, old);
    const double saved = placement.lift(old);
    if (const std::optional<SwitchPath> route =
            finder.cheapest(old, old.channels[0], saved * (1 - kRounding))) {
        const double cost = placement.lay(*route);
        if (cost < saved && (least_gain == 0 || busiest_on(placement, *route) <= (1 - least_gain) * before))
            return saved - cost;
        placement.lift(*route);
    }
    placement.lay(old);
    return 0;
}

class Levelling {
public:
    Levelling(Placement& placement, bool detours, double least_gain)
        : placement_(placement),
          problem_(*placement.routes().problem),
          finder_(placement, RouteFinder::Reach::FirstEntry, detours),
          least_gain_(least_gain) {}

    // Until a pass saves little, or the effort is spent.
    void descend() {
        const std::size_t most_work = placement_.work() + problem_.budget.levelling_effort;
        const double little = problem_.tuning.least_saving * static_cast<double>(problem_.graph.link_count());
        while (placement_.work() <= most_work) {
            if (pass(most_work) <= little) return;
        }
    }

    // Where no move is left that lowers the cost, the channels that slow some job grow dearer, round by
    // round.
    void press_on_bottlenecks(std::vector<float> tolls) {
        const Tuning& tuning = problem_.tuning;
        const std::size_t most_work = placement_.work() + problem_.budget.pressing_effort;
        std::vector<double> busiest = busiest_by_owner(placement_);
        double least = mean_slowdown(placement_.traffic(), busiest);
        ForwardingTables best = placement_.routes().tables;
        for (unsigned idle = 0;
             least > 1 && idle < problem_.budget.idle_pressing_rounds && placement_.work() < most_work;
             ++idle) {
            const std::vector<bool> is_bottleneck = bottlenecks(placement_, busiest);
            for (std::size_t channel = 0; channel < tolls.size(); ++channel) {
                tolls[channel] = is_bottleneck[channel]
                                     ? std::min(tolls[channel] * tuning.toll_growth, tuning.highest_toll)
                                     : std::max(1.0F, tolls[channel] * tuning.toll_decay);
            }
            placement_.set_costs(tolls, 1);
            pass(most_work);
            busiest = busiest_by_owner(placement_);
            if (const double slowdown = mean_slowdown(placement_.traffic(), busiest); slowdown < least) {
                least = slowdown;
                best = placement_.routes().tables;
                placement_.count_work(best.lid_count() * best.switch_count() / 64);
                idle = 0;
            }
        }
        placement_.routes().tables = std::move(best);
    }

private:
    // Returns the cost that it saved before the work reached `most_work`.
    double pass(std::size_t most_work) {
        const std::vector<Sink>& sinks = placement_.traffic().sinks();
        double saved = 0;
        // In their own order, the first switches' hosts would take all the moves.
        for (const unsigned index : random_.permutation(sinks.size())) {
            if (placement_.work() > most_work) break;
            placement_.focus(sinks[index]);
            for (const SwitchId at : placement_.carriers()) {
                if (placement_.weight_behind(at) > 0 && !placement_.is_pinned(at))
                    saved += move_entry(placement_, finder_, at, least_gain_);
            }
        }
        return saved;
    }

    Placement& placement_;
    const Problem& problem_;
    RouteFinder finder_;
    double least_gain_;
    Shuffler random_{3};
};

}  // namespace

void level_for_own_gain(Placement& placement, bool detours, double least_gain) {
    Levelling(placement, detours, least_gain).descend();
}

void level_fully(Placement&& placement, bool detours) {
    if (placement.peak() <= kJustFull) return;
    const Problem& problem = *placement.routes().problem;
    const std::vector<float> even(problem.graph.channel_count(), 1);
    Levelling levelling(placement, detours, 0);
    // Aiming lower at first lets spare room travel to where it is needed.
    for (const double aim : {problem.tuning.first_levelling_aim, 1.0}) {
        placement.set_costs(even, aim);
        levelling.descend();
    }
    levelling.press_on_bottlenecks(even);
}

}  // namespace ibweave

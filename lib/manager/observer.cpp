#include "manager/observer.h"

#include <cmath>

#include "analysis/metrics/permutations.h"

namespace ibweave {
namespace {

// Another engine's rule is only our guess, and its multicast trees end with a takeover.
Routing route_after(const RoutedFabric& before, const Fabric& fabric, const Engine& ours,
                    const Request& request) {
    const Previous previous{before.fabric, before.routing.tables,
                            before.routing.is_given ? nullptr : &before.routing.state};
    return route(fabric, ours, request, &previous);
}

}  // namespace

std::optional<ObservedChange> Observer::take(Sighting sighting) {
    const std::shared_ptr<const RoutedFabric> before = standing_.target;
    const Tables& tables = sighting.tables;
    const bool is_same =
        before && !tables.path_sl && before->engine.name == sighting.engine &&
        before->fabric.plan() == sighting.fabric.plan() && before->routing.tables.unicast == tables.unicast &&
        before->routing.tables.sl2vl == tables.sl2vl && before->routing.tables.multicast == tables.multicast;
    if (!is_same) {
        Engine engine = ours_;
        engine.name = sighting.engine;
        const GivenTables given{GivenTables::Use::Observe, std::move(sighting.tables)};
        Routing routing = route(sighting.fabric, engine, sighting.request, nullptr, &given);
        lost_.observe(sighting.fabric);
        standing_.target = std::make_shared<const RoutedFabric>(RoutedFabric{
            std::move(sighting.fabric), engine, std::move(sighting.request), std::move(routing)});
    }
    standing_.phase = Phase::Observing;
    standing_.last_routed = sighting.sent;
    standing_.has_reached_target = true;
    standing_.has_unknown_entries = !sighting.is_acknowledged;
    standing_.lost_switches = lost_.switches();
    standing_.lost_cables = lost_.cables();
    if (is_same || !before) return std::nullopt;

    const PlanVerdict figures = unstaged_figures(*before, *standing_.target);
    if (figures.entries == 0) return std::nullopt;
    const double seconds = std::chrono::duration<double>(sighting.sent - sighting.began).count();
    standing_.last_change = {sighting.sent, seconds, 1, figures};
    ObservedChange change{record_of(Mode::Observing, *standing_.target, figures, 1, seconds), before,
                          standing_.target};
    change.record.cause = fabric_change_words(before->fabric, change.after->fabric);
    if (figures.repaired_pairs > 0) change.record.healing_seconds = seconds;
    return change;
}

ChangeInstead repair_instead(const ObservedChange& change, const Engine& ours, const Progress& progress) {
    Request request = change.after->request;
    request.progress = progress;
    request.wish = Wish::Keep;
    const Routing routing = route_after(*change.before, change.after->fabric, ours, request);
    const PlanVerdict& figures = routing.update.verdict;
    return {routing.update.stage_count(), figures.entries, figures.moved_share(), figures.dark_pairs,
            routing.verdict.peak_load};
}

Alternative alternative_to(const std::shared_ptr<const RoutedFabric>& in_force, const Engine& ours,
                           const Progress& progress) {
    const Fabric& fabric = in_force->fabric;
    Request request = in_force->request;
    request.options.threads = 1;
    request.progress = progress;
    request.wish = Wish::Rebalance;
    request.allowed_dark_pairs = HUGE_VAL;
    const Routing best = route_after(*in_force, fabric, ours, request);
    const auto bandwidth = [&](const Routing& routing) {
        Metrics metrics;
        analysis::measure_permutations(fabric, routing.tables, 1, metrics);
        return metrics.bisection_bandwidth;
    };
    return {in_force,
            {std::string(ours.name), best.verdict.peak_load, bandwidth(best), bandwidth(in_force->routing),
             best.update.verdict.moved_share(), best.update.verdict.dark_pairs, best.update.stage_count()}};
}

}  // namespace ibweave

#include "pipeline/choice.h"

#include <algorithm>
#include <cmath>

#include "base/counts.h"

namespace ibweave {
namespace {

constexpr std::array kOptions{Option::Keep, Option::Repair, Option::Improve, Option::Fresh};

// What the change should achieve.
struct Aim {
    Option least = Option::Keep;
    double tolerance = 1;      // of imbalance
    const char* purpose = "";  // why the options before `least` fall short
};

Aim aim_in(Candidates& candidates, const Request& request) {
    const Situation now = candidates.situation();
    double tolerance = request.options.rebalance_threshold;
    // A high threshold asks for quiet, in a mass boot too.
    if (now.is_mass_boot && tolerance <= RouteOptions{}.rebalance_threshold)
        tolerance = std::min(tolerance, request.tuning.reroute.threshold_in_mass_boot);
    if (now.has_new_roles) return {Option::Fresh, tolerance, "follow the GUID files"};
    if (now.is_whole_again) return {Option::Fresh, tolerance, "are the best for the intact fabric"};
    if (now.has_gained_links) return {Option::Improve, tolerance, "use the new cables"};
    if (!candidates.can_keep_all())
        return {Option::Repair, tolerance, "keep off the parts that are out of use"};
    return {Option::Keep, tolerance};
}

struct Candidate {
    Option option;
    double imbalance;
    Routing* routing;

    std::uint64_t lost_pairs() const { return routing->verdict.hosts.lost_pairs; }
    double dark_pairs() const { return routing->update.verdict.dark_pairs; }
};

bool suffices(Option option, double imbalance, const Aim& aim) {
    return option >= aim.least && imbalance <= aim.tolerance;
}

template <class Figure>
std::vector<Candidate> with_fewest(std::vector<Candidate> candidates, Figure figure) {
    const auto fewest = std::invoke(figure, std::ranges::min(candidates, {}, figure));
    std::erase_if(candidates, [&](const Candidate& one) { return std::invoke(figure, one) > fewest; });
    return candidates;
}

// The first that suffices, or else the nearest to that.
Candidate best_of(const std::vector<Candidate>& candidates, const Aim& aim) {
    constexpr double kWorthMoving = 1.02;
    Candidate best = candidates.front();
    for (const Candidate& next : candidates) {
        if (suffices(next.option, next.imbalance, aim)) return next;
        const bool is_nearer_the_aim =
            best.option < aim.least && (best.option == Option::Keep || next.option >= aim.least);
        if (is_nearer_the_aim || next.imbalance * kWorthMoving < best.imbalance) best = next;
    }
    return best;
}

std::string forgone_words(const Candidate& taken, const Candidate& better, const Aim& aim) {
    const bool misses_purpose = taken.option < aim.least;
    return fmt::format(
        "the routes stay at a peak load of {}. Other tables {}have a peak load of {}, but {} would go dark "
        "for a "
        "moment on the way there; --lossy-threshold {:.2f} allows that",
        count_text(taken.routing->verdict.peak_load),
        misses_purpose ? aim.purpose + std::string(" and ") : "",
        count_text(better.routing->verdict.peak_load), counted(better.dark_pairs(), "host pair"),
        std::max(1.0, std::ceil(100 * taken.imbalance - 1) / 100));
}

}  // namespace

std::optional<Routing> choose(Candidates& candidates, const Request& request) {
    const Aim aim = aim_in(candidates, request);

    // Nearly always one that suffices loses nothing, and those after it need not be made.
    for (const Option option : kOptions) {
        const std::optional<double> imbalance =
            option >= aim.least ? candidates.imbalance(option, aim.tolerance) : std::nullopt;
        if (!imbalance || !suffices(option, *imbalance, aim)) continue;
        const Candidate one{option, *imbalance, candidates.verified(option)};
        if (one.routing != nullptr && one.lost_pairs() == 0 && one.dark_pairs() == 0)
            return std::move(*one.routing);
    }

    // Safety comes first, then connectivity, then the traffic that runs, and balance last.
    std::vector<Candidate> safe;
    for (const Option option : kOptions) {
        const std::optional<double> imbalance = candidates.imbalance(option, aim.tolerance);
        if (Routing* routing = imbalance ? candidates.verified(option) : nullptr)
            safe.push_back({option, *imbalance, routing});
    }
    if (safe.empty()) return std::nullopt;
    const std::vector<Candidate> connected = with_fewest(safe, &Candidate::lost_pairs);
    const Candidate gentlest = best_of(with_fewest(connected, &Candidate::dark_pairs), aim);
    const Candidate best = best_of(connected, aim);

    const double allowed = request.options.lossy_threshold;
    if (suffices(gentlest.option, gentlest.imbalance, aim) || best.dark_pairs() <= gentlest.dark_pairs())
        return std::move(*gentlest.routing);
    if (gentlest.imbalance > allowed || allowed == 1) return std::move(*best.routing);
    gentlest.routing->forgone = forgone_words(gentlest, best, aim);
    gentlest.routing->is_intermediate = gentlest.routing->update.stage_count() > 0;
    return std::move(*gentlest.routing);
}

}  // namespace ibweave

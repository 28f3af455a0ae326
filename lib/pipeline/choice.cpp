#include "pipeline/choice.h"

#include <algorithm>
#include <cmath>

#include "base/counts.h"

namespace ibweave {
namespace {

constexpr std::array kOptions{Option::Keep, Option::Repair, Option::Improve, Option::Fresh};

constexpr const char* kOffDrained = "keep off the parts that are out of use";

// What the change should achieve.
struct Aim {
    Option least = Option::Keep;
    double tolerance = 1;                 // of imbalance
    const char* purpose = "";             // why the options before `least` fall short
    bool follows_cables = false;          // some have failed, been drained or come back
    Option most_at_once = Option::Fresh;  // a later one is not taken just because it is easy to reach
};

Aim aim_in(Candidates& candidates, const Request& request) {
    const Situation now = candidates.situation();
    double tolerance = request.options.rebalance_threshold;
    // A high threshold asks for quiet, in a mass boot too.
    if (now.is_mass_boot && tolerance <= RouteOptions{}.rebalance_threshold)
        tolerance = std::min(tolerance, request.tuning.reroute.threshold_in_mass_boot);
    if (now.wish == Wish::Rebalance) return {Option::Fresh, tolerance, "are the best"};
    if (now.wish == Wish::Keep) {
        // Entries that obey no rule of ours can stay too, unless they may cross a drained part.
        const bool must_move = now.has_parts_out_of_use && !candidates.can_keep_all();
        return {.least = must_move ? Option::Repair : Option::Keep,
                .tolerance = HUGE_VAL,
                .purpose = kOffDrained,
                .most_at_once = Option::Repair};
    }
    if (now.has_new_roles) return {Option::Fresh, tolerance, "follow the GUID files"};
    if (now.is_whole_again) return {Option::Fresh, tolerance, "are the best for the intact fabric"};
    if (now.has_gained_links) return {Option::Improve, tolerance, "use the new cables", true};
    if (!candidates.can_keep_all()) return {Option::Repair, tolerance, kOffDrained, !now.is_mass_boot};
    return {Option::Keep, tolerance};
}

// What the switches that listen could serve weighs more than what only a fixed switch can.
using Losses = std::pair<std::size_t, std::uint64_t>;

Losses losses_of(const Routing& routing) {
    return {routing.gaps, routing.verdict.hosts.lost_pairs};
}

struct Candidate {
    Option option;
    double imbalance;
    Routing* routing;

    Losses losses() const { return losses_of(*routing); }
    double dark_pairs() const { return routing->update.verdict.dark_pairs; }
};

bool suffices(Option option, std::optional<double> imbalance, const Aim& aim) {
    return option >= aim.least && imbalance && *imbalance <= aim.tolerance;
}

std::vector<Candidate> all_of(Candidates& candidates, Routing* (Candidates::*make)(Option), Option first,
                              const Aim& aim) {
    std::vector<Candidate> found;
    for (const Option option : std::span(kOptions).subspan(raw(first))) {
        const std::optional<double> imbalance = candidates.imbalance(option, aim.tolerance);
        if (Routing* routing = imbalance ? (candidates.*make)(option) : nullptr)
            found.push_back({option, *imbalance, routing});
    }
    return found;
}

template <class Figure>
std::vector<Candidate> with_fewest(std::vector<Candidate> candidates, Figure figure) {
    const auto fewest = std::invoke(figure, std::ranges::min(candidates, {}, figure));
    std::erase_if(candidates, [&](const Candidate& one) { return std::invoke(figure, one) > fewest; });
    return candidates;
}

// The search for a rule starts from the stored one. Where that does harm, the entries alone may lead to a
// gentler one.
std::vector<Candidate> all_safe(Candidates& candidates, const Aim& aim) {
    std::vector<Candidate> safe = all_of(candidates, &Candidates::verified, Option::Keep, aim);
    const auto is_harmless = [](const Candidate& one) {
        return one.routing->gaps == 0 && one.dark_pairs() == 0;
    };
    if (!safe.empty() && std::ranges::any_of(with_fewest(safe, &Candidate::losses), is_harmless)) return safe;
    if (Candidates* others = candidates.from_entries_alone()) {
        std::ranges::copy(all_of(*others, &Candidates::verified, Option::Keep, aim),
                          std::back_inserter(safe));
        std::ranges::stable_sort(safe, {}, &Candidate::option);
    }
    return safe;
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
        "for a moment on the way there; --lossy-threshold {:.2f} allows that, as does `ibweave rebalance "
        "--allow-loss`",
        count_text(taken.routing->verdict.peak_load),
        misses_purpose ? aim.purpose + std::string(" and ") : "",
        count_text(better.routing->verdict.peak_load), counted(better.dark_pairs(), "host pair"),
        std::max(1.0, std::ceil(100 * taken.imbalance - 1) / 100));
}

}  // namespace

std::optional<Routing> choose(Candidates& candidates, const Request& request) {
    const Aim aim = aim_in(candidates, request);

    // Nearly always an option suffices that loses nothing on a direct way, and those after it need not be
    // made.
    for (const Option option : kOptions) {
        if (option < aim.least || option > aim.most_at_once ||
            !suffices(option, candidates.imbalance(option, aim.tolerance), aim))
            continue;
        Routing* routing = candidates.within_direct_reach(option);
        if (routing != nullptr && losses_of(*routing) == Losses{}) return std::move(*routing);
    }

    // Cables fail and come back in bursts, and a way by waypoints costs bandwidth while it lasts. So after
    // such an event the best direct change goes first, and balance follows once the fabric is quiet.
    if (aim.follows_cables) {
        std::vector<Candidate> direct = all_of(candidates, &Candidates::within_direct_reach, aim.least, aim);
        std::erase_if(direct, [](const Candidate& one) { return one.losses() != Losses{}; });
        if (!direct.empty()) {
            Routing& first = *best_of(direct, aim).routing;
            first.is_intermediate = true;
            return std::move(first);
        }
    }

    // Safety comes first, then connectivity, then the traffic that runs, and balance last.
    const std::vector<Candidate> safe = all_safe(candidates, aim);
    if (safe.empty()) return std::nullopt;
    const std::vector<Candidate> connected = with_fewest(safe, &Candidate::losses);
    const Candidate gentlest = best_of(with_fewest(connected, &Candidate::dark_pairs), aim);
    const Candidate best = best_of(connected, aim);
    if (suffices(gentlest.option, gentlest.imbalance, aim) || best.dark_pairs() <= gentlest.dark_pairs())
        return std::move(*gentlest.routing);

    const double allowed = request.options.lossy_threshold;
    if (gentlest.imbalance > allowed || allowed == 1 || best.dark_pairs() <= request.allowed_dark_pairs)
        return std::move(*best.routing);
    gentlest.routing->forgone = forgone_words(gentlest, best, aim);
    gentlest.routing->is_intermediate = gentlest.routing->update.stage_count() > 0;
    return std::move(*gentlest.routing);
}

}  // namespace ibweave

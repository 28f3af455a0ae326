#include "failures/ranking.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <limits>
#include <map>
#include <span>
#include <tuple>

#include "base/parallel.h"
#include "base/shuffler.h"
#include "failures/cut_bounds.h"
#include "failures/cut_off.h"
#include "failures/twins.h"

namespace ibweave::failures {
namespace {

// A loss that cuts off hosts is ranked by those, so its peak load is of less interest.
constexpr std::size_t kTurnsPerCuttingLoss = 8;
// As routing_effort() counts: for one loss of each group, and for their twins.
constexpr std::size_t kRankingEffort = 4'000'000'000, kSecondOpinionEffort = 500'000'000;
// Those that are rerouted in whole before the rest are estimated, and their effort.
constexpr std::size_t kWholeReroutes = 64, kWholeRerouteEffort = 400'000'000;
// Larger tables are not worth a copy for each thread.
constexpr std::size_t kMostEntriesSideBySide = std::size_t{16} << 20;

// The host pairs whose routes the loss breaks.
ByLoss<double> carried_pairs(const RoutedFabric& intact) {
    ByLoss<double> pairs(intact.fabric);
    for (ChannelId id{0}; id < intact.routing.verdict.load.size(); ++id) {
        const Channel& channel = intact.fabric.channels()[id];
        if (!channel.joins_switches()) continue;
        pairs.switches[channel.from] += intact.routing.verdict.load[id];
        pairs.cables[channel.cable] += intact.routing.verdict.load[id];
    }
    return pairs;
}

// Neighbours tend to fare alike, so all but the first are shuffled to make a fair sample.
void spread_sample(std::vector<Casualty>& members) {
    const std::vector<Casualty> sorted = members;
    const std::vector<unsigned> order = Shuffler(1).permutation(members.size() - 1);
    for (std::size_t turn = 0; turn < order.size(); ++turn) members[1 + turn] = sorted[1 + order[turn]];
}

// Those that are likely to raise the load most come first, as does the likeliest of each group.
std::vector<Twins> suspects(const RoutedFabric& intact) {
    const Fabric& fabric = intact.fabric;
    const ByLoss<unsigned> cut_off = hosts_cut_off(fabric), twins = find_twins(fabric, intact.request.roles);
    const ByLoss<CutBound> bounds = cut_bounds(fabric, cut_off);
    const ByLoss<double> carried = carried_pairs(intact);
    std::vector<Loss> losses = all_losses(fabric);
    std::ranges::stable_sort(losses, std::greater{}, [&](Loss loss) {
        return std::tuple(cut_off[loss], bounds[loss].peak, bounds[loss].nearby, carried[loss]);
    });
    std::vector<Twins> groups;
    std::map<std::pair<bool, unsigned>, std::size_t> places;
    for (const Loss loss : losses) {
        const auto [place, is_new] = places.try_emplace({loss.is_switch(), twins[loss]}, groups.size());
        if (is_new) groups.push_back({.hosts_cut_off = cut_off[loss], .load_bound = bounds[loss].peak});
        groups[place->second].members.push_back({loss});
    }
    for (Twins& group : groups) spread_sample(group.members);
    return groups;
}

// One of each group before a second of any. Switches and cables, with and without hosts cut off, take turns.
std::vector<Casualty*> in_order_of_need(std::vector<Twins>& groups) {
    using Turn = std::pair<std::size_t, std::size_t>;
    std::vector<std::pair<Turn, Casualty*>> queue;
    std::map<std::pair<bool, bool>, std::size_t> turns;
    for (Twins& group : groups) {
        const bool cuts_off = group.hosts_cut_off > 0;
        std::size_t& turn = turns[{group.worst().loss.is_switch(), cuts_off}];
        for (std::size_t round = 0; round < group.members.size(); ++round)
            queue.emplace_back(Turn{round, turn}, &group.members[round]);
        turn += cuts_off ? kTurnsPerCuttingLoss : 1;
    }
    std::ranges::stable_sort(queue, {}, [](const auto& entry) { return entry.first; });
    std::vector<Casualty*> order;
    order.reserve(queue.size());
    for (const auto& [turn, casualty] : queue) order.push_back(casualty);
    return order;
}

// `done` counts those before these. Returns the effort.
std::size_t reroute_all(const Rerouter& rerouter, Aftermath (Rerouter::*reroute)(Loss, unsigned) const,
                        std::span<Casualty* const> casualties, std::size_t done) {
    const Fabric& fabric = rerouter.intact().fabric;
    const unsigned threads = rerouter.intact().request.options.threads;
    const bool side_by_side = fabric.switches().size() * raw(fabric.top_lid()) <= kMostEntriesSideBySide;
    std::atomic<std::size_t> effort = 0;
    parallel_for(casualties.size(), side_by_side ? threads : 1, [&](std::size_t turn, unsigned) {
        rerouter.intact().request.progress.note(fmt::format("rerouting after loss {}", done + turn + 1));
        Casualty& casualty = *casualties[turn];
        effort +=
            casualty.aftermath.emplace((rerouter.*reroute)(casualty.loss, side_by_side ? 1 : threads)).effort;
    });
    return effort;
}

struct Spending {
    std::size_t effort = 0;
    std::size_t losses = 0;
};

// An estimate keeps the kind of routes that the fabric has. Where the first reroutes have tried detours in
// their place, it would be far off.
bool is_time_for_estimates(const Rerouter& rerouter, const Spending& spent) {
    return rerouter.may_take_seconds() ||
           ((spent.losses >= kWholeReroutes || spent.effort >= kWholeRerouteEffort) &&
            spent.effort <= 2 * spent.losses * rerouter.round().effort());
}

// A loss can make routing far costlier than it was, so the batches start small. Their sizes do not follow the
// number of threads.
void reroute_within(std::size_t allowed, const Rerouter& rerouter, std::span<Casualty* const> queue,
                    Spending& all) {
    constexpr std::size_t kFirstBatch = 2;
    std::size_t spent = 0, each = routing_effort(rerouter.intact());
    for (std::size_t done = 0; done < queue.size() && spent < allowed;) {
        const std::size_t affordable = 1 + (allowed - spent) / std::max<std::size_t>(each, 1);
        const std::size_t batch = std::min({queue.size() - done, std::max(done, kFirstBatch), affordable});
        const std::size_t effort = reroute_all(
            rerouter, is_time_for_estimates(rerouter, all) ? &Rerouter::soon_after : &Rerouter::after,
            queue.subspan(done, batch), all.losses);
        all = {all.effort + effort, all.losses + batch};
        spent += effort;
        done += batch;
        each = spent / done;
    }
}

// A loss that takes the root of the rule leaves a quick repair far behind the plugin, which then routes in
// full. Such figures would head the list, so the worst are replaced.
void reroute_outliers(const Rerouter& rerouter, std::vector<Twins>& groups, std::size_t done) {
    constexpr std::size_t kMostOutliers = 4;
    constexpr double kFarBehind = 1.25;
    std::multimap<double, Casualty*, std::greater<>> by_excess;
    const double intact_peak = rerouter.intact_peak().by_speed;
    for (Twins& group : groups) {
        const double usual = std::max(intact_peak, group.load_bound);
        for (Casualty& each : group.members) {
            if (each.aftermath && each.aftermath->by == Reckoning::QuickRepair &&
                each.aftermath->peak.by_speed > kFarBehind * usual)
                by_excess.emplace(each.aftermath->peak.by_speed / usual, &each);
        }
    }
    std::vector<Casualty*> worst;
    for (auto next = by_excess.begin(); next != by_excess.end() && worst.size() < kMostOutliers; ++next)
        worst.push_back(next->second);
    reroute_all(rerouter, &Rerouter::afresh_after, worst, done);
}

// Higher is worse. A refusal leaves the fault unrepaired. Where a bottleneck sets the peak, the rest decides.
std::pair<double, double> severity(const Casualty& casualty, double otherwise) {
    if (!casualty.aftermath) return {otherwise, 0};
    const PeakLoad& peak = casualty.aftermath->peak;
    return {casualty.aftermath->refusal.empty() ? peak.by_speed : std::numeric_limits<double>::infinity(),
            peak.rest};
}

}  // namespace

std::size_t Twins::rerouted_count() const {
    return std::ranges::count_if(members, [](const Casualty& each) { return each.aftermath.has_value(); });
}

std::vector<Twins> rank_losses(const Rerouter& rerouter, std::optional<std::size_t> reroutes) {
    std::vector<Twins> groups = suspects(rerouter.intact());
    const std::vector<Casualty*> order = in_order_of_need(groups);
    const std::span queue(order);
    if (reroutes) {
        reroute_all(rerouter, &Rerouter::after, queue.first(std::min(*reroutes, queue.size())), 0);
    } else {
        Spending spending;
        reroute_within(kRankingEffort, rerouter, queue.first(groups.size()), spending);
        const std::size_t left = kRankingEffort - std::min(kRankingEffort, spending.effort);
        reroute_within(std::min(left, kSecondOpinionEffort), rerouter, queue.subspan(groups.size()),
                       spending);
        reroute_outliers(rerouter, groups, spending.losses);
    }

    for (Twins& group : groups) {
        std::ranges::stable_sort(group.members, std::greater{},
                                 [](const Casualty& casualty) { return severity(casualty, -1); });
    }
    std::ranges::stable_sort(groups, std::greater{}, [](const Twins& group) {
        return std::pair(group.hosts_cut_off, severity(group.worst(), group.load_bound));
    });
    return groups;
}

}  // namespace ibweave::failures

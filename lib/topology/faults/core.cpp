// Peels off the switches that dangle, lifts or exchanges the cables that look misplaced, and lets each family
// of topologies explain what is left. The explanation with the fewest departures wins.
#include "topology/faults/core.h"

#include <algorithm>
#include <map>
#include <set>

#include "topology/faults/evidence.h"
#include "topology/faults/exchanges.h"
#include "topology/faults/fit.h"
#include "topology/faults/odd_cables.h"
#include "topology/faults/peeling.h"
#include "topology/faults/swaps.h"

namespace ibweave {
namespace {

constexpr std::size_t kMostCablesToLiftAlone = 8;
// Two missing and two in surplus.
constexpr std::size_t kSwapDepartures = 4;
// One exchange can make something regular of any smaller graph.
constexpr std::size_t kFewestCablesToExchange = 28;
constexpr std::size_t kFewExchanges = 2;
constexpr std::size_t kMostExchangesToTry = 32;
// Up to this many, the search may be thorough and still cost little beside routing.
constexpr std::size_t kFewCables = 256;
// A switch with hosts is more likely to have lost cables than to be a stray.
constexpr std::size_t kStrayWithHostsDepartures = 3;

bool lists(const Miscabling& faults, const MissingCable& gap) {
    return std::ranges::any_of(faults.missing, [&](const MissingCable& own) {
        return pair_of(own.a, own.b) == pair_of(gap.a, gap.b) && own.count == gap.count;
    });
}

// Parallel cables count as the same.
SwitchPairs::value_type ends_of(const Fabric& fabric, ChannelId id) {
    return pair_of(fabric.channels()[id].from, fabric.channels()[id].to);
}

void keep_agreed(const Fabric& fabric, Miscabling& faults, const Miscabling& rival) {
    const auto is_disputed = [&](ChannelId id) {
        return std::ranges::none_of(
            rival.surplus, [&](ChannelId other) { return ends_of(fabric, other) == ends_of(fabric, id); });
    };
    std::ranges::copy_if(faults.surplus, std::back_inserter(faults.disputed), is_disputed);
    faults.unexplained +=
        std::erase_if(faults.missing, [&](const MissingCable& gap) { return !lists(rival, gap); }) +
        std::erase_if(faults.surplus, is_disputed);
}

// A swap is sure if every reading has it.
std::vector<SwappedCables> swaps_among(const Fabric& fabric, const std::vector<Fit>& rivals) {
    std::map<std::set<SwitchPairs::value_type>, std::pair<SwappedCables, std::size_t>> votes;
    for (const Fit& rival : rivals) {
        for (const SwappedCables& swap : rival.shape.miscabling.swapped) {
            const Channel& first = fabric.channels()[swap.first];
            const Channel& second = fabric.channels()[swap.second];
            const std::set key{pair_of(first.from, first.to), pair_of(second.from, second.to),
                               pair_of(first.from, second.to), pair_of(second.from, first.to)};
            votes.try_emplace(key, swap, 0).first->second.second += !swap.one_of_several;
        }
    }
    std::vector<SwappedCables> swaps;
    swaps.reserve(votes.size());
    for (const auto& [ends, vote] : votes)
        swaps.push_back({vote.first.first, vote.first.second, vote.second < rivals.size()});
    return swaps;
}

bool has_groups(const Shape& shape) {
    return shape.kind == ShapeKind::Dragonfly || shape.kind == ShapeKind::Megafly;
}

bool has_swap(const Fit& fit) {
    return !fit.shape.miscabling.swapped.empty();
}

// The best readings of one graph.
class Readings {
public:
    explicit Readings(const SwitchGraph& graph) : graph_(graph) {
        for (const Family family : kFamilies) {
            if (best_.empty() || best_.front().departures > 0) consider(fit_family(graph, family));
        }
        if (is_settled()) return;
        const OddCables odd = find_odd_cables(graph_);
        lift(odd);
        if (best_.empty() || (best_.front().departures >= kSwapDepartures && !is_settled())) exchange(odd);
    }

    std::optional<Fit> verdict() const {
        if (best_.empty()) return std::nullopt;
        std::vector<Fit> rivals = best_;
        const auto prefer = [&](const auto& is_likelier) {
            if (rivals.size() > 1 && std::ranges::any_of(rivals, is_likelier))
                std::erase_if(rivals, std::not_fn(is_likelier));
        };
        prefer(has_swap);  // one slip, not four
        prefer([&](const Fit& fit) { return follows_names(graph_, fit.shape.miscabling); });
        Fit fit = std::ranges::min(rivals, {}, &Fit::family);
        Miscabling& faults = fit.shape.miscabling;
        std::erase_if(rivals, [&](const Fit& rival) {
            return rival.family != fit.family && cable_count(rival.shape.miscabling) == 0;
        });
        for (const Fit& rival : rivals) keep_agreed(graph_.fabric(), faults, rival.shape.miscabling);
        faults.swapped = swaps_among(graph_.fabric(), rivals);
        return fit;
    }

private:
    void consider(std::optional<Fit> fit) {
        if (!fit || (!best_.empty() && fit->departures > best_.front().departures)) return;
        if (!best_.empty() && fit->departures < best_.front().departures) best_.clear();
        best_.push_back(std::move(*fit));
    }

    bool is_small() const { return graph_.link_count() <= 2 * kFewCables; }

    // Twins could dispute a swap, but in a large fabric it costs too much to look for them outside a KNS.
    bool is_settled() const {
        if (best_.empty()) return false;
        const Fit& fit = best_.front();
        const Miscabling& faults = fit.shape.miscabling;
        return !fit.has_doubts ||
               (!is_small() && fit.family != Family::Kns && !faults.surplus.empty() &&
                faults.surplus.size() == 2 * faults.swapped.size() && fit.departures == cable_count(faults));
    }

    std::vector<Family> families_to_retry() const {
        if (is_small() || best_.empty()) {
            // A ring with a chord is also a shorter ring with a detour, so only a whole one is named.
            return {std::begin(kFamilies) + 1, std::end(kFamilies)};
        }
        if (best_.front().family == Family::Dragonfly) return {Family::HyperX, Family::Dragonfly};
        return {best_.front().family};
    }

    void lift(const OddCables& odd) {
        const SwitchPairs& pairs = odd.pairs;
        // It does no harm to lift a few cables too many: they fill their own gaps.
        const std::size_t growth = is_small() ? 2 : 4;
        for (std::size_t count = 1; count < growth * pairs.size() && !is_settled(); count *= growth) {
            const SwitchPairs lifted(pairs.begin(), pairs.begin() + std::min(count, pairs.size()));
            for (const Family family : families_to_retry()) consider(fit_family(graph_, family, lifted));
        }
        // Except in a KNS, where all cables of a square are equally odd, and one of them must go.
        if (!is_small() && !odd.is_sparse) return;
        const std::vector<Family> families = is_small() ? families_to_retry() : std::vector{Family::Kns};
        for (std::size_t i = 1; i < std::min(kMostCablesToLiftAlone, pairs.size()); ++i) {
            for (const Family family : families) consider(fit_family(graph_, family, {pairs[i]}));
        }
    }

    void exchange(const OddCables& odd) {
        if (graph_.link_count() < 2 * kFewestCablesToExchange) return;
        std::vector<SwappedCables> swaps = likely_swaps(graph_, odd.pairs);
        if (!is_small() && !odd.is_sparse && swaps.size() > kFewExchanges) swaps.resize(kFewExchanges);
        if (!best_.empty()) {
            const Miscabling& faults = best_.front().shape.miscabling;
            if (faults.missing.size() <= 2 && faults.swapped.empty()) {
                std::ranges::copy(swaps_into_gaps(graph_, faults), std::back_inserter(swaps));
                swaps.resize(std::min(swaps.size(), kMostExchangesToTry));
            }
        }
        try_each(swaps);
        const auto repaired = std::ranges::find_if(best_, has_swap);
        if (repaired != best_.end()) try_each(alike_between_groups(repaired->shape));
    }

    // Any cable between two groups can stand in for another, so a swap may not be the only one that repairs
    // them.
    std::vector<SwappedCables> alike_between_groups(const Shape& shape) const {
        if (!has_groups(shape)) return {};
        const auto groups_of = [&](const SwappedCables& swap) {
            std::multiset<std::multiset<int>> groups;
            for (const ChannelId id : {swap.first, swap.second})
                groups.insert(std::multiset{shape.coordinates[graph_.fabric().channels()[id].from][0],
                                            shape.coordinates[graph_.target(id)][0]});
            return groups;
        };
        std::vector<SwappedCables> swaps = swaps_into_gaps(graph_, shape.miscabling);
        std::erase_if(swaps, [&](const SwappedCables& swap) {
            return groups_of(swap) != groups_of(shape.miscabling.swapped.front());
        });
        return swaps;
    }

    void try_each(const std::vector<SwappedCables>& swaps) {
        for (const SwappedCables& swap : swaps) {
            if (!tried_.emplace(swap.first, swap.second).second) continue;
            const Fabric repaired = exchanged(graph_.fabric(), swap);
            const SwitchGraph graph = SwitchGraph::cabled(repaired);
            for (const Family family : families_to_retry())
                consider(before_exchange(fit_family(graph, family), swap));
        }
    }

    // A reading that needs an exchange must leave no other doubt.
    std::optional<Fit> before_exchange(std::optional<Fit> fit, const SwappedCables& swap) const {
        if (!fit || fit->has_doubts || fit->departures > cable_count(fit->shape.miscabling))
            return std::nullopt;
        const Channel& first = graph_.fabric().channels()[swap.first];
        const Channel& second = graph_.fabric().channels()[swap.second];
        // Any cable between two groups could be one of these; the audit of groups lists them where they are
        // few.
        const auto is_global = [&](SwitchId a, SwitchId b) {
            return fit->shape.coordinates[a] != fit->shape.coordinates[b];
        };
        if (has_groups(fit->shape) && is_global(first.from, second.to) && is_global(second.from, first.to))
            return std::nullopt;
        Miscabling& faults = fit->shape.miscabling;
        faults.missing.insert(faults.missing.end(), {{first.from, second.to}, {second.from, first.to}});
        faults.surplus = {std::min(swap.first, first.reverse), std::min(swap.second, second.reverse)};
        faults.swapped = {swap};
        fit->departures += kSwapDepartures;
        fit->has_doubts = true;
        return fit;
    }

    const SwitchGraph& graph_;
    std::set<std::pair<ChannelId, ChannelId>> tried_;
    std::vector<Fit> best_;  // all with the same number of departures
};

std::optional<Fit> fit_without(const SwitchGraph& graph, const std::vector<SwitchId>& strays) {
    if (strays.empty()) return Readings(graph).verdict();
    const Peeled peeled(graph.fabric(), strays);
    std::optional<Fit> fit = Readings(SwitchGraph::cabled(peeled.core())).verdict();
    if (!fit) return fit;
    fit->shape = peeled.on_whole_fabric(fit->shape);
    for (const SwitchId at : strays) fit->departures += graph.hosts(at) > 0 ? kStrayWithHostsDepartures : 1;
    return fit;
}

}  // namespace

Shape find_core(const SwitchGraph& cabled) {
    if (cabled.fabric().component_count() != 1) return nameless_shape(cabled.size());
    std::optional<Fit> best;
    for (const std::vector<SwitchId>& strays : choices_of_strays(cabled)) {
        // On a tie, strays are likelier than a misplaced cable.
        const std::size_t to_beat = best ? best->departures + best->has_doubts : SIZE_MAX;
        if (strays.size() >= to_beat) continue;
        std::optional<Fit> fit = fit_without(cabled, strays);
        if (fit && fit->departures < to_beat) best = std::move(fit);
    }
    return best ? best->shape : nameless_shape(cabled.size());
}

}  // namespace ibweave

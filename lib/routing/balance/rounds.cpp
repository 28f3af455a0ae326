#include "routing/balance/rounds.h"

#include <fmt/format.h>

#include <algorithm>

#include "routing/trees/cheapest_tree.h"

namespace ibweave {
namespace {

// Takes each tree out of the loads, builds it again at the present prices, and puts it back.
template <class Builder>
class Rounds {
public:
    Rounds(Routes& routes, Loads loads)
        : routes_(routes),
          model_(routes.problem->model),
          builder_(routes),
          weigher_(routes),
          loads_(std::move(loads)),
          prices_(loads_.size()) {
        const Senders& senders = routes.problem->demand.leading();
        one_sender_ = static_cast<double>(senders.total) / std::max<std::size_t>(1, senders.switches.size());
    }

    // With `by_switch`, the hosts of a switch share one tree, as they must have done so far.
    void run(std::span<const Destination> hosts, PriceCurve curve, bool by_switch = false) {
        for (ChannelId channel{0}; channel < loads_.size(); ++channel) reprice(channel, curve);
        for (std::size_t first = 0, end = 0; first < hosts.size(); first = end) {
            const Destination& to = hosts[first];
            double share = 0;
            for (; end == first || (by_switch && end < hosts.size() && hosts[end].at == to.at); ++end)
                share += hosts[end].share();
            if (routes_.tree(to)[to.at] != kNoPort) add_tree(to, -share, curve);
            builder_.build(to, prices_);
            add_tree(to, share, curve);
            for (const Destination& other : hosts.subspan(first + 1, end - first - 1)) {
                std::ranges::copy(routes_.tree(to), routes_.tree(other).begin());
                routes_.tree(other)[to.at] = other.exit;
            }
        }
    }

    const Builder& builder() const { return builder_; }
    Loads& loads() { return loads_; }
    const Loads& loads() const { return loads_; }

private:
    // With one more sender's load, so that a slow link costs more even while it is idle.
    void reprice(ChannelId channel, PriceCurve curve) {
        prices_[channel] = model_.price(channel, loads_[channel] + one_sender_, curve);
    }

    void add_tree(const Destination& to, double share, PriceCurve curve) {
        weigher_.weigh(to, [&](ChannelId channel, std::uint32_t weight) {
            loads_[channel] += share * weight;
            reprice(channel, curve);
        });
    }

    Routes& routes_;
    const LoadModel& model_;
    Builder builder_;
    TreeWeigher weigher_;
    Loads loads_;
    std::vector<float> prices_;
    double one_sender_ = 1;
};

void add_loads(Loads& loads, const Loads& more) {
    std::ranges::transform(loads, more, loads.begin(), std::plus());
}

// Two sides each take half of the switches' hosts, and swap loads after every few switches. There are two at
// any thread count, so tables stay the same.
template <class Builder>
class PairedRounds {
public:
    PairedRounds(Routes& routes, const HostClass& hosts)
        : workers_(routes.problem->workers), sides_{Side(routes), Side(routes)} {
        for (auto first = hosts.begin(); first != hosts.end();) {
            auto end = first;
            for (unsigned i = 0; i < routes.problem->budget.switches_between_swaps && end != hosts.end(); ++i)
                end = std::find_if(end, hosts.end(),
                                   [at = end->at](const Destination& to) { return to.at != at; });
            batches_.emplace_back(first, end);
            first = end;
        }
    }

    void run(PriceCurve curve = {}, bool by_switch = false) {
        const std::size_t half = (batches_.size() + 1) / 2;
        for (std::size_t step = 0; step < half; ++step, turn_ ^= 1) {
            workers_.for_each(2, [&](std::size_t index, unsigned) {
                Side& side = sides_[index];
                add_loads(side.rounds.loads(), sides_[1 - index].change[turn_ ^ 1]);
                Loads& change = side.change[turn_] = side.rounds.loads();
                if (step + index * half < batches_.size())
                    side.rounds.run(batches_[step + index * half], curve, by_switch);
                std::transform(side.rounds.loads().begin(), side.rounds.loads().end(), change.begin(),
                               change.begin(), std::minus());
            });
        }
    }

    std::size_t work() const { return sides_[0].rounds.builder().work() + sides_[1].rounds.builder().work(); }

    Loads loads() const {
        Loads all = sides_[0].rounds.loads();
        add_loads(all, sides_[1].change[turn_ ^ 1]);
        return all;
    }

private:
    struct alignas(64) Side {
        explicit Side(Routes& routes)
            : rounds(routes, Loads(routes.graph().channel_count())), change{rounds.loads(), rounds.loads()} {}
        Rounds<Builder> rounds;
        std::array<Loads, 2> change;  // one is written while the other side reads the last
    };

    const Workers& workers_;
    std::array<Side, 2> sides_;
    std::vector<std::span<const Destination>> batches_;
    std::size_t turn_ = 0;
};

// The mean load if all hosts took their shortest legal routes.
float expected_load(const Routes& routes, const HostClass& hosts) {
    double hops = 0;
    for (const Destination& to : hosts) {
        const std::span<const std::uint8_t> from = routes.shortest.hops(to.at);
        const Senders& senders = routes.problem->demand.toward(to);
        for (const SwitchId source : senders.switches) {
            if (from[source] != ShortestTrees::kUnreached)
                hops += to.share() * senders.weight[source] * from[source];
        }
    }
    return static_cast<float>(1 + hops / (routes.graph().link_count() + 1));
}

// A tree counts as routed, and as part of the loads, once its last entry is set.
void forget_trees(Routes& routes, const HostClass& hosts) {
    for (const Destination& to : hosts) routes.tree(to)[to.at] = kNoPort;
}

PriceCurve curve_from_usual(const Tuning& tuning, float usual_load, unsigned power) {
    return {.scale = tuning.steep_from_usual * usual_load, .base = tuning.base_price, .power = power};
}

// The power of that round of a full balancing.
unsigned power_in(const Problem& problem, unsigned round) {
    const Tuning& tuning = problem.tuning;
    return tuning.first_power +
           (tuning.last_power - tuning.first_power) * round / (problem.budget.detour_rounds - 1);
}

bool is_worth_pairing(const Problem& problem) {
    return problem.demand.leading().switches.size() >= problem.budget.sources_for_pairing &&
           problem.roles.routed_first.empty();
}

Loads run_ever_steeper(const Routes& routes, const HostClass& hosts,
                       const std::function<Loads(PriceCurve, bool by_switch)>& run_round) {
    const Problem& problem = *routes.problem;
    const Tuning& tuning = problem.tuning;
    const std::size_t affordable = problem.budget.detour_effort / (hosts.size() * problem.tree_effort() + 1);
    const bool is_hurried = affordable < problem.budget.detour_rounds;
    const unsigned count = is_hurried ? 1 + std::max<unsigned>(affordable, 1) : problem.budget.detour_rounds;
    PriceCurve curve = curve_from_usual(tuning, expected_load(routes, hosts), tuning.first_power);
    Loads loads;
    for (unsigned round = 0; round < count; ++round) {
        problem.progress.note(fmt::format("balancing, round {} of {}", round + 1, count));
        curve.power = power_in(problem, round);
        const bool by_switch = is_hurried && round == 0;
        loads = run_round(curve, by_switch);
        // Shared trees pile up, so their peak says nothing of the next.
        if (!by_switch)
            curve.scale = tuning.steep_from_peak * static_cast<float>(1 + problem.model.peak(loads));
    }
    return loads;
}

}  // namespace

Loads balance_minimal(Routes& routes, const HostClass& hosts) {
    const Budget& budget = routes.problem->budget;
    if (is_worth_pairing(*routes.problem)) {
        PairedRounds<MinimalTreeBuilder> paired(routes, hosts);
        for (unsigned round = 0; round < budget.minimal_rounds && paired.work() <= budget.minimal_effort;
             ++round)
            paired.run();
        return paired.loads();
    }
    Rounds<MinimalTreeBuilder> rounds(routes, Loads(routes.graph().channel_count()));
    for (unsigned round = 0; round < budget.minimal_rounds; ++round) {
        rounds.run(hosts, {});
        if (!rounds.builder().had_choice() || rounds.builder().work() > budget.minimal_effort) break;
    }
    return std::move(rounds.loads());
}

Loads balance_with_detours(Routes& routes, const HostClass& hosts) {
    forget_trees(routes, hosts);
    if (is_worth_pairing(*routes.problem)) {
        PairedRounds<DetourTreeBuilder> paired(routes, hosts);
        return run_ever_steeper(routes, hosts, [&](PriceCurve curve, bool by_switch) {
            paired.run(curve, by_switch);
            return paired.loads();
        });
    }
    Rounds<DetourTreeBuilder> rounds(routes, Loads(routes.graph().channel_count()));
    return run_ever_steeper(routes, hosts, [&](PriceCurve curve, bool by_switch) {
        rounds.run(hosts, curve, by_switch);
        return rounds.loads();
    });
}

float trial_with_detours(Routes& routes, const HostClass& sample) {
    const Problem& problem = *routes.problem;
    Rounds<DetourTreeBuilder> rounds(routes, Loads(routes.graph().channel_count()));
    forget_trees(routes, sample);
    float usual_load = expected_load(routes, sample);
    for (unsigned round = 0; round < problem.budget.trial_rounds; ++round) {
        rounds.run(sample, curve_from_usual(problem.tuning, usual_load, power_in(problem, round)));
        usual_load = problem.model.typical(rounds.loads());
    }
    return usual_load;
}

void add_destinations(Routes& routes, const HostClass& added, bool detours, Loads& loads) {
    const Problem& problem = *routes.problem;
    forget_trees(routes, added);
    if (detours) {
        const float usual_load = std::max(expected_load(routes, added), problem.model.typical(loads));
        Rounds<DetourTreeBuilder> rounds(routes, std::move(loads));
        rounds.run(added, curve_from_usual(problem.tuning, usual_load, problem.tuning.first_power));
        loads = std::move(rounds.loads());
    } else {
        Rounds<MinimalTreeBuilder> rounds(routes, std::move(loads));
        rounds.run(added, {});
        loads = std::move(rounds.loads());
    }
}

}  // namespace ibweave

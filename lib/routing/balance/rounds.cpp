#include "routing/balance/rounds.h"

#include <algorithm>

#include "fabric/parallel.h"
#include "routing/trees/cheapest_tree.h"

namespace ibweave {
namespace {

// What a channel costs: base + x + x^power, where x is its scaled load over `scale`.
struct CostCurve {
    float scale = 1;
    float base = 0;

    unsigned power = 0;  // 0 leaves the last term out

    float operator()(float scaled) const {
        constexpr float kHighest = 64;  // keeps sums along a path finite
        const float x = scaled / scale;
        float steep = power > 0 ? 1 : 0;
        for (unsigned i = 0; i < power; ++i) steep *= std::min(x, kHighest);
        return base + x + steep;
    }
};

template <class Builder>
class Rounds {
public:
    Rounds(Routes& routes, Loads loads)
        : routes_(routes),
          builder_(routes),
          flow_(*routes.problem),
          loads_(std::move(loads)),
          cost_(loads_.size()) {
        const Problem& problem = *routes.problem;
        one_source_ = static_cast<double>(problem.fabric().hosts().size()) /
                      std::max<std::size_t>(1, problem.sources.size());
    }

    void run(std::span<const Destination> hosts, const CostCurve& curve) {
        price_by(curve);
        rebuild(hosts);
    }

    void price_by(const CostCurve& curve) {
        curve_ = curve;
        for (const Link& link : routes_.graph().all_links()) reprice(link.channel);
    }

    void rebuild(std::span<const Destination> hosts) {
        for (const Destination& to : hosts) {
            if (routes_.tree(to)[to.at] != kNoPort) add_tree(to, -to.share());
            builder_.build(to, cost_);
            add_tree(to, to.share());
        }
    }

    // Takes in what another has routed meanwhile, under the default curve.
    void catch_up(const Loads& change) {
        for (ChannelId channel{0}; channel < change.size(); ++channel) loads_[channel] += change[channel];
        const float* rate_factor = routes_.problem->rate_factor.data();
        for (ChannelId channel{0}; channel < change.size(); ++channel) {
            cost_[channel] = static_cast<float>(loads_[channel] + one_source_) * rate_factor[channel];
        }
    }

    const Builder& builder() const { return builder_; }
    Loads& loads() { return loads_; }

private:
    // With one more source's load, so that a slow link costs more even while it is idle.
    void reprice(ChannelId channel) {
        cost_[channel] =
            curve_(static_cast<float>(loads_[channel] + one_source_) * routes_.problem->rate_factor[channel]);
    }

    void add_tree(const Destination& to, double weight) {
        const ConstTree tree = routes_.tree(to);
        flow_.trace(tree, to.at);
        for (const SwitchId at : flow_.carriers()) {
            const ChannelId channel = routes_.graph().channel(at, tree[at]);
            loads_[channel] += weight * flow_.hosts_behind(at);
            reprice(channel);
        }
    }

    Routes& routes_;
    Builder builder_;
    TreeFlow flow_;
    Loads loads_;
    std::vector<float> cost_;
    CostCurve curve_;
    double one_source_ = 1;
};

// Two workers each take half of the switches' hosts, and swap loads after each switch. In a large fabric one
// switch's hosts are too few to mislead the other. There are two at any thread count, so tables stay the
// same.
class PairedRounds {
public:
    PairedRounds(Routes& routes, const HostClass& hosts)
        : threads_(std::min(2U, worker_count(routes.problem->threads))), sides_{Side(routes), Side(routes)} {
        for (auto first = hosts.begin(); first != hosts.end();) {
            const auto end =
                std::find_if(first, hosts.end(), [&](const Destination& to) { return to.at != first->at; });
            batches_.emplace_back(first, end);
            first = end;
        }
    }

    void run() {
        const std::size_t half = (batches_.size() + 1) / 2;
        for (std::size_t step = 0; step < half; ++step, turn_ ^= 1) {
            parallel_for(2, threads_, [&](std::size_t index, unsigned) {
                Side& side = sides_[index];
                side.rounds.catch_up(sides_[1 - index].change[turn_ ^ 1]);
                Loads& change = side.change[turn_] = side.rounds.loads();
                if (step + index * half < batches_.size()) side.rounds.rebuild(batches_[step + index * half]);
                std::transform(side.rounds.loads().begin(), side.rounds.loads().end(), change.begin(),
                               change.begin(), std::minus());
            });
        }
    }

    std::size_t work() const { return sides_[0].rounds.builder().work() + sides_[1].rounds.builder().work(); }

    Loads loads() && {
        sides_[0].rounds.catch_up(sides_[1].change[turn_ ^ 1]);
        return std::move(sides_[0].rounds.loads());
    }

private:
    struct alignas(64) Side {
        explicit Side(Routes& routes)
            : rounds(routes, Loads(routes.graph().channel_count())), change{rounds.loads(), rounds.loads()} {}
        Rounds<MinimalTreeBuilder> rounds;
        std::array<Loads, 2> change;  // one is written while the other side reads the last
    };

    unsigned threads_;
    std::array<Side, 2> sides_;
    std::vector<std::span<const Destination>> batches_;
    std::size_t turn_ = 0;
};

// Between the mean scaled load and the peak: the mean that a flow meets.
float typical_scaled_load(const Problem& problem, const Loads& loads) {
    double sum = 0;
    double weighted = 0;
    for (const Link& link : problem.graph.all_links()) {
        sum += loads[link.channel];
        weighted += loads[link.channel] * loads[link.channel] * problem.rate_factor[link.channel];
    }
    return sum > 0 ? static_cast<float>(weighted / sum) : 1;
}

// The mean load if all hosts took their shortest legal routes.
float expected_load(const Routes& routes, const HostClass& hosts) {
    double hops = 0;
    for (const Destination& to : hosts) {
        const std::span<const std::uint8_t> from = routes.shortest.hops(to.at);
        for (const SwitchId source : routes.problem->sources) {
            if (from[source] != ShortestTrees::kUnreached)
                hops += to.share() * routes.graph().hosts(source) * from[source];
        }
    }
    return static_cast<float>(1 + hops / (routes.graph().link_count() + 1));
}

// A tree counts as routed, and as part of the loads, once its last entry is set.
void forget_trees(Routes& routes, const HostClass& hosts) {
    for (const Destination& to : hosts) routes.tree(to)[to.at] = kNoPort;
}

CostCurve detour_curve(float scale, unsigned power) {
    // The base keeps routes short while the fabric is idle, and the steep term sets in 30% above the usual
    // load.
    return {.scale = 1.3F * scale, .base = 0.1F, .power = power};
}

}  // namespace

Loads balance_minimal(Routes& routes, const HostClass& hosts) {
    constexpr unsigned kRounds = 5;
    constexpr std::size_t kEffort = 60'000'000;
    constexpr std::size_t kSourcesForPairing = 100;
    constexpr std::size_t kLidsPerSourceForPairing = 8;
    const std::size_t sources = routes.problem->sources.size();
    if (sources >= kSourcesForPairing && hosts.size() >= kLidsPerSourceForPairing * sources &&
        routes.problem->roles.routed_first.empty()) {
        PairedRounds paired(routes, hosts);
        for (unsigned round = 0; round < kRounds && paired.work() <= kEffort; ++round) paired.run();
        return std::move(paired).loads();
    }
    Rounds<MinimalTreeBuilder> rounds(routes, Loads(routes.graph().channel_count()));
    for (unsigned round = 0; round < kRounds; ++round) {
        rounds.run(hosts, {});
        if (!rounds.builder().had_choice() || rounds.builder().work() > kEffort) break;
    }
    return std::move(rounds.loads());
}

Loads balance_with_detours(Routes& routes, const HostClass& hosts, unsigned round_count, std::size_t effort) {
    constexpr unsigned kFirstPower = 2;
    constexpr unsigned kLastPower = 12;
    Rounds<DetourTreeBuilder> rounds(routes, Loads(routes.graph().channel_count()));
    forget_trees(routes, hosts);
    rounds.run(hosts, detour_curve(expected_load(routes, hosts), kFirstPower));
    round_count = std::clamp<std::size_t>(effort / (rounds.builder().work() + 1), 2, round_count);
    for (unsigned round = 1; round < round_count; ++round) {
        const unsigned power =
            kFirstPower + (kLastPower - kFirstPower) * round / std::max(round_count - 1, 3U);
        rounds.run(hosts, detour_curve(typical_scaled_load(*routes.problem, rounds.loads()), power));
    }
    return std::move(rounds.loads());
}

void add_destinations(Routes& routes, const HostClass& added, bool detours, Loads& loads) {
    constexpr unsigned kPower = 6;
    forget_trees(routes, added);
    if (detours) {
        const float scale =
            std::max(expected_load(routes, added), typical_scaled_load(*routes.problem, loads));
        Rounds<DetourTreeBuilder> rounds(routes, std::move(loads));
        rounds.run(added, detour_curve(scale, kPower));
        loads = std::move(rounds.loads());
    } else {
        Rounds<MinimalTreeBuilder> rounds(routes, std::move(loads));
        rounds.run(added, {});
        loads = std::move(rounds.loads());
    }
}

}  // namespace ibweave

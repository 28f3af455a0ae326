#include "routing/balance.h"

#include <algorithm>

#include "routing/cheapest_tree.h"

namespace ibweave {
namespace {

// What a channel costs: base + x + x^power, where x is its pressure over `scale`.
struct CostCurve {
    float scale = 1;
    float base = 0;

    unsigned power = 0;  // 0 leaves the last term out

    float operator()(float pressure) const {
        constexpr float kHighest = 64;  // keeps sums along a path finite
        const float x = pressure / scale;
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

    void run(const HostClass& hosts, const CostCurve& curve) {
        curve_ = curve;
        for (const Link& link : routes_.graph().all_links()) reprice(link.channel);
        for (const Destination& to : hosts) {
            if (has_run_) add_tree(to, -to.share());
            builder_.build(to, cost_);
            add_tree(to, to.share());
        }
        has_run_ = true;
    }

    const Builder& builder() const { return builder_; }
    Loads& loads() { return loads_; }

private:
    // With one more source's load, so that a slow link costs more even while it is idle.
    void reprice(ChannelId channel) {
        cost_[channel] =
            curve_(static_cast<float>(loads_[channel] + one_source_) * routes_.problem->slowness[channel]);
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
    bool has_run_ = false;
};

// Between the mean pressure and the peak: the mean that a flow meets.
float typical_pressure(const Problem& problem, const Loads& loads) {
    double sum = 0;
    double weighted = 0;
    for (const Link& link : problem.graph.all_links()) {
        sum += loads[link.channel];
        weighted += loads[link.channel] * loads[link.channel] * problem.slowness[link.channel];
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

CostCurve detour_curve(float scale, unsigned power) {
    // The base keeps routes short while the fabric is idle, and the steep term sets in 30% above the usual
    // load.
    return {.scale = 1.3F * scale, .base = 0.1F, .power = power};
}

}  // namespace

Loads balance_minimal(Routes& routes, const HostClass& hosts) {
    constexpr unsigned kRounds = 5;
    constexpr std::size_t kEffort = 60'000'000;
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
    rounds.run(hosts, detour_curve(expected_load(routes, hosts), kFirstPower));
    round_count = std::clamp<std::size_t>(effort / (rounds.builder().work() + 1), 2, round_count);
    for (unsigned round = 1; round < round_count; ++round) {
        const unsigned power =
            kFirstPower + (kLastPower - kFirstPower) * round / std::max(round_count - 1, 3U);
        rounds.run(hosts, detour_curve(typical_pressure(*routes.problem, rounds.loads()), power));
    }
    return std::move(rounds.loads());
}

void add_destinations(Routes& routes, const HostClass& added, bool detours, Loads& loads) {
    constexpr unsigned kPower = 6;
    if (detours) {
        const float scale = std::max(expected_load(routes, added), typical_pressure(*routes.problem, loads));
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

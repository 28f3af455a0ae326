// What a channel can carry, and what a load on it costs. Every objective that routing lowers is here.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "graph/switch_graph.h"

namespace ibweave {

// By channel, in weights of the Demand. All terms are multiples of 2^-7, so sums are exact in any order.
using Loads = std::vector<double>;

// base + x + x^power, where x is a scaled load over `scale`.
struct PriceCurve {
    float scale = 1;
    float base = 0;
    unsigned power = 0;  // 0 leaves the last term out
};

// How good a whole set of routes is.
struct Quality {
    double peak = 0;       // scaled load
    double bisection = 1;  // the mean share of line rate when hosts pair up at random
    double shift = 1;      // the same when each sends to the one a fixed distance on
};

class LoadModel {
public:
    explicit LoadModel(const SwitchGraph& graph);

    // How many times slower the channel is than the fastest link. A load times this is its scaled load.
    float rate_factor(ChannelId channel) const { return rate_factor_[channel]; }
    float capacity(ChannelId channel) const { return 1 / rate_factor_[channel]; }
    double scaled(ChannelId channel, double load) const { return load * rate_factor_[channel]; }
    double peak(const Loads& loads) const;
    // Between the mean scaled load and the peak: the mean that a flow meets. It ranks short trials, whose
    // peak is mostly chance.
    float typical(const Loads& loads) const;

    // Building a tree: what a route pays for the channel.
    float price(ChannelId channel, double load, const PriceCurve& curve) const {
        constexpr float kHighest = 4;  // keeps sums along a route finite
        const float x = static_cast<float>(load) * rate_factor_[channel] / curve.scale;
        if (curve.power == 0) return curve.base + x;
        float steep = 1;
        float factor = std::clamp(x, 0.25F, kHighest);
        for (unsigned bits = curve.power; bits > 0; bits >>= 1, factor *= factor)
            steep *= bits & 1 ? factor : 1;
        return curve.base + x + steep;
    }

    // Moving or repairing one entry: the square of the scaled load above `aim`.
    double excess_cost(ChannelId channel, double load, double aim) const {
        const double excess = excess_over(aim, channel, load);
        return excess * excess;
    }

    // Half its rise for each further weight.
    float excess_slope(ChannelId channel, double load, double aim) const {
        return static_cast<float>(excess_over(aim, channel, load)) * rate_factor_[channel];
    }

    // Comparing finished routes; lower is better. 1% of bisection bandwidth is worth 9% of peak load, and 1%
    // of shift bandwidth 0.25%. Peak load above `fair_peak` counts 19 times.
    static double score(const Quality& quality, double fair_peak);

private:
    // Zero below the aim, which must be finite. GCC makes a branch of std::max, and as loads crowd around the
    // aim, that one is often mispredicted.
    double excess_over(double aim, ChannelId channel, double load) const {
        const double difference = scaled(channel, load) - aim;
        return (difference + std::abs(difference)) / 2;
    }

    std::vector<ChannelId> links_;
    ListBy<ChannelId, float> rate_factor_;
};

}  // namespace ibweave

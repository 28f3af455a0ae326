#include "routing/load_model.h"

#include <algorithm>
#include <cmath>

namespace ibweave {

LoadModel::LoadModel(const SwitchGraph& graph) : rate_factor_(graph.channel_count(), 1) {
    const double fastest = graph.fastest_gbps();
    for (const Link& link : graph.all_links())
        rate_factor_[links_.emplace_back(link.channel)] =
            static_cast<float>(fastest / graph.fabric().cable_of(link.channel).rate.gbps());
}

double LoadModel::peak(const Loads& loads) const {
    double peak = 0;
    for (const ChannelId channel : links_) peak = std::max(peak, scaled(channel, loads[channel]));
    return peak;
}

float LoadModel::typical(const Loads& loads) const {
    double sum = 0;
    double weighted = 0;
    for (const ChannelId channel : links_) {
        sum += loads[channel];
        weighted += scaled(channel, loads[channel] * loads[channel]);
    }
    return sum > 0 ? static_cast<float>(weighted / sum) : 1;
}

double LoadModel::score(const Quality& quality, double fair_peak) {
    const double excess = fair_peak > 0 ? std::max(1.0, quality.peak / fair_peak) : 1;
    // Products rather than pow(), whose last bit differs between C libraries.
    const double ratio = excess * excess / quality.bisection;
    const double cube = ratio * ratio * ratio;
    return quality.peak * cube * cube * cube / std::sqrt(std::sqrt(quality.shift));
}

}  // namespace ibweave

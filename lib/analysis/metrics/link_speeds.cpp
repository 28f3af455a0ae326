#include "analysis/metrics/link_speeds.h"

#include <algorithm>

namespace ibweave {

std::vector<double> link_gbps(const Fabric& fabric) {
    std::vector<double> gbps(fabric.channels().size());
    for (ChannelId id{0}; id < gbps.size(); ++id) {
        if (fabric.channels()[id].joins_switches()) gbps[id] = fabric.cable_of(id).rate.gbps();
    }
    return gbps;
}

double fastest_link_gbps(const Fabric& fabric) {
    return fabric.channels().empty() ? 0 : std::ranges::max(link_gbps(fabric));
}

std::vector<double> relative_speeds(const Fabric& fabric) {
    std::vector<double> speeds = link_gbps(fabric);
    const double fastest = fastest_link_gbps(fabric);
    for (double& speed : speeds) speed = speed > 0 ? speed / fastest : 0;
    return speeds;
}

double peak_by_speed(std::span<const double> loads, std::span<const double> speeds) {
    double peak = 0;
    for (std::size_t id = 0; id < loads.size(); ++id) {
        if (loads[id] > 0 && speeds[id] > 0) peak = std::max(peak, loads[id] / speeds[id]);
    }
    return peak;
}

}  // namespace ibweave

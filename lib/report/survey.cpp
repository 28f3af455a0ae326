#include "report/survey.h"

#include <algorithm>

#include "topology/recognise.h"

namespace ibweave::report {

double Routing::times_bound(double load) const {
    return load / std::max(metrics.load_bound_by_speed, 1e-9);
}

std::size_t Routing::band(double load) const {
    std::size_t index = 0;
    while (times_bound(load) > kLoadBands[index].up_to) ++index;
    return index;
}

double Routing::peak_of(const Fabric& fabric, const std::vector<ChannelId>& cables) const {
    double peak = 0;
    for (const ChannelId id : cables) {
        peak = std::max({peak, weighted_load[id], weighted_load[fabric.channels()[id].reverse]});
    }
    return peak;
}

std::size_t Survey::missing_cable_count() const {
    std::size_t count = 0;
    for (const MissingCable& gap : shape.miscabling.missing) count += gap.count;
    return count;
}

Survey survey_fabric(std::string source, const Fabric& fabric, const Tables* tables) {
    Survey survey{std::move(source), &fabric, recognise_shape(fabric), find_slow_cables(fabric)};
    for (ChannelId id{0}; id < fabric.channels().size(); ++id) {
        const Channel& channel = fabric.channels()[id];
        if (channel.cable != kNone && id < channel.reverse && !fabric.cable_of(id).healthy) {
            survey.unhealthy_cables.push_back(id);
        }
    }
    if (tables == nullptr) return survey;

    Verdict verdict = verify(fabric, *tables);
    Metrics metrics = measure(fabric, *tables, verdict);
    std::vector<double> weighted = relative_speeds(fabric);
    for (ChannelId id{0}; id < weighted.size(); ++id) {
        if (weighted[id] > 0) weighted[id] = verdict.load[id] / weighted[id];
    }
    const bool safe_on_granted_sls = !verdict.hosts.credit_loop.empty() && !tables->sl2vl.empty() &&
                                     verify_granted(fabric, *tables).hosts.sound();
    survey.routing = {std::move(verdict), std::move(metrics), safe_on_granted_sls, std::move(weighted)};
    return survey;
}

}  // namespace ibweave::report

#include "report/survey.h"

#include <algorithm>

#include "analysis/metrics/link_speeds.h"
#include "report/arrangement.h"
#include "topology/faults/recognise.h"
#include "topology/miscabling.h"

namespace ibweave::report {
namespace {

Routing survey_routing(const Fabric& fabric, const Tables& tables, const Verdict& verdict) {
    Routing routing;
    routing.is_spread = tables.adaptive != nullptr;
    routing.metrics = measure(fabric, tables, verdict);
    routing.demand = measure_demand(fabric, tables.unicast, tables.partitions_by_port(fabric));
    const std::vector<double> speeds = relative_speeds(fabric);
    routing.weighted_load.resize(speeds.size());
    for (ChannelId id{0}; id < speeds.size(); ++id) {
        if (speeds[id] > 0) routing.weighted_load[id] = verdict.load[id] / speeds[id];
    }
    routing.fastest_gbps = fastest_link_gbps(fabric);
    return routing;
}

}  // namespace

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

std::vector<CableId> Survey::slow_cables() const {
    std::vector<CableId> cables;
    cables.reserve(inspection.slow_cables.size());
    for (const SlowCable& cable : inspection.slow_cables)
        cables.push_back(fabric->channels()[cable.channel].cable);
    if (!inspection.expectation) return cables;
    for (const auto& [expected, present] : inspection.expectation->slowed_cables) cables.push_back(present);
    return cables;
}

std::vector<CableId> Survey::misplaced_cables() const {
    std::vector<CableId> cables = inspection.suspects;
    for (const ChannelId id : inspection.surplus) cables.push_back(fabric->channels()[id].cable);
    for (const cabling::Move& move : cabling::moves_of(inspection.swaps, inspection.moves))
        cables.push_back(move.cable);
    for (const CrossedRail& crossed : inspection.crossed_rails)
        cables.push_back(fabric->channels()[fabric->channel_to(fabric->endpoints()[crossed.adapter])].cable);
    return cables;
}

Survey survey_fabric(std::string source, const Fabric& fabric, const Tables* tables) {
    Survey survey(fabric);
    survey.source = std::move(source);
    if (tables == nullptr) return survey;
    survey.check(*tables);
    survey.routing = survey_routing(fabric, *tables, survey.verdict.value());
    return survey;
}

}  // namespace ibweave::report

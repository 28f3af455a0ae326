#include "report/survey.h"

#include <algorithm>

#include "analysis/metrics/link_speeds.h"
#include "report/arrangement.h"
#include "topology/faults/recognise.h"
#include "topology/miscabling.h"

namespace ibweave::report {
namespace {

std::vector<std::string> cabling_hints(const Fabric& fabric, Miscabling miscabling) {
    miscabling.missing.clear();
    miscabling.surplus.clear();
    return describe(fabric, miscabling);
}

std::optional<Judgement> judge_cabling(const Fabric& fabric) {
    Verdict verdict;
    verdict.unjoined_host_pairs = unjoined_host_pairs(fabric);
    if (verdict.unjoined_host_pairs == 0 && fabric.hosts().size() > 1) return std::nullopt;
    Judgement judgement = judge(fabric, Tables{}, verdict);
    judgement.unchecked = {"routes, since no tables were given"};
    return judgement;
}

Routing survey_routing(const Fabric& fabric, const Tables& tables) {
    Routing routing;
    routing.verdict = verify(fabric, tables);
    routing.metrics = measure(fabric, tables, routing.verdict);
    const std::vector<double> speeds = relative_speeds(fabric);
    routing.weighted_load.resize(speeds.size());
    for (ChannelId id{0}; id < speeds.size(); ++id) {
        if (speeds[id] > 0) routing.weighted_load[id] = routing.verdict.load[id] / speeds[id];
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

void Survey::expect(std::string expected_source, const Fabric& expected) {
    const Expectation& found =
        expectation.emplace(cabling::compare_with_expected(std::move(expected_source), expected, *fabric));
    cabling::close_gaps(*fabric, found.unmet_cables(), gaps);
}

void Survey::run(const Workload& workload, const ForwardingTables& tables) {
    running = {workload.jobs, measure_service(*fabric, tables, workload, JobPattern::Ring),
               measure_service(*fabric, tables, workload, JobPattern::AllToAll)};
}

std::size_t Survey::missing_cable_count() const {
    std::size_t count = 0;
    for (const Gap& gap : gaps) count += gap.count;
    return count;
}

std::vector<CableId> Survey::slow_or_unhealthy_cables() const {
    std::vector<CableId> cables = unhealthy_cables;
    for (const SlowCable& cable : slow_cables) cables.push_back(fabric->channels()[cable.channel].cable);
    return cables;
}

std::vector<CableId> Survey::surplus_cables() const {
    std::vector<CableId> cables;
    cables.reserve(shape.miscabling.surplus.size());
    for (const ChannelId id : shape.miscabling.surplus) cables.push_back(fabric->channels()[id].cable);
    return cables;
}

bool Survey::passes() const {
    return (!judgement || judgement->passes()) && !(expectation && expectation->lacks_parts());
}

Survey survey_fabric(std::string source, const Fabric& fabric, const Tables* tables) {
    Survey survey{std::move(source), &fabric, recognise_shape(fabric), find_slow_cables(fabric)};
    survey.gaps = cabling::locate_gaps(fabric, survey.shape);
    survey.hints = cabling_hints(fabric, survey.shape.miscabling);
    survey.inactive_cables = inactive_cables(fabric.plan());
    for (CableId id{0}; id < fabric.plan().cables.size(); ++id) {
        const Cable& cable = fabric.plan().cables[id];
        if (!cable.healthy) survey.unhealthy_cables.push_back(id);
        if (!cable.rate.is_known()) survey.unrated_cables.push_back(id);
    }
    if (tables != nullptr) {
        survey.routing = survey_routing(fabric, *tables);
        survey.judgement = judge(fabric, *tables, survey.routing->verdict);
    } else {
        survey.judgement = judge_cabling(fabric);
    }
    return survey;
}

}  // namespace ibweave::report

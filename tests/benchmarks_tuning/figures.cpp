#include "tests/benchmarks_tuning/figures.h"

#include <algorithm>
#include <ctime>

#include "analysis/metrics/demand_figures.h"
#include "analysis/metrics/link_speeds.h"
#include "analysis/metrics/permutations.h"
#include "analysis/verify/trace.h"
#include "engines/registry.h"
#include "fabric/stable_hash.h"
#include "frontend/workload_service.h"

namespace ibweave::ablation {
namespace {

using Routed = std::shared_ptr<const RoutedFabric>;

double thread_seconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

std::uint64_t hash_of(const ForwardingTables& tables) {
    StableHash hash;
    for (std::size_t lid = 1; lid < tables.lid_count(); ++lid)
        hash.add(std::as_bytes(tables.toward(static_cast<Lid>(lid))));
    return hash.value();
}

// The share of entries in which a host's first two LIDs part ways.
double lid_spread(const Fabric& fabric, const ForwardingTables& tables) {
    double parting = 0;
    for (const EndpointId id : fabric.hosts()) {
        const Endpoint& host = fabric.endpoints()[id];
        for (SwitchId at{0}; host.lid_count > 1 && at < fabric.switches().size(); ++at)
            parting += tables.port(at, host.lid_at(0)) != tables.port(at, host.lid_at(1));
    }
    return parting / static_cast<double>(fabric.hosts().size() * fabric.switches().size());
}

double changed_entries(const RoutedFabric& before, const RoutedFabric& after) {
    const ForwardingTables old =
        FabricMatch(after.fabric, before.fabric).carry(before.routing.tables.unicast);
    double changed = 0;
    for (const EndpointId id : after.fabric.hosts()) {
        const Lid lid = after.fabric.endpoints()[id].lid;
        for (SwitchId at{0}; at < after.fabric.switches().size(); ++at)
            changed += old.port(at, lid) != after.routing.tables.unicast.port(at, lid);
    }
    return changed;
}

// Of the rings of jobs that keep running, on a fabric that stays the same.
double moved_flows(const RoutedFabric& before, const RoutedFabric& after) {
    if (!before.request.workload || before.fabric.plan() != after.fabric.plan()) return 0;
    double moved = 0;
    for (const Job& job : after.request.workload->jobs) {
        if (std::ranges::count(before.request.workload->jobs, job) == 0) continue;
        for (const Rail& rail : job.rails()) {
            for (std::size_t i = 0; i < rail.size(); ++i) {
                const auto hops_in = [&](const RoutedFabric& routed) {
                    const auto lid = [&](std::size_t rank) {
                        return routed.fabric.endpoints()[rail[rank % rail.size()]].lid;
                    };
                    return trace_route(routed.fabric, routed.routing.tables, lid(i), lid(i + 1)).hops;
                };
                moved +=
                    !std::ranges::equal(hops_in(before), hops_in(after), {}, &TraceHop::out, &TraceHop::out);
            }
        }
    }
    return moved;
}

Figures figures_of(const RoutedFabric* before, const RoutedFabric& routed) {
    const ForwardingTables& tables = routed.routing.tables.unicast;
    Figures figures{};
    figures[Peak] = peak_by_speed(routed.routing.verdict.load, relative_speeds(routed.fabric));
    const DemandFigures demand = measure_demand(routed.fabric, tables, routed.request.partitions, 1);
    figures[RestPeak] = demand.rest_peak_load;
    figures[Rails] = demand.rail_bandwidth;
    figures[Tenants] = demand.tenant_bandwidth;
    figures[SharedCables] = static_cast<double>(demand.shared_cable_count);
    figures[LidSpread] = lid_spread(routed.fabric, tables);
    if (before != nullptr) figures[ChangedEntries] = changed_entries(*before, routed);
    if (routed.request.workload) {
        const WorkloadService service(routed.fabric, tables, *routed.request.workload);
        figures[Ring] = service.ring.mean;
        figures[AllToAll] = service.all_to_all.mean;
        if (before != nullptr) figures[MovedFlows] = moved_flows(*before, routed);
    } else {
        Metrics metrics;
        analysis::measure_permutations(routed.fabric, tables, 1, metrics);
        figures[Bisection] = metrics.bisection_bandwidth;
        figures[Shift] = metrics.shift_bandwidth;
    }
    return figures;
}

Figures mean_figures(const std::vector<Routed>& sweeps) {
    if (sweeps.size() == 1) return figures_of(nullptr, *sweeps.front());
    Figures mean{};
    for (std::size_t i = 1; i < sweeps.size(); ++i) {
        const Figures figures = figures_of(sweeps[i - 1].get(), *sweeps[i]);
        for (std::size_t figure = 0; figure < kFigureCount; ++figure)
            mean[figure] += figures[figure] / static_cast<double>(sweeps.size() - 1);
    }
    return mean;
}

}  // namespace

Outcome Meter::run(const Tuning& tuning, const Budget& budget) {
    Outcome outcome;
    std::vector<Routed> routed;
    double dark_pairs = 0, stages = 0;
    for (Sweep& sweep : sweeps_) {
        sweep.request.options.threads = 1;
        sweep.request.tuning = tuning;
        sweep.request.budget = budget;
        const double start = thread_seconds();
        std::optional<Previous> previous;
        if (!routed.empty()) previous.emplace(routed.back()->as_previous());
        if (sweep.is_takeover) previous->state = nullptr;
        const Settled settled = settle(sweep.fabric, std::array{engine_named(sweep.engine)}, sweep.request,
                                       previous ? &*previous : nullptr);
        if (!settled.routed) throw Refusal("{}", settled.refusals.front());
        for (const Update& update : settled.updates) {
            dark_pairs += update.verdict.dark_pairs;
            stages += static_cast<double>(update.stage_count());
        }
        if (sweeps_.size() == 1 || !routed.empty()) outcome.seconds += thread_seconds() - start;
        outcome.hashes.push_back(hash_of(settled.routed->routing.tables.unicast));
        routed.push_back(settled.routed);
    }
    const auto [known, is_new] = measured_.try_emplace(outcome.hashes);
    if (is_new) known->second = mean_figures(routed);
    outcome.figures = known->second;
    outcome.figures[DarkPairs] = dark_pairs;
    outcome.figures[Stages] = stages;
    return outcome;
}

}  // namespace ibweave::ablation

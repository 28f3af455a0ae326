#include "routing/demand.h"

namespace ibweave {

Demand::Demand(const SwitchGraph& graph, const DemandSources& sources)
    : possible_(!sources.is_inferred            ? DemandClasses(graph)
                : sources.partitions != nullptr ? DemandClasses::inferred(graph, *sources.partitions)
                                                : DemandClasses::inferred(graph, {})) {
    if (sources.workload == nullptr) return;
    known_.emplace_back(graph, *sources.workload, JobPattern::Ring);
    if (!sources.workload->jobs.empty()) known_.emplace_back(graph, *sources.workload, JobPattern::AllToAll);
}

}  // namespace ibweave

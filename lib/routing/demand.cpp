#include "routing/demand.h"

#include <algorithm>

namespace ibweave {

double Senders::evenness() const {
    double squares = 0;
    for (const double own : weight) squares += own * own;
    return total > 0 ? squares / total / heaviest : 1;
}

Demand::Demand(const SwitchGraph& graph, const Workload* workload) {
    Senders& all = all_hosts_;
    for (SwitchId at{0}; at < graph.size(); ++at) {
        const std::uint32_t weight = all.weight.emplace_back(graph.hosts(at));
        if (weight > 0) all.switches.push_back(at);
        all.total += weight;
        all.heaviest = std::max(all.heaviest, weight);
    }
    if (workload == nullptr) return;
    known_.emplace_back(graph, *workload, JobPattern::Ring);
    if (!workload->jobs.empty()) known_.emplace_back(graph, *workload, JobPattern::AllToAll);
}

}  // namespace ibweave

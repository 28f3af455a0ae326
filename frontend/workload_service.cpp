#include "frontend/workload_service.h"

#include <fmt/format.h>

#include "base/counts.h"

namespace ibweave {

WorkloadService::WorkloadService(const Fabric& fabric, TablesView tables, const Workload& workload)
    : ring(measure_service(fabric, tables, workload, JobPattern::Ring)),
      all_to_all(workload.jobs.empty() ? ring
                                       : measure_service(fabric, tables, workload, JobPattern::AllToAll)) {}

std::string WorkloadService::summary() const {
    const auto slowest = [](const PatternService& service) {
        return fmt::format("(the slowest {}, bound {})", percent_text(service.slowest),
                           percent_text(service.bound_on_slowest));
    };
    const std::string jobs = counted(ring.jobs.size(), "job"), flows = counted(ring.flows.size(), "flow");
    if (ring.jobs.empty() && ring.flows.empty()) return "no job or flow is listed";
    if (ring.jobs.empty())
        return fmt::format("{}: {} of what they offer {}", flows, percent_text(ring.mean), slowest(ring));
    return fmt::format("{}: {} of line rate in rings {}, {} in all-to-all {}",
                       ring.flows.empty() ? jobs : jobs + " and " + flows, percent_text(ring.mean),
                       slowest(ring), percent_text(all_to_all.mean), slowest(all_to_all));
}

}  // namespace ibweave

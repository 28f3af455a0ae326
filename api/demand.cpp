#include "api/access.h"
#include "inputs/operator_files.h"

namespace ibweave {

Workload workload_of(const Fabric& fabric, const v1::Demand& demand, Warnings& warnings) {
    JobList jobs{"the demand's jobs"};
    for (const v1::Job& job : demand.jobs)
        jobs.jobs.push_back({static_cast<unsigned>(jobs.jobs.size() + 1), job.name, job.servers});
    FlowList flows{"the demand's flows"};
    for (const v1::Flow& flow : demand.flows) {
        flows.flows.push_back({flows.flows.size() + 1, flow.source, flow.destination, flow.share});
        if (!is_flow_share(flow.share))
            throw Error("{}:{}: the share is {}; give one above 0 and up to 1", flows.source,
                        flows.flows.size(), flow.share);
    }
    return workload_on(fabric, jobs, flows, warnings);
}

}  // namespace ibweave

// The traffic that the flags of `ibweave simulate` describe.
#pragma once

#include <map>
#include <memory>

#include "formats/lists/flow_file.h"
#include "sim/ranks/goal_file.h"
#include "sim/ranks/rank_places.h"
#include "tools/cli/simulate/flags.h"

namespace ibweave {

// Read once for all variants, and before any routing, since a bad file should not wait for that.
class TrafficFiles {
public:
    explicit TrafficFiles(const SimulateArguments& arguments);

    const FlowList& flows() const { return flows_; }
    std::shared_ptr<const sim::Goal> goal() const { return goal_; }
    const std::vector<Job>& jobs_on(const Fabric& fabric);

private:
    const JobFlags& job_flags_;
    FlowList flows_;
    std::shared_ptr<const sim::Goal> goal_;
    std::map<const Fabric*, std::vector<Job>> jobs_;
};

sim::Traffic chosen_traffic(const SimulateArguments& arguments, const Fabric& fabric, TrafficFiles& files);
std::string traffic_name(const SimulateArguments& arguments, const sim::Traffic& traffic);

// Those that have a rail; without any named, one of all hosts.
std::vector<Job> chosen_jobs(const SimulateArguments& arguments, const Fabric& fabric, TrafficFiles& files);
sim::RankPlaces chosen_places(const SimulateArguments& arguments, const Fabric& fabric, std::size_t ranks,
                              TrafficFiles& files);

}  // namespace ibweave

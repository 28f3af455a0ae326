#include "tools/cli/common/job_flags.h"

#include <set>

#include "formats/lists/hostlist.h"
#include "formats/lists/servers.h"
#include "frontend/options.h"
#include "frontend/read_files.h"
#include "tools/cli/common/inputs.h"

namespace ibweave {

void add_job_flags(CLI::App& app, JobFlags& flags) {
    add_workload_options(app, flags.files);
    app.add_option("--hosts", flags.hosts, "One job in place of a file, as in gpu[01-16]")
        ->type_name("HOSTLIST")
        ->excludes("--jobs-file");
}

Workload load_workload(const JobFlags& flags, const Fabric& fabric) {
    Warnings warnings;
    const OperatorFiles files = read_or_throw(OperatorFiles::named({}, "", flags.files));
    Workload workload = workload_on(fabric, files.jobs.contents, files.traffic.contents, warnings);
    if (!flags.hosts.empty())
        workload.jobs =
            find_jobs(fabric, {"--hosts", {{0, "hosts", expand_hostlist(flags.hosts)}}}, warnings);
    print_warnings(warnings);
    if (!flags.hosts.empty() && workload.jobs.empty())
        throw Error("the fabric has no server of --hosts; correct the list");
    return workload;
}

std::vector<EndpointId> hosts_of_jobs(const JobFlags& flags, const Fabric& fabric) {
    if (!flags.name_any()) return fabric.hosts();
    std::set<EndpointId> hosts;
    for (const Job& job : load_workload(flags, fabric).jobs) {
        for (const Server& server : job.servers) hosts.insert(server.adapters.begin(), server.adapters.end());
    }
    hosts.erase(kNone);
    return {hosts.begin(), hosts.end()};
}

}  // namespace ibweave

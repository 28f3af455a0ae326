// The files through which an operator steers routing, and what they say about a given fabric.
#pragma once

#include <optional>
#include <string>

#include "formats/lists/flow_file.h"
#include "formats/lists/job_list.h"
#include "formats/lists/part_list.h"
#include "pipeline/request.h"

namespace ibweave {

// Paths, named as in opensm.conf; empty for none.
struct RoleFiles {
    std::string root_guid_file;
    std::string cn_guid_file;
    std::string io_guid_file;
    std::string guid_routing_order_file;
};

// Paths; empty for none.
struct WorkloadFiles {
    std::string jobs{};
    std::string traffic{};
};

template <class Contents>
struct OperatorFile {
    const char* option = "";
    std::string path{};  // empty if none is named
    std::optional<Contents> contents{};
    std::string fault{};  // why the last read failed

    bool is_unknown() const { return !path.empty() && !contents; }
};

struct OperatorFiles {
    // None of them is read yet.
    static OperatorFiles named(const RoleFiles& roles, const std::string& drain_file,
                               const WorkloadFiles& workload);

    // Calls visit() with the same file of each argument.
    template <class Visit, class... Files>
    static void for_each(const Visit& visit, Files&... all) {
        for (const auto list : {&OperatorFiles::roots, &OperatorFiles::compute, &OperatorFiles::io,
                                &OperatorFiles::order, &OperatorFiles::drain})
            visit(all.*list...);
        visit(all.jobs...);
        visit(all.traffic...);
    }

    bool has_unknown_roles() const {
        return roots.is_unknown() || compute.is_unknown() || io.is_unknown() || order.is_unknown();
    }

    OperatorFile<ListFile> roots, compute, io, order, drain;
    OperatorFile<JobList> jobs;
    OperatorFile<FlowList> traffic;
};

struct Steered {
    Fabric fabric;  // with the drained cables unhealthy
    Request request;
};

// Adds the roles and the known traffic to `request`. A line that names nothing in the fabric is left out,
// with a warning. Throws Error on a list that passes a limit.
Steered steer(const Fabric& fabric, Request request, const OperatorFiles& files, Warnings& warnings);

// Unknown hosts are left out, with a warning.
Workload workload_on(const Fabric& fabric, const std::optional<JobList>& jobs,
                     const std::optional<FlowList>& flows, Warnings& warnings);

// Less the parts with these names. Throws Error on one that it lacks.
FabricPlan without_parts(const Fabric& fabric, const std::vector<std::string>& names);

}  // namespace ibweave

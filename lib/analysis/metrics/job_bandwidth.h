// What jobs and listed flows get from a set of tables. Each is as slow as the busiest link that it uses, host
// links included.
#pragma once

#include <vector>

#include "fabric/forwarding_tables.h"
#include "fabric/tables.h"
#include "fabric/workload.h"

namespace ibweave {

// One direction of a cable: out of a switch port or, from a host, into it.
struct Way {
    ChannelId port = kNone;
    bool is_from_host = false;
    // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the generated comparison
    auto operator<=>(const Way&) const = default;
};

// In times the link's rate.
struct WayLoad {
    double own = 0, all = 0;
};

// Of one job, or of one listed flow.
struct Service {
    double offered_gbps = 0;
    double bandwidth = 1;  // the share of that which it gets; 0 if any of its routes does not arrive
    bool is_cut = false;
    bool is_barred = false;        // cut, as two of its hosts share no partition
    std::vector<Way> ways{};       // all that it uses, ascending
    std::vector<WayLoad> loads{};  // on each of those
    Way busiest{};                 // one between switches, unless that of a host is worse and overloaded
    double busiest_load = 0;       // times the link's rate

    // 0 if it does not use it.
    double own_load_on(Way way) const;
};

struct PatternService {
    std::vector<Service> jobs, flows;
    double mean = 1;  // by offered traffic
    double slowest = 1;
    double bound_on_slowest = 1;  // no tables give the slowest more
    std::vector<double> loads;    // by channel: Gb/s out of it

    // The other jobs on a link, the heaviest first.
    std::vector<std::size_t> sharing(Way way, std::size_t job) const;
    std::vector<std::size_t> sharing_with(std::size_t job) const { return sharing(jobs[job].busiest, job); }
};

// The indices of the jobs, by the worse of their two patterns.
std::vector<std::size_t> slowest_first(const PatternService& ring, const PatternService& all_to_all);

// With all jobs running `pattern` at once, and the listed flows beside them. All go to a port's first LID.
// A job's line rate on a rail is the median of what its adapters there should run at.
PatternService measure_service(const Fabric& fabric, TablesView tables, const Workload& workload,
                               JobPattern pattern);

}  // namespace ibweave

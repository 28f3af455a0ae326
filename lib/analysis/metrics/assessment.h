// All that `ibweave verify` finds out about one set of tables.
#pragma once

#include "analysis/metrics/demand_figures.h"
#include "analysis/metrics/metrics.h"
#include "analysis/verify/verify.h"

namespace ibweave {

struct Assessment {
    Verdict verdict{};
    Metrics metrics{};
    DemandFigures demand{};  // of the static ports
    GrantedVerdict granted{};
    Sl fixed_sl{};
    SlVerdict fixed{};
    // What the tables held.
    bool has_sl2vl = false;
    bool has_path_sls = false;
    bool has_groups = false;
    std::size_t multicast_groups = 0;
};

// `verdict` is that of verify() on the same tables.
Assessment assess(const Fabric& fabric, const Tables& tables, Verdict verdict,
                  const PortPartitions& partitions, Sl fixed_sl = Sl{0}, unsigned threads = 0);

}  // namespace ibweave

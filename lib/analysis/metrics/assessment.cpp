#include "analysis/metrics/assessment.h"

namespace ibweave {

Assessment assess(const Fabric& fabric, const Tables& tables, Verdict verdict,
                  const PortPartitions& partitions, Sl fixed_sl, unsigned threads) {
    Assessment assessment{.verdict = std::move(verdict),
                          .fixed_sl = fixed_sl,
                          .has_sl2vl = !tables.sl2vl.empty(),
                          .has_path_sls = static_cast<bool>(tables.path_sl),
                          .has_groups = tables.adaptive != nullptr,
                          .multicast_groups = tables.multicast.size()};
    assessment.metrics = measure(fabric, tables, assessment.verdict, threads);
    assessment.demand = measure_demand(fabric, tables.unicast, partitions, threads);
    assessment.granted = verify_granted(fabric, tables, threads);
    assessment.fixed = verify_on_sl(fabric, assessment.verdict, fixed_sl);
    return assessment;
}

}  // namespace ibweave

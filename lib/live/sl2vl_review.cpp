#include "live/sl2vl_review.h"

#include <fmt/format.h>

#include "base/counts.h"
#include "fabric/names.h"

namespace ibweave {

Sl2VlMap Sl2VlReview::as_it_works(Sl2VlMap read, unsigned operational_vls, CableEnd port) {
    Sl2VlMap map = read;
    for (std::uint8_t sl = 0; sl < kSlCount; ++sl) {
        if (raw(read.vl(Sl{sl})) >= operational_vls) map.set(Sl{sl}, kDropVl);
    }
    has_fit_table_ |= map == read;
    loses_sl0_ |= map.vl(Sl{0}) == kDropVl;
    if (map != read && (unfit_ports_.empty() || unfit_ports_.back() != port)) unfit_ports_.push_back(port);
    return map;
}

void Sl2VlReview::conclude(const FabricPlan& plan, Sl2VlTables& tables, Warnings& warnings) const {
    constexpr std::size_t kMostNamed = 10;
    if (unfit_ports_.empty()) return;
    if (!has_fit_table_ && !loses_sl0_) {
        tables = {};
        warnings.emplace_back(
            "SL2VL is not saved: every table names VLs that its port lacks, as with `qos FALSE`");
        return;
    }
    for (std::size_t i = 0; i < std::min(kMostNamed, unfit_ports_.size()); ++i) {
        warnings.push_back(
            fmt::format("the SL2VL table of {} names VLs beyond the port's OperVLs; those SLs are saved as "
                        "dropped. Set `qos TRUE` to have it programmed",
                        cable_end_name(plan, unfit_ports_[i])));
    }
    if (unfit_ports_.size() > kMostNamed)
        warnings.push_back("the same goes for " + counted(unfit_ports_.size() - kMostNamed, "more port"));
}

}  // namespace ibweave

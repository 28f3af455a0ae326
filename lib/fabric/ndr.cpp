#include "fabric/ndr.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/counts.h"
#include "fabric/names.h"

namespace ibweave {

std::string doubt_on_ndr(const Fabric& fabric) {
    const auto is_ndr = [](const Cable& cable) {
        return cable.rate.is_known() && cable.rate.speed >= SignallingRate::Ndr;
    };
    const auto& cables = fabric.plan().cables;
    const auto first = std::ranges::find_if(cables, is_ndr);
    if (first == cables.end()) return "";
    return fmt::format("{} at NDR or faster, first {}, and stock OpenSM may not carry their traffic at all",
                       counted(std::ranges::count_if(cables, is_ndr), "link runs", "links run"),
                       cable_end_name(fabric.plan(), first->a));
}

}  // namespace ibweave

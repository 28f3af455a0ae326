#include "counters/bad_cables.h"

#include <algorithm>
#include <tuple>

namespace ibweave::counters {
namespace {

// A reboot takes a link down once or twice.
constexpr std::uint64_t kMostDownsOfAReboot = 2;
constexpr double kLongInterval = 600;

struct Evidence : PortErrors {
    bool is_over = false;
    bool may_go_on = false;  // a counter that is over its limit has not been seen to stand still
};

Evidence evidence_at(const Activity& activity, SideId side, bool of_own_errors) {
    const PortActivity& port = activity.ports[side];
    Evidence found{{.side = side, .is_only_stuck = true}};
    for (const CounterInfo& counter : kCounters) {
        if (!counts_errors(counter, of_own_errors)) continue;
        const Count total = port.total[counter.id], rise = port.rise[counter.id];
        found.total += static_cast<double>(total.value);
        found.rise += static_cast<double>(rise.value);
        const bool is_rising =
            rise.value > (counter.kind == CounterKind::LinkDown ? kMostDownsOfAReboot : kErrorLimit);
        if (total.value <= kErrorLimit && !is_rising) continue;
        found.is_over = true;
        found.is_rising |= is_rising;
        found.is_only_stuck &= total.doubt == Doubt::Stuck && !is_rising;
        found.may_go_on |= !rise.is_exact() || rise.value > 0 || port.seconds < kLongInterval;
    }
    return found;
}

auto gravity(const PortErrors& errors) {
    return std::tuple(errors.is_rising ? errors.rise : 0, errors.total);
}

}  // namespace

CableFindings judge_cables(const Activity& activity) {
    CableFindings findings;
    for (SideId side{0}; side < activity.ports.size(); ++side) {
        if (const Evidence arriving = evidence_at(activity, side, false); arriving.is_over)
            findings.arriving.push_back(arriving);
        if (side > far_side(side)) continue;
        const Evidence a = evidence_at(activity, side, true), b = evidence_at(activity, far_side(side), true);
        if (!a.is_over && !b.is_over) continue;
        (a.may_go_on || b.may_go_on ? findings.bad : findings.old)
            .push_back({gravity(a) < gravity(b) ? b.side : a.side, a.total + b.total, a.rise + b.rise,
                        a.is_rising || b.is_rising, a.is_only_stuck && b.is_only_stuck});
    }
    for (std::vector<PortErrors>* list : {&findings.bad, &findings.old, &findings.arriving})
        std::ranges::stable_sort(*list, std::greater(), gravity);
    return findings;
}

double rise_of(const Activity& activity, CableId cable, CounterKind kind) {
    double rise = 0;
    for (const SideId side : {SideId(2 * cable), SideId(2 * cable + 1)}) {
        for (const CounterInfo& counter : kCounters)
            rise +=
                counter.kind == kind ? static_cast<double>(activity.ports[side].rise[counter.id].value) : 0;
    }
    return rise;
}

}  // namespace ibweave::counters

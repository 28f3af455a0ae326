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
    bool was_often_down = false;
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
        // Switches count a link failure at each reboot of the host, for years.
        if (counter.kind == CounterKind::LinkDown && !is_rising) {
            found.was_often_down = true;
            continue;
        }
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

bool has_own_errors(const PortActivity& port) {
    return std::ranges::any_of(kCounters, [&](const CounterInfo& counter) {
        return counter.kind == CounterKind::OwnError && port.total[counter.id].value > kErrorLimit;
    });
}

bool tells_of_errors(const PortActivity& port) {
    return std::ranges::any_of(kCounters, [&](const CounterInfo& counter) {
        return counter.kind == CounterKind::OwnError && (port.total[counter.id].doubt != Doubt::Absent ||
                                                         port.rise[counter.id].doubt != Doubt::Absent);
    });
}

// Errors go on while the ports are read, so a tenth of the sum proves nothing.
PortActivity beyond_its_ports(const Sides& sides, const Activity& activity, Guid node, PortActivity sum) {
    const PortActivity whole = sum;
    for (unsigned number = 1; number <= kMaxPorts; ++number) {
        const PortKey key{node, static_cast<Port>(number)};
        const SideId side = sides.find(key);
        const auto uncabled = activity.uncabled.find(key);
        if (side == kNone && uncabled == activity.uncabled.end()) continue;
        const PortActivity& port = side != kNone ? activity.ports[side] : uncabled->second;
        for (const CounterInfo& counter : kCounters) {
            std::uint64_t& left = sum.total[counter.id].value;
            left -= std::min(left, port.total[counter.id].value);
            if (left <= whole.total[counter.id].value / 10) left = 0;
        }
    }
    return sum;
}

void judge_uncabled(const Sides& sides, const Activity& activity, CableFindings& findings) {
    for (const auto& [key, port] : activity.uncabled) {
        findings.were_judged |= tells_of_errors(port);
        const bool is_sum = key.second == kAllPorts;
        const PortActivity errors = is_sum ? beyond_its_ports(sides, activity, key.first, port) : port;
        if (has_own_errors(errors))
            (is_sum ? findings.sums : findings.down_ports)
                .push_back({{sides.node_with(key.first), key.second}, errors});
    }
}

}  // namespace

CableFindings judge_cables(const Sides& sides, const Activity& activity) {
    CableFindings findings;
    findings.were_judged = activity.lists_only_errors || std::ranges::any_of(activity.ports, tells_of_errors);
    judge_uncabled(sides, activity, findings);
    for (SideId side{0}; side < activity.ports.size(); ++side) {
        if (const Evidence arriving = evidence_at(activity, side, false); arriving.is_over)
            findings.arriving.push_back(arriving);
        if (side > far_side(side)) continue;
        findings.without_counters += !activity.lists_only_errors && !tells_of_errors(activity.ports[side]) &&
                                     !tells_of_errors(activity.ports[far_side(side)]);
        const Evidence a = evidence_at(activity, side, true), b = evidence_at(activity, far_side(side), true);
        const bool is_over = a.is_over || b.is_over;
        if (!is_over && !a.was_often_down && !b.was_often_down) continue;
        (!is_over                     ? findings.downed
         : a.may_go_on || b.may_go_on ? findings.bad
                                      : findings.old)
            .push_back({gravity(a) < gravity(b) ? b.side : a.side, a.total + b.total, a.rise + b.rise,
                        a.is_rising || b.is_rising, a.is_only_stuck && b.is_only_stuck});
    }
    for (std::vector<PortErrors>* list : {&findings.bad, &findings.old, &findings.arriving, &findings.downed})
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

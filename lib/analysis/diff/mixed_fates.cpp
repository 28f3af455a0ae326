#include "analysis/diff/mixed_fates.h"

#include <algorithm>

namespace ibweave::analysis {

void MixedFates::begin(Lid lid, std::span<const Port> first, std::span<const Port> second) {
    destination_ = fabric_.endpoint_of(lid);
    first_ = first;
    second_ = second;
    doubts_ = hindrances_.doubts_of(lid);
    worst_.assign(first.size(), Worst::Unseen);
}

inline Worst MixedFates::by(SwitchId at, Port port) {
    if (raw(port) > fabric_.switches()[at].port_count) return Worst::Dropped;
    const Channel& out = fabric_.channel(at, port);
    const bool delivers = out.endpoint != kNone && out.endpoint == destination_;
    const Worst beyond = out.joins_switches() ? of(out.to) : delivers ? Worst::Arrives : Worst::Dropped;
    return std::ranges::binary_search(hindrances_.inactive, out.cable) ? std::max(beyond, Worst::Dropped)
                                                                       : beyond;
}

Worst MixedFates::follow(SwitchId at) {
    worst_[at] = Worst::Loops;  // as it is, if the search comes back here
    const Worst one = by(at, first_[at]);
    if (const auto doubt = std::ranges::find(doubts_, at, &Doubt::at); doubt != doubts_.end()) {
        const Worst other = doubt->is_unread && destination_ != kNone ? Worst::InDoubt : by(at, doubt->other);
        const bool is_certain = one == other || std::max(one, other) == Worst::Loops;
        return worst_[at] = is_certain ? std::max(one, other) : Worst::InDoubt;
    }
    return worst_[at] = first_[at] == second_[at] ? one : std::max(one, by(at, second_[at]));
}

}  // namespace ibweave::analysis

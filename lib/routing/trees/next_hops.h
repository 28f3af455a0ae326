// The minimal next hops towards one switch, pruned so that any choice among them gives a legal tree.
#pragma once

#include <span>
#include <vector>

#include "routing/trees/routes.h"

namespace ibweave {

class NextHops {
public:
    explicit NextHops(const Routes& routes);

    // Does nothing if that is the present destination.
    void aim_at(SwitchId destination);

    // The destination's component, nearest first, less the destination.
    const std::vector<SwitchId>& switches() const { return order_; }
    std::span<const Link> of(SwitchId at) const { return {&links_[range_[at].first], range_[at].second}; }
    // Whether any switch with hosts has more than one route.
    bool offers_choice() const { return offers_choice_; }
    std::size_t link_count() const { return link_count_; }

private:
    void sort_by_hops();
    bool collect();
    void collect_for(SwitchId at);

    const Routes& routes_;
    SwitchId destination_ = kNone;
    std::vector<SwitchId> order_;
    std::vector<Link> links_;
    std::size_t link_count_ = 0;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> range_;
    std::vector<Ceiling> ceiling_;  // the lowest over the switch's choices
    std::vector<bool> pinned_;
    std::vector<std::uint8_t> branches_;  // whether the routes from a switch fork anywhere
    bool offers_choice_ = false;
};

}  // namespace ibweave

// Finds the cheapest legal route for traffic that a Placement has lifted.
#pragma once

#include <optional>

#include "base/shuffler.h"
#include "routing/traffic/placement.h"

namespace ibweave {

class RouteFinder {
public:
    enum class Reach {
        FirstEntry,   // only the first switch takes another port
        IdleEntries,  // so may any on the way that carries none of the sink's traffic
    };

    RouteFinder(Placement& placement, Reach reach, bool detours);

    // From the first switch of `old`, without `avoided`, and for less than `most`. Ties fall at random.
    std::optional<SwitchPath> cheapest(const SwitchPath& old, ChannelId avoided, double most);

private:
    void go_on(SwitchId at, double cost);
    void step(ChannelId channel, double cost);
    void enter(ChannelId channel, SwitchId next, double cost);
    bool suits_those_behind();
    bool has_hosts_behind(SwitchId at) const;

    Placement& placement_;
    const SwitchGraph& graph_;
    const TurnRule& rule_;
    Reach reach_;
    bool detours_;
    Shuffler random_{1};

    struct Visit {
        std::size_t search = 0;
        double cost = 0;
    };
    std::vector<Visit> visits_;
    std::size_t search_ = 0;

    std::span<const std::uint8_t> hops_;
    ChannelId avoided_ = kNone;
    unsigned longest_ = 0;
    double weight_ = 0;
    double hop_toll_ = 0;
    double least_ = 0;
    std::size_t steps_ = 0;
    SwitchPath path_, best_;
};

}  // namespace ibweave

// Builds one destination's tree of least cost, given a cost for each channel.
#pragma once

#include <span>
#include <vector>

#include "routing/trees/next_hops.h"

namespace ibweave {

// Over the minimal routes only. Fastest when destinations on one switch come in a row.
class MinimalTreeBuilder {
public:
    explicit MinimalTreeBuilder(Routes& routes)
        : routes_(routes), next_(routes), total_(routes.graph().size()) {}

    void build(const Destination& to, std::span<const float> cost);
    // Links examined so far, and whether any tree could have been another.
    std::size_t work() const { return work_; }
    bool had_choice() const { return had_choice_; }

private:
    Routes& routes_;
    NextHops next_;
    std::vector<float> total_;
    std::size_t work_ = 0;
    bool had_choice_ = false;
};

// Over all legal routes. They climb the rule's ranks, so one pass from the top rank down finds them, with no
// queue. A switch takes a cheaper channel of lower rank only while no other switch routes through it.
class DetourTreeBuilder {
public:
    explicit DetourTreeBuilder(Routes& routes);

    void build(const Destination& to, std::span<const float> cost);

private:
    // A channel, and the offer that its packets meet at the far end.
    struct Step {
        ChannelId channel;
        std::uint32_t offer;
    };
    // The channels of one rank from one switch. Its steps begin where those of the last fork end.
    struct Fork {
        SwitchId at;
        Rank rank;
        std::uint32_t end;
    };
    // A switch's present route, to the packets of one arrival class.
    struct Offer {
        float total;
        Rank ceiling;
    };
    struct Visit {
        SwitchId next;
        std::uint16_t users;
        std::uint8_t hops;
    };

    void sweep(const Destination& to, std::span<const float> cost);
    std::uint64_t cheapest_allowed(const Destination& to, const Fork& fork, std::uint32_t first,
                                   std::span<const float> cost) const;
    bool pin_for_stranded(const Destination& to);

    Routes& routes_;
    std::vector<Fork> forks_;  // by falling rank
    std::vector<Step> steps_;
    std::vector<Offer> offers_;  // by switch, then arrival class
    std::vector<Visit> visits_;
    std::vector<bool> pinned_;
    bool has_pins_ = false;
};

}  // namespace ibweave

// Parts heavy flows that share a channel. One moves off it; if it then meets another, that one moves, and so
// on. A chain stands only if it lowers the cost in all. On a tree of two levels, it is the alternating path
// of König's edge colouring.
#pragma once

#include "routing/traffic/route_finder.h"

namespace ibweave {

class Chains {
public:
    Chains(Placement& placement, bool detours);

    // Short chains first, since they move fewest flows. Returns whether any channel is left overloaded.
    bool relieve(std::size_t longest);

private:
    bool sweep(std::size_t length);
    bool try_chain(ChannelId channel, std::size_t length);
    SwitchId focus_on_a_user(ChannelId channel, const Sink* spared);
    void note_user(const Sink& sink, ChannelId channel);
    ChannelId dearest_on(const SwitchPath& route, double weight);
    bool has_effort_left() const { return placement_.work() < most_work_; }

    Placement& placement_;
    const SwitchGraph& graph_;
    RouteFinder finder_;
    Shuffler random_{2};
    std::vector<std::vector<const Sink*>> users_;  // by channel: all that use it, and some that no longer do
    const Sink* in_focus_ = nullptr;
    std::vector<std::pair<const Sink*, SwitchPath>> left_routes_;
    std::size_t patience_ = 0;
    std::size_t most_work_ = 0;
    std::size_t last_work_ = 0;
};

}  // namespace ibweave

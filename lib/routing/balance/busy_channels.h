// The channels above the aim of a pass. A tree that takes none of them has no entry worth moving.
#pragma once

#include <algorithm>
#include <vector>

#include "routing/trees/routes.h"

namespace ibweave {

class BusyChannels {
public:
    BusyChannels(const Problem& problem, const Loads& loads, double aim)
        : problem_(problem), loads_(loads), aim_(aim), is_listed_(loads.size()) {
        for (const Link& link : problem.graph.all_links()) note(link.channel);
    }

    // After its load has risen.
    void note(ChannelId id) {
        if (is_listed_[id] || !is_busy(id)) return;
        const Channel& channel = problem_.fabric().channels()[id];
        listed_.push_back({id, channel.from, channel.port});
        is_listed_[id] = true;
    }

    // Until then, those whose load has fallen still count.
    void forget_relieved() {
        std::erase_if(listed_, [&](const Exit& exit) { return !(is_listed_[exit.id] = is_busy(exit.id)); });
    }

    double aim() const { return aim_; }
    bool empty() const { return listed_.empty(); }
    // With more of them than switches, looking costs more than it can save.
    bool may_meet(ConstTree tree) const {
        return listed_.size() > tree.size() ||
               std::ranges::any_of(listed_, [&](const Exit& exit) { return tree[exit.at] == exit.port; });
    }

private:
    struct Exit {
        ChannelId id;
        SwitchId at;
        Port port;
    };

    bool is_busy(ChannelId id) const { return problem_.model.scaled(id, loads_[id]) > aim_; }

    const Problem& problem_;
    const Loads& loads_;
    double aim_;
    std::vector<bool> is_listed_;
    std::vector<Exit> listed_;
};

}  // namespace ibweave

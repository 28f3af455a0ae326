#include "routing/repair/tree_audit.h"

#include <algorithm>

namespace ibweave {

SwitchId next_switch(const SwitchGraph& graph, SwitchId at, Port port) {
    return raw(port) <= graph.fabric().switches()[at].port_count ? graph.target(graph.channel(at, port))
                                                                 : kNone;
}

std::size_t TreeAudit::inspect(ConstTree tree, SwitchId destination, const TurnRule* rule) {
    std::fill(state_.begin(), state_.end(), State::Unknown);
    note_sound(destination, kAtDestination);
    std::size_t illegal = 0;
    for (SwitchId start{0}; start < graph_.size(); ++start) {
        // Switches count as lost while they are on the path, which is right if the path turns out to be a
        // loop.
        SwitchId ahead = start;
        for (; ahead != kNone && state_[ahead] == State::Unknown;
             ahead = next_switch(graph_, ahead, tree[ahead])) {
            state_[ahead] = State::Lost;
            path_.push_back(ahead);
        }
        for (; !path_.empty() && ahead != kNone && state_[ahead] != State::Lost; path_.pop_back()) {
            const SwitchId at = path_.back();
            state_[at] = state_[ahead];
            if (rule != nullptr && state_[at] == State::Sound) {
                ceiling_[at] = rule->through(graph_.channel(at, tree[at]), ceiling_[ahead]);
                if (ceiling_[at][0] == kClosed && rule->binds(graph_, at, destination))
                    state_[at] = State::Illegal;
            }
            illegal += state_[at] == State::Illegal;
            ahead = at;
        }
        path_.clear();
    }
    return illegal;
}

void TreeAudit::clear_unsound(Tree tree) const {
    for (SwitchId at{0}; at < tree.size(); ++at) {
        if (!is_sound(at)) tree[at] = kNoPort;
    }
}

}  // namespace ibweave

// Finds the roots of congestion and their victims, by looking at all buffers from time to time. It only
// reports: no part of the model may know this much. The method is our own.
#pragma once

#include <map>

#include "sim/switches/switches.h"

namespace ibweave::sim {

class CongestionTrees {
public:
    explicit CongestionTrees(const NetworkState& state)
        : state_(state), busy_before_(state.links.link_count()) {}

    // `waits` are those of the full buffers, in order of holder.
    void sample(const std::vector<bool>& is_full, const std::vector<BufferWait>& waits);
    std::vector<CongestionRoot> roots() const;

private:
    struct Tree {
        std::size_t samples = 0;
        std::size_t full_buffers = 0;  // summed over the samples
        std::size_t most_full = 0;
        std::map<HostPair, unsigned> victims;  // how often each was seen
    };

    // By buffer: the link at the end of what most of its packets wait for, if that is busy; else kNone.
    std::vector<LinkId> roots_of(const std::vector<bool>& is_full, const std::vector<BufferWait>& waits);
    void note_victims(const std::vector<LinkId>& roots);
    bool will_cross(const Packet& packet, LinkId root) const;

    const NetworkState& state_;
    std::vector<Tick> busy_before_;  // by link, at the last sample
    Tick sampled_at_ = state_.scenario.warmup_end();
    std::size_t samples_ = 0;
    std::map<LinkId, Tree> trees_;
};

}  // namespace ibweave::sim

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

// Over all legal routes, by Dijkstra's algorithm.
class DetourTreeBuilder {
public:
    explicit DetourTreeBuilder(Routes& routes);

    void build(const Destination& to, std::span<const float> cost);
    std::size_t work() const { return work_; }

private:
    struct Visit {
        float total;
        std::uint8_t hops;
        bool settled;
        ChannelId channel;
    };

    void spread(const Destination& to, std::span<const float> cost);
    bool pin_for_stranded(const Destination& to);

    Routes& routes_;
    std::vector<Visit> visits_;
    std::vector<Ceiling> ceiling_;
    std::vector<bool> pinned_;
    std::vector<std::uint64_t> heap_;
    std::size_t work_ = 0;
};

}  // namespace ibweave

// Which layers of which channels wait for which, kept free of cycles as waits are added.
#pragma once

#include <functional>
#include <vector>

#include "routing/update/turn_layers.h"

namespace ibweave {

class Dependencies {
public:
    Dependencies(const Fabric& fabric, unsigned layer_count);

    // Until sort() has succeeded, any wait is taken. After that, false if one would close a cycle.
    bool add(ChannelId held, LayerSet held_on, ChannelId wanted, LayerSet wanted_on) {
        if (layers_ == 1) return waits_[cell(held, wanted)] != 0 || add_wait(held, wanted);
        return add_on_layers(held, held_on, wanted, wanted_on);
    }
    // Takes all waits of `other`. Needs a new sort().
    void merge(const Dependencies& other);
    // False if there is a cycle. Where the waits leave a choice, the lowest `preference` comes first.
    bool sort(const std::function<std::uint64_t(ChannelId, unsigned layer)>& preference = {});
    // In the order that all waits climb, once sorted.
    std::uint32_t place(ChannelId channel, unsigned layer) const { return place_[channel * layers_ + layer]; }

    // roll_back() removes what has been added since the last commit() or sort().
    void commit();
    void roll_back();

private:
    using Vertex = std::uint32_t;  // a channel times layers_, plus a layer

    std::size_t cell(Vertex holder, Vertex wanted) const { return row_[holder] + wanted; }
    bool add_on_layers(ChannelId held, LayerSet held_on, ChannelId wanted, LayerSet wanted_on);
    bool add_wait(Vertex holder, Vertex wanted);
    bool put_before(Vertex first, Vertex second);
    template <class Visit>
    void for_each_wanted(Vertex holder, const Visit& visit) const;
    template <class Visit>
    void for_each_holder(Vertex wanted, const Visit& visit) const;

    const Fabric* fabric_;
    unsigned layers_;
    std::vector<std::size_t> row_;  // by holder; wraps round, so that adding a wanted vertex gives its cell
    std::vector<std::uint8_t> waits_;
    std::vector<std::uint32_t> place_;  // by vertex, in an order that all waits climb; empty before sort()
    std::vector<std::uint8_t> is_met_;
    std::vector<bool> is_refused_;  // by cell: it closes a cycle with committed waits, and so always will
    std::vector<std::size_t> added_;
};

}  // namespace ibweave

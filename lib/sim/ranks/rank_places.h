// Which adapters the ranks of a schedule send from.
#pragma once

#include "sim/traffic.h"

namespace ibweave::sim {

struct RankPlaces {
    // Adds ranks that may all send to each other. Each has an adapter or more.
    void add_group(const std::vector<std::vector<EndpointId>>& ranks);

    std::size_t rank_count() const { return first_stream.size() - 1; }
    // NICs beyond a rank's adapters take them in turn.
    std::uint32_t stream_of(std::uint32_t rank, unsigned nic) const {
        return first_stream[rank] + nic % (first_stream[rank + 1] - first_stream[rank]);
    }

    Traffic traffic{.pacing = Pacing::Schedule};  // a stream for each adapter of each rank
    std::vector<std::uint32_t> first_stream{0};   // by rank
};

inline void RankPlaces::add_group(const std::vector<std::vector<EndpointId>>& ranks) {
    std::vector<EndpointId> all;
    for (const std::vector<EndpointId>& adapters : ranks) {
        all.insert(all.end(), adapters.begin(), adapters.end());
        first_stream.push_back(first_stream.back() + adapters.size());
    }
    traffic.add_all_to_all(all);
}

}  // namespace ibweave::sim

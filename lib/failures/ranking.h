// Every switch, and every cable between switches, by what its loss would cost.
#pragma once

#include <optional>
#include <vector>

#include "failures/rerouter.h"

namespace ibweave::failures {

struct Casualty {
    Loss loss;
    std::optional<Aftermath> aftermath{};  // if it was rerouted
};

// Their losses leave the same graph. The tables in use are not symmetric, so their reroutes may still differ.
struct Twins {
    std::vector<Casualty> members{};  // those that were rerouted first, and of them the worst
    unsigned hosts_cut_off = 0;
    double load_bound = 0;  // scaled by speed

    const Casualty& worst() const { return members.front(); }
    std::size_t rerouted_count() const;
};

// The worst first: by hosts cut off, then by the peak load scaled by speed or, failing that, its bound.
// `reroutes` is how many losses to reroute; by default, as many as a fixed effort allows, by quick repairs
// where need be. The result is the same at any thread count.
std::vector<Twins> rank_losses(const Rerouter& rerouter, std::optional<std::size_t> reroutes = std::nullopt);

}  // namespace ibweave::failures

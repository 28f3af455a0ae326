// What each network costs, and what routes deliver on it.
#pragma once

#include <optional>

#include "design/catalogue.h"
#include "pipeline/engine.h"
#include "pipeline/request.h"

namespace ibweave::design {

struct Prices {
    double per_switch = 0;
    double per_cable = 0;  // between switches
    double per_host = 0;   // its cable, and its adapter if that is to count
};

// Each bandwidth is a share of line rate, with a host on every port that the spec has for one.
struct Design : Outline {
    std::size_t host_ports = 0;
    double all_to_all = 0;    // what the busiest channel leaves to each host
    double random_pairs = 0;  // the effective bisection bandwidth
    // The worst single losses: of any switch, and of a cable or switch that cuts no host off.
    unsigned hosts_cut_off = 0;
    std::optional<double> all_to_all_after_loss{};
    bool is_loss_a_switch = false;

    std::optional<double> cost{};
    // No other is at least as cheap and as fast in all-to-all, and better in one. Without prices, the one
    // with fewer switches is cheaper, and then that with fewer cables.
    bool is_unbeaten = false;
};

struct Shortlist {
    std::vector<Design> designs;        // the cheapest first
    std::vector<std::string> left_out;  // each with its reason
};

// The result is the same at any thread count.
Shortlist appraise(const Brief& brief, const std::optional<Prices>& prices, const Engine& engine,
                   const Request& request);

}  // namespace ibweave::design

// The thresholds by which routing trades one aim against another. Changing one changes tables.
#pragma once

#include <array>

#include "routing/reroute_tuning.h"

namespace ibweave {

struct Tuning {
    // A strategy is not tried once the best peak load is within this factor of the search bound.
    struct Tolerance {
        double usual;
        // Where a try is costly.
        double in_large_fabric;
        bool operator==(const Tolerance&) const = default;
    };
    Tolerance for_minimal{1.04, 1.25};
    Tolerance for_detours{1.10, 1.5};
    // Below this, the fullest switches set both peak and bound. Other minimal routes may then have more
    // bandwidth at the same peak; detours never do.
    double least_evenness = 0.95;
    // What some strategies seldom get below, as factors of the search bound; see Strategy::tried_above.
    double one_layer_above = 2;
    // For those tried after the one that is made for a regular tree or grid.
    double second_choice_above = 1.25;
    // One lost cable doubles the peak of a KNS on one layer, and up/down halves its bandwidth.
    double free_routes_on_kns_above = 2.25;
    double up_down_on_kns_above = 3.2;
    // Within this of the search bound, peak load gives way to bandwidth.
    double near_bound = 1.09;
    // Above this, the log says that a second VL could help.
    double worth_layers = 1.05;
    // Classes of hosts are balanced each by itself, unless the whole is then above this times the search
    // bound.
    double whole_of_classes = 1.08;

    // The price of a channel when routes may detour. The base keeps routes short while the fabric is idle.
    // The steep term sets in at a multiple of the usual load and, once there is a peak, at a share of that.
    // Its power rises from round to round.
    float base_price = 0.1F;
    float steep_from_usual = 1.3F;
    float steep_from_peak = 0.8F;
    unsigned first_power = 2;
    unsigned last_power = 16;
    // Added to a price, as a share of it, where a port's other LIDs take the same way.
    float overlap_surcharge = 0.5F;

    // Lowering the peak: how far below it a pass aims, as a share of it.
    double detour_step = 0.04;
    double step_near_bound = 0.02;
    double finest_step = 0.004;
    // On minimal routes the first pass makes most moves. It passes over those whose new route meets more than
    // this times the traffic of the old one, since cheaper moves mostly do as well.
    double choosy_traffic_met = 1.5;
    // A move is weighed only if the new route's excess over the aim is below this share of the old one's.
    float excess_left = 0.7F;
    // A pass that gains less than this share of its aim halves the step.
    double least_gain = 0.25;
    // Sideways moves are for the last steps to the search bound: within this factor of it, plus what one
    // switch sends to one host.
    double sideways_below = 1.3;
    // Pressing is for peaks within so many of those above the bound. In each pass a channel seems to gain or
    // lose these shares of one. They are powers of two, which keeps loads exact.
    double routes_for_pressing = 5;
    double pressure_rise = 1.0 / 8, pressure_fall = 1.0 / 32;
    // A move may add this many hops, to a route shorter than `longest_detoured`. Longer ones are near the hop
    // limit, which a move would have to check for all switches behind it.
    unsigned hops_added = 2;
    unsigned longest_detoured = 12;

    // The demand's classes. Passes at one aim end when they leave more than this share of its cost. If the
    // goal is not met then, they aim at this share of it for a while.
    double class_cost_left = 0.8;
    double class_lower_aim = 0.97;
    // A class counts as balanced within this factor of its goal.
    Tolerance class_slack{1.002, 1.02};
    // The same for rails and tenants whose goal is their bound, which can seldom be met in full.
    double class_slack_at_bound = 1.01;
    // Tenants are parted only where they would need at most this many times the trees that a switch has.
    double trees_for_parting = 1.25;
    // If routes for the rest leave a bottleneck above this times its bound, routes for all hosts are tried
    // too.
    double bottleneck_above_bound = 1.03;

    // Of the engine random-minimal.
    std::uint64_t seed = 1;

    RerouteTuning reroute{};

    // Known traffic. Senders that fill these shares of a link are placed before lighter ones.
    std::array<double, 2> heavy_shares{0.22, 0.06};
    double first_levelling_aim = 0.9;
    // Levelling ends with a pass that saves less cost than this for each link.
    double least_saving = 1e-6;
    // Then each job's busiest channels grow dearer by a factor each round, and others cheaper.
    float toll_growth = 1.5F;
    float toll_decay = 0.95F;
    float highest_toll = 1e4F;  // keeps tolls finite
    // What a detour pays for each hop, for a flow that fills a link.
    double hop_toll = 0.01;
    double gain_for_running_traffic = 0.05;
    // Other entries move once the peak of uniform load is above this times what it was.
    double uniform_peak_when_fitted = 1.05;

    // The search bound looks for a bottleneck among the channels above each of these shares of the peak.
    std::array<double, 4> busy_shares{0.0, 0.3, 0.6, 0.85};

    bool operator==(const Tuning&) const = default;

    // In place of a route of that many hops.
    unsigned longest_detour(unsigned hops) const { return hops + (hops < longest_detoured ? hops_added : 0); }
};

}  // namespace ibweave

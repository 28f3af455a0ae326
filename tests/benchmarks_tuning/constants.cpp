#include "tests/benchmarks_tuning/constants.h"

#include <algorithm>
#include <cmath>
#include <type_traits>

namespace ibweave::ablation {

double Constant::value() const {
    return std::visit([](const auto* number) { return static_cast<double>(*number); }, field);
}

void Constant::set(double value) const {
    std::visit([&](auto* number) { *number = static_cast<std::remove_pointer_t<decltype(number)>>(value); },
               field);
}

std::vector<double> Constant::variants() const {
    std::vector<double> values = off;
    for (const double factor : {0.5, 2.0}) {
        double scaled = origin + factor * (value() - origin);
        if (std::visit([]<class Number>(Number*) { return std::is_integral_v<Number>; }, field))
            scaled = std::floor(scaled);
        if (scaled != value() && std::ranges::count(values, scaled) == 0) values.push_back(scaled);
    }
    return values;
}

std::vector<Constant> constants_in(Tuning& tuning, Budget& budget) {
    using enum Group;
    constexpr double kMany = 1e9, kEndless = 1e15;
#define TUNING(name) #name, &tuning.name
#define BUDGET(name) #name, &budget.name
    return {
        {TUNING(for_minimal.usual), {Trees}, {0}, 1},
        {TUNING(for_minimal.in_large_fabric), {LargeTrees}, {1.04}, 1},
        {TUNING(for_detours.usual), {Trees, Graphs}, {0}, 1},
        {TUNING(for_detours.in_large_fabric), {LargeGrids, LargeLayers}, {1.1}, 1},
        {TUNING(one_layer_above), {Layers}, {0}, 1},
        {TUNING(second_choice_above), {Trees, Grids}, {0}, 1},
        {TUNING(free_routes_on_kns_above), {Grids}, {0}, 1},
        {TUNING(up_down_on_kns_above), {Grids}, {0}, 1},
        {TUNING(least_evenness), {Trees}, {0}, 1},
        {TUNING(near_bound), {Trees}, {1}, 1},
        {TUNING(whole_of_classes), {Classes}, {0, kMany}, 1},

        {TUNING(base_price), {Trees, Graphs}, {0}},
        {TUNING(steep_from_usual), {Graphs, LargeGraphs}, {1}, 1},
        {TUNING(steep_from_peak), {Graphs, Tiny, LargeGraphs}, {1}, 1},
        {TUNING(first_power), {Graphs, Boots}, {0}},
        {TUNING(last_power), {Graphs, Tiny, LargeGraphs}, {2}},
        {TUNING(overlap_surcharge), {Lids}, {0}},

        {TUNING(detour_step), {Graphs}, {1}},
        {TUNING(step_near_bound), {Trees}, {1}},
        {TUNING(finest_step), {Trees, Graphs}},
        {TUNING(choosy_traffic_met), {Trees}, {kMany}, 1},
        {TUNING(excess_left), {Trees, Graphs}, {1}, 1},
        {TUNING(least_gain), {Trees, Graphs}},
        {TUNING(sideways_below), {Trees, Graphs}, {0}, 1},
        {TUNING(routes_for_pressing), {Tiny}, {0}},
        {TUNING(pressure_rise), {Tiny}},
        {TUNING(pressure_fall), {Tiny}, {0}},
        {TUNING(hops_added), {Grids, Flows}, {0}},
        {TUNING(longest_detoured), {Flows}},

        {TUNING(class_cost_left), {Demands}, {1}, 1},
        {TUNING(class_lower_aim), {Demands}, {1}, 1},
        {TUNING(class_slack.usual), {Demands}, {1}, 1},
        {TUNING(class_slack.in_large_fabric), {LargeDemands}, {1.002}, 1},
        {TUNING(class_slack_at_bound), {Demands}, {1.002}, 1},
        {TUNING(trees_for_parting), {Demands}, {0, kMany}, 1},
        {TUNING(bottleneck_above_bound), {Demands}, {kMany}, 1},
        {BUDGET(class_effort), {LargeDemands}, {0, kEndless}},
        {BUDGET(sampled_senders), {Demands}, {1}},
        {BUDGET(witnesses), {Demands, LargeDemands}, {1}},
        {BUDGET(spreading_rounds), {Demands, LargeDemands}, {0}},

        {TUNING(heavy_shares[0]), {Jobs}, {0.06}},
        {TUNING(heavy_shares[1]), {Jobs}, {0.22}},
        {TUNING(first_levelling_aim), {Jobs}, {1}, 1},
        {TUNING(least_saving), {Jobs}, {0}},
        {TUNING(toll_growth), {Jobs}, {1}, 1},
        {TUNING(toll_decay), {Jobs}, {1}, 1},
        {TUNING(highest_toll), {Jobs}, {kEndless}},
        {TUNING(hop_toll), {Flows, Jobs}, {0}},
        {TUNING(gain_for_running_traffic), {JobChanges}, {0}},
        {TUNING(uniform_peak_when_fitted), {Flows, Jobs}, {kMany}, 1},

        {TUNING(busy_shares[0]), {Trees, Graphs}, {0.3}},
        {TUNING(busy_shares[1]), {Trees, Grids}, {0}},
        {TUNING(busy_shares[2]), {Trees, Grids}, {0.3}, 1},
        {TUNING(busy_shares[3]), {Trees, Grids, Failures}, {0.6}, 1},

        {BUDGET(up_down_roots), {Graphs}, {1}},
        {BUDGET(drawn_orders), {Tiny}, {0}},
        {BUDGET(last_resort_effort), {Tiny}, {kEndless}},
        {BUDGET(dragonfly_root_groups), {Layers}},
        {BUDGET(fitting_effort), {Grids}, {kEndless}},

        {BUDGET(set_up_effort), {Graphs}, {0}},
        {BUDGET(fewest_trials), {LargeGraphs}},
        {BUDGET(set_up_effort_for_fewest), {HugeGraphs}},
        {BUDGET(trial_rounds), {Graphs, Tiny, LargeGraphs}},
        {BUDGET(trial_effort), {LargeGraphs}, {kEndless}},
        {BUDGET(finalists_if_small), {Graphs, Tiny}},
        {BUDGET(finalist_effort), {Tiny}, {0}},
        {BUDGET(detour_rounds), {Graphs}},
        {BUDGET(detour_effort), {LargeGraphs}, {kEndless}},
        {BUDGET(small_round), {Graphs, Grids}, {0}},
        {BUDGET(large_round), {LargeTrees, LargeGrids}, {kEndless}},

        {BUDGET(minimal_rounds), {Trees, Tiny}, {1}},
        {BUDGET(minimal_effort), {LargeTrees}, {kEndless}},
        {BUDGET(sources_for_pairing), {Trees, Graphs}, {0, kEndless}},
        {BUDGET(switches_between_swaps), {Trees}, {1}},

        {BUDGET(costly_pass), {LargeTrees, LargeGrids}, {kEndless}},
        {BUDGET(lowering_effort), {LargeGrids, LargeLayers}, {kEndless}},
        {BUDGET(lowering_effort_after_detours), {LargeGraphs}, {kEndless}},
        {BUDGET(effort_before_check), {Trees}, {kEndless}},
        {BUDGET(scouted_trees), {Trees, Grids}},
        {BUDGET(switches_for_scouting), {Trees, Grids}, {0, kEndless}},
        {BUDGET(sideways_passes), {Trees, Graphs}, {kMany}},
        {BUDGET(idle_pressing_passes), {Tiny}, {0}},
        {BUDGET(sideways_effort), {Trees, Graphs}, {kEndless}},

        {BUDGET(sampled_flows), {Trees}, {kEndless}},
        {BUDGET(most_pairings), {Trees}, {kEndless}},
        {BUDGET(most_shifts), {Trees, Tiny}, {64}},

        {BUDGET(steps_for_one_route), {Flows}, {kEndless}},
        {BUDGET(short_chain), {Flows, Jobs}, {1}},
        {BUDGET(most_tiers), {Flows}, {1, kMany}},
        {BUDGET(idle_chain_sweeps), {Flows, Jobs}, {1}},
        {BUDGET(chain_patience_for_each_link), {Flows, Jobs, LargeJobs}, {kMany}},
        {BUDGET(chain_effort), {LargeJobs}, {kEndless}},
        {BUDGET(levelling_effort), {HugeJobs}, {kEndless}},
        {BUDGET(idle_pressing_rounds), {Jobs}, {0}},
        {BUDGET(pressing_effort), {Jobs}, {kEndless}},
        {BUDGET(tries_to_build), {Graphs}, {1}},

        {TUNING(reroute.mass_boot_share), {Boots}, {1}},
        {TUNING(reroute.threshold_in_mass_boot), {Boots}, {1.1}, 1},
        {TUNING(reroute.same_root_stray), {Takeovers}, {1}},
        {TUNING(reroute.sampled_entries), {Failures}, {kEndless}},
        {TUNING(reroute.variants_effort), {Changes, Takeovers}, {0}},
        {TUNING(reroute.rules_in_reserve), {Changes, Takeovers}, {0}},
        {TUNING(reroute.reserve_effort), {Changes, Takeovers}, {0}},
        {BUDGET(tiny_round), {Changes}, {0}},
        {BUDGET(tries_to_repair), {Changes}, {1}},
    };
#undef TUNING
#undef BUDGET
}

}  // namespace ibweave::ablation

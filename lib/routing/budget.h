// How much work routing may do, and how that work is split. Effort is counted in links examined, never in
// seconds, and no split follows the number of threads. So every machine gets the same tables.
#pragma once

#include <cstddef>

namespace ibweave {

struct Budget {
    // What each switch of a tree costs, in links.
    static constexpr std::size_t kEffortPerSwitch = 16;

    // Proposing rules.
    std::size_t up_down_roots = 12;
    unsigned drawn_orders = 24;
    unsigned dragonfly_root_groups = 3;
    std::size_t fitting_effort = 10'000'000;

    // Strategies with detours get a short trial each, on a sample of the hosts, and the best a full one; in a
    // small fabric, the best few.
    std::size_t set_up_effort = 10'000'000;
    std::size_t fewest_trials = 3;
    std::size_t set_up_effort_for_fewest = 300'000'000;
    unsigned trial_rounds = 2;
    std::size_t trial_effort = 100'000'000;
    std::size_t finalists_if_small = 2;
    std::size_t finalist_effort = 150'000;
    // Strategies of last resort are balanced in full, as many as have this much effort in one round each.
    std::size_t last_resort_effort = 600'000;
    // Where the effort does not cover all rounds, the first builds one tree for all hosts of a switch, and
    // the last are left out.
    unsigned detour_rounds = 4;
    std::size_t detour_effort = 200'000'000;
    // A fabric is tiny, small or large by what one round with detours takes.
    std::size_t tiny_round = 100'000;
    std::size_t small_round = 2'000'000;
    std::size_t large_round = 100'000'000;

    // Rounds over minimal routes.
    unsigned minimal_rounds = 3;
    std::size_t minimal_effort = 60'000'000;
    // Two workers share the rounds in a fabric so large that the hosts of a few switches cannot mislead the
    // other worker. Each swap of loads puts one of the two to sleep.
    std::size_t sources_for_pairing = 100;
    unsigned switches_between_swaps = 4;

    // Lowering the peak gives up after a costly pass that left the peak where it was, and makes none near the
    // search bound. Rounds with detours leave it little to gain.
    std::size_t costly_pass = 10'000'000;
    std::size_t lowering_effort = 150'000'000;
    std::size_t lowering_effort_after_detours = 25'000'000;
    // Near the search bound a pass checks what it has cost in bandwidth after this much, and at each
    // doubling.
    std::size_t effort_before_check = 400'000;
    // In a large fabric, one worker makes the moves in this many trees, while the others look for those in
    // the next.
    std::size_t scouted_trees = 16;
    std::size_t switches_for_scouting = 400;
    std::size_t sideways_passes = 64;
    std::size_t sideways_effort = 20'000'000;
    unsigned idle_pressing_passes = 96;

    // For each class of the demand.
    std::size_t class_effort = 50'000'000;
    // By which a tree is chosen for a tenant's host.
    std::size_t sampled_senders = 8;
    // Tenants are spread by the routes from so many switches, in up to so many rounds.
    std::size_t witnesses = 4;
    unsigned spreading_rounds = 8;

    // The samples that estimate bandwidth.
    std::size_t sampled_flows = 24'000;
    std::size_t most_pairings = 64;
    std::size_t most_shifts = 8;

    // Known traffic. Chains give up once they have gained nothing for so much effort.
    std::size_t steps_for_one_route = 20'000;
    std::size_t short_chain = 4;
    unsigned most_tiers = 4;
    std::size_t idle_chain_sweeps = 16;
    std::size_t chain_patience_for_each_link = 2'000;
    std::size_t chain_effort = 300'000'000;
    std::size_t levelling_effort = 500'000'000;
    unsigned idle_pressing_rounds = 24;
    std::size_t pressing_effort = 60'000'000;

    // After this many tries at one tree, the shortest tree takes its place. Each try pins at least one more
    // switch, so they run out only when routes near the hop limit.
    unsigned tries_to_build = 24;
    unsigned tries_to_repair = 16;

    bool operator==(const Budget&) const = default;
};

}  // namespace ibweave

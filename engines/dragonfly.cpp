// Dragonfly: local, global, local on two or three VLs; on one VL, up/down.
#include "engines/engine.h"
#include "routing/dragonfly_rule.h"
#include "routing/general_strategies.h"

namespace ibweave {

Proposal propose_dragonfly(const Survey& survey) {
    constexpr unsigned kRootGroups = 3;
    const Problem& problem = survey.problem;
    const auto groups = std::make_shared<const Groups>(recognise_dragonfly(survey.cabled));
    Proposal proposal{.shape = groups->shape, .gains_from_lanes = true};
    const auto add = [&](unsigned root_group, unsigned lanes, Paths paths) {
        add_strategies(proposal.strategies, problem, "local, global, local",
                       [&problem, groups, root_group, lanes] {
                           return dragonfly_rule(problem.graph, *groups, root_group, lanes);
                       },
                       {paths});
    };
    for (unsigned i = 0; i < kRootGroups && problem.lanes_for_safety > 1; ++i) {
        const unsigned root_group = i * groups->members.size() / kRootGroups;
        if (i == 0) add(root_group, 2, Paths::Minimal);
        add(root_group, problem.lanes_for_safety, Paths::Detours);
    }
    add_up_down(proposal.strategies, problem, problem.lanes_for_safety);
    return proposal;
}

}  // namespace ibweave

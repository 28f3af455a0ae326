// Dragonfly: local, global, local on two or three VLs; on one VL, up/down.
#include "engines/dragonfly/dragonfly_rule.h"
#include "engines/engines.h"
#include "engines/general_strategies.h"

namespace ibweave {

namespace {

void add_local_global_local(std::vector<Strategy>& to, const Problem& problem,
                            const std::shared_ptr<const Groups>& groups) {
    const auto direct = [&problem, groups] { return direct_dragonfly_rule(problem.graph, *groups); };
    to.push_back({"local, global, local", direct, Paths::Minimal});
}

// Detours crowd the first group of their order, so a few are tried in that place.
void add_detours_through_groups(std::vector<Strategy>& to, const Problem& problem,
                                const std::shared_ptr<const Groups>& groups) {
    for (unsigned i = 0; i < problem.budget.dragonfly_root_groups; ++i) {
        const unsigned root = i * groups->members.size() / problem.budget.dragonfly_root_groups;
        const auto rule = [&problem, groups, root] {
            return dragonfly_rule(problem.graph, *groups, root, problem.layers);
        };
        to.push_back({"local, global, local with detours", rule, Paths::Detours});
    }
}

}  // namespace

Proposal propose_dragonfly(const Survey& survey, Groups dragonfly) {
    const Problem& problem = survey.problem;
    const auto groups = std::make_shared<const Groups>(std::move(dragonfly));
    Proposal proposal{.shape = groups->shape, .gains_from_layers = true};
    // The hop after a global cable needs a second VL. Where such a cable is lost, routes pass through a third
    // group.
    if (problem.layers > 1) {
        add_local_global_local(proposal.strategies, problem, groups);
        add_detours_through_groups(proposal.strategies, problem, groups);
    }
    add_up_down(proposal.strategies, problem, problem.layers);
    return proposal;
}

}  // namespace ibweave

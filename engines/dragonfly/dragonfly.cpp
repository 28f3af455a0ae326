// Dragonfly: local, global, local on two or three VLs; on one VL, up/down.
#include "engines/dragonfly/dragonfly_rule.h"
#include "engines/engines.h"
#include "engines/general_strategies.h"

namespace ibweave {

Proposal propose_dragonfly(const Survey& survey, Groups dragonfly) {
    const Problem& problem = survey.problem;
    const auto groups = std::make_shared<const Groups>(std::move(dragonfly));
    Proposal proposal{.shape = groups->shape, .gains_from_layers = true};
    const unsigned layers = problem.layers;
    if (layers > 1) {
        const auto direct = [&problem, groups] { return direct_dragonfly_rule(problem.graph, *groups, 0); };
        proposal.strategies.push_back({"local, global, local", direct, Paths::Minimal});
    }
    for (unsigned i = 0; i < problem.budget.dragonfly_root_groups && layers > 1; ++i) {
        const unsigned root = i * groups->members.size() / problem.budget.dragonfly_root_groups;
        const auto rule = [&problem, groups, root, layers] {
            return dragonfly_rule(problem.graph, *groups, root, layers);
        };
        proposal.strategies.push_back({"local, global, local with detours", rule, Paths::Detours});
    }
    add_up_down(proposal.strategies, problem, problem.layers);
    return proposal;
}

}  // namespace ibweave

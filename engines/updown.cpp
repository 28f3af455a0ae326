// Up*/down* on one VL: any graph, and free of cycles for management traffic too.
#include "engines/engines.h"
#include "engines/general_strategies.h"
#include "topology/tree/tree_levels.h"

namespace ibweave {

Proposal propose_updown(const Survey& survey) {
    const Problem& problem = survey.problem;
    const std::vector<SwitchId>& roots = problem.roles.roots;
    Proposal proposal{shape_of(recognise(survey.cabled, survey.likeliest))};
    const ShapeKind kind = proposal.shape.kind;
    // The order of the switches decides the balance. Levels give a good one, whether the operator names the
    // top or the fabric has them. Any graph can be ordered by adjacency.
    if (roots.size() > 1) {
        add_level_routing(proposal.strategies, problem, levels_below(survey.cabled, roots));
    } else if (roots.empty() && (kind == ShapeKind::FatTree || kind == ShapeKind::Megafly)) {
        add_level_routing(proposal.strategies, problem, proposal.shape.level);
    }
    add_up_down(proposal.strategies, problem, 1);
    return proposal;
}

}  // namespace ibweave

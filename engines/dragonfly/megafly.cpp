// Megafly (Dragonfly+): up to a spine, over a global cable, and down. One VL.
#include "engines/engines.h"
#include "engines/general_strategies.h"

namespace ibweave {

Proposal propose_megafly(const Survey& survey, Groups megafly) {
    Proposal proposal{std::move(megafly.shape)};
    // All spines come before all leaves but the root, so such a route has no turn from down to up.
    add_level_routing(proposal.strategies, survey.problem, proposal.shape.level);
    add_up_down(proposal.strategies, survey.problem, 1);
    return proposal;
}

}  // namespace ibweave

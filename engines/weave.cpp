// The engine to name: it hands the fabric to the engine that fits, or routes it as a general graph.
#include "engines/engines.h"
#include "routing/general_strategies.h"

namespace ibweave {

Proposal propose_weave(const Survey& survey) {
    Proposal proposal{.shape = recognise_shape(survey.problem.fabric()), .gains_from_layers = true};
    switch (proposal.shape.kind) {
        case ShapeKind::FatTree:
            return propose_dmodk(survey);
        case ShapeKind::Kns:
            return propose_kns(survey);
        case ShapeKind::HyperX:
            return propose_hyperx(survey);
        case ShapeKind::Dragonfly:
            return propose_dragonfly(survey);
        case ShapeKind::Megafly:
            return propose_megafly(survey);
        case ShapeKind::General:
            break;
    }
    add_up_down(proposal.strategies, survey.problem, survey.problem.layers);
    return proposal;
}

}  // namespace ibweave

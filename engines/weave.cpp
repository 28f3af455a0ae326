// The engine to name: it hands the fabric to the engine that fits, or routes it as a general graph.
#include "engines/engines.h"
#include "engines/general_strategies.h"

namespace ibweave {

Proposal propose_weave(const Survey& survey) {
    Topology found = recognise(survey.cabled, survey.likeliest);
    switch (shape_of(found).kind) {
        case ShapeKind::FatTree:
            return propose_dmodk(survey, std::get<FatTree>(std::move(found)));
        case ShapeKind::Kns:
            return propose_kns(survey, std::get<Grid>(std::move(found)));
        case ShapeKind::HyperX:
            return propose_hyperx(survey, std::get<Grid>(std::move(found)));
        case ShapeKind::Dragonfly:
            return propose_dragonfly(survey, std::get<Groups>(std::move(found)));
        case ShapeKind::Megafly:
            return propose_megafly(survey, std::get<Groups>(std::move(found)));
        case ShapeKind::General:
            break;
    }
    Proposal proposal{.shape = shape_of(found), .gains_from_layers = true};
    add_up_down(proposal.strategies, survey.problem, survey.problem.layers);
    add_hosts_last(proposal.strategies, survey.problem);
    return proposal;
}

}  // namespace ibweave

// Fat trees: D-mod-K where the tree is regular, and balanced minimal routes where that does better.
#include "engines/engines.h"
#include "routing/general_strategies.h"
#include "topology/mismatch.h"

namespace ibweave {
namespace {

FatTree tree_under_roots(const Survey& survey, std::vector<std::string>& warnings) {
    try {
        if (survey.problem.roles.roots.size() > 1)
            return recognise_fat_tree(survey.cabled, survey.problem.roles.roots);
    } catch (const Mismatch& reason) {
        warnings.push_back(fmt::format(
            "root_guid_file is ignored, since under those roots {}; list the whole top level or none",
            reason.what()));
    }
    return recognise_fat_tree(survey.cabled);
}

}  // namespace

Proposal propose_dmodk(const Survey& survey) {
    Proposal proposal;
    proposal.tree = std::make_shared<const FatTree>(tree_under_roots(survey, proposal.warnings));
    proposal.shape = proposal.tree->shape;
    std::vector<Strategy>& strategies = proposal.strategies;
    add_level_routing(strategies, survey.problem, proposal.shape.level);
    if (proposal.tree->regular) {
        strategies.insert(strategies.begin(),
                          {"D-mod-K", strategies.front().rule, Paths::Minimal, proposal.tree});
    }
    // An order by levels can shut out good routes of a tree that is not cabled by the book.
    if (!proposal.tree->regular || !proposal.shape.miscabling.surplus.empty())
        add_up_down(strategies, survey.problem, 1);
    return proposal;
}

}  // namespace ibweave

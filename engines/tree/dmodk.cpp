// Fat trees: D-mod-K where the tree is regular, and balanced minimal routes where that does better.
#include <optional>

#include "engines/engines.h"
#include "engines/general_strategies.h"
#include "engines/tree/dmodk_formula.h"
#include "topology/mismatch.h"

namespace ibweave {
namespace {

std::optional<FatTree> tree_under_roots(const Survey& survey, std::vector<std::string>& warnings) {
    try {
        if (survey.problem.roles.roots.size() > 1)
            return recognise_fat_tree(survey.cabled, survey.problem.roles.roots);
    } catch (const Mismatch& reason) {
        warnings.push_back(fmt::format(
            "root_guid_file is ignored, since under those roots {}; list the whole top level or none",
            reason.what()));
    }
    return std::nullopt;
}

Proposal propose_for_tree(const Problem& problem, FatTree found, std::vector<std::string> warnings) {
    const auto tree = std::make_shared<const FatTree>(std::move(found));
    Proposal proposal{.shape = tree->shape, .warnings = std::move(warnings)};
    proposal.number_hosts = [&problem, tree](const HostClass& hosts) {
        return number_hosts(problem, *tree, hosts);
    };
    std::vector<Strategy>& strategies = proposal.strategies;
    // One rule serves all: up the levels, then down. On a regular tree the formula picks the ports, and goes
    // first.
    add_level_routing(strategies, problem, tree->shape.level);
    if (tree->regular) {
        const auto formula = [tree](Routes& routes, const HostClass& hosts) {
            apply_dmodk(routes, *tree, hosts);
        };
        strategies.insert(strategies.begin(), {"D-mod-K", strategies.front().rule, Paths::Minimal, formula});
    }
    // An order by levels can shut out good routes of a tree that is not cabled by the book.
    const bool is_by_the_book = tree->regular && tree->shape.miscabling.surplus.empty();
    add_up_down(strategies, problem, 1, is_by_the_book ? problem.tuning.second_choice_above : 0);
    add_hosts_last(strategies, problem);
    return proposal;
}

}  // namespace

Proposal propose_dmodk(const Survey& survey) {
    std::vector<std::string> warnings;
    std::optional<FatTree> rooted = tree_under_roots(survey, warnings);
    return propose_for_tree(survey.problem, rooted ? std::move(*rooted) : recognise_fat_tree(survey.cabled),
                            std::move(warnings));
}

Proposal propose_dmodk(const Survey& survey, FatTree inferred) {
    std::vector<std::string> warnings;
    FatTree tree = tree_under_roots(survey, warnings).value_or(std::move(inferred));
    return propose_for_tree(survey.problem, std::move(tree), std::move(warnings));
}

}  // namespace ibweave

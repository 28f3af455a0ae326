// An engine recognises a topology and proposes turn rules for it. The pipeline does the rest.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "routing/strategy.h"

namespace ibweave {

struct Survey {
    const SwitchGraph& cabled;  // to recognise: a drained cable is still part of the topology
    const Problem& problem;     // to make rules for
};

struct Proposal {
    Shape shape;
    std::vector<Strategy> strategies{};  // the likeliest first; they may refer to the survey's problem
    std::vector<std::string> warnings{};
    bool gains_from_lanes = false;
    std::shared_ptr<const FatTree> tree{};  // if the hosts are best numbered along one
};

// Each throws Mismatch when the fabric is not its kind.
Proposal propose_weave(const Survey& survey);
Proposal propose_kns(const Survey& survey);
Proposal propose_dmodk(const Survey& survey);
Proposal propose_updown(const Survey& survey);
Proposal propose_hyperx(const Survey& survey);
Proposal propose_dragonfly(const Survey& survey);
Proposal propose_megafly(const Survey& survey);

}  // namespace ibweave

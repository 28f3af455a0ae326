// What each engine proposes. Those for one topology are handed what its recogniser found, by the registry or
// by `weave`.
#pragma once

#include "pipeline/engine.h"
#include "topology/faults/recognise.h"

namespace ibweave {

Proposal propose_weave(const Survey& survey);
Proposal propose_updown(const Survey& survey);

// Given the survey alone, it recognises by itself, because a root file can show a tree that inference misses.
Proposal propose_dmodk(const Survey& survey);
Proposal propose_dmodk(const Survey& survey, FatTree inferred);

Proposal propose_kns(const Survey& survey, Grid kns);
Proposal propose_hyperx(const Survey& survey, Grid hyperx);
Proposal propose_dragonfly(const Survey& survey, Groups dragonfly);
Proposal propose_megafly(const Survey& survey, Groups megafly);
Proposal propose_plain_dmodk(const Survey& survey);
Proposal propose_random_minimal(const Survey& survey);

}  // namespace ibweave

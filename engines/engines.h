#pragma once

#include "pipeline/engine.h"

namespace ibweave {

// Each throws Mismatch when the fabric is not its kind.
Proposal propose_weave(const Survey& survey);
Proposal propose_kns(const Survey& survey);
Proposal propose_dmodk(const Survey& survey);
Proposal propose_updown(const Survey& survey);
Proposal propose_hyperx(const Survey& survey);
Proposal propose_dragonfly(const Survey& survey);
Proposal propose_megafly(const Survey& survey);

}  // namespace ibweave

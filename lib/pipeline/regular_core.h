// Lets any engine route a fabric that has stray switches or misplaced cables: the engine is shown the regular
// core alone, and its rules and formulas are extended to the rest.
#pragma once

#include "pipeline/engine.h"

namespace ibweave {

// `shape` is what find_core() made of the fabric. The core's strategies come before those that the engine has
// for the whole. Throws Mismatch if it takes neither.
Proposal propose_round_core(const Engine& engine, const Survey& survey, const Shape& shape);

}  // namespace ibweave

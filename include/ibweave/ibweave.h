// All of the library. Each header says what its calls promise, how they fail and what threads may share.
#pragma once

#include "ibweave/analysis.h"
#include "ibweave/routing.h"
#include "ibweave/simulation.h"

#pragma once

#include <string_view>

#include "base/shuffler.h"
#include "generators/blueprint.h"

namespace ibweave::generators {

// Draws the topology that `spec` names. Throws Error with the forms that it could have taken.
void draw_spec(Blueprint& out, std::string_view spec, Shuffler& random);

}  // namespace ibweave::generators

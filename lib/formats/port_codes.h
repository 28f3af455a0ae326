// How PortInfo encodes a link's width, speed and VLs. Where several bits are set, the best one counts.
#pragma once

#include <cstdint>

#include "fabric/link_rate.h"

namespace ibweave {

std::uint8_t width_of_code(std::uint64_t code);
SignallingRate speed_of_codes(std::uint64_t code, std::uint64_t extended_code);
std::uint8_t vls_of_code(std::uint64_t code);

unsigned width_code(std::uint8_t width);
unsigned speed_code(SignallingRate speed);
unsigned extended_speed_code(SignallingRate speed);
unsigned vls_code(std::uint8_t vls);

}  // namespace ibweave

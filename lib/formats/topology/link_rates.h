// Link rates and states as the tools print them, and what stands in for a rate that they could not tell.
#pragma once

#include "fabric/plan.h"
#include "formats/text/scanner.h"

namespace ibweave {

// A width of 0 is unknown too, until weigh_unknown_rates() fills it in.
inline constexpr LinkRate kUnknownRate{0, SignallingRate::Unknown};

// Unknown unless both parts are known.
LinkRate rate_of(Number width, SignallingRate speed);
// From "4xEDR", "4x EDR" or "4x???". Empty when the text does not start with a width.
std::optional<LinkRate> scan_named_rate(Scanner& text);
// From all of "4xEDR", or "EDR" for four lanes. Empty unless it is known.
std::optional<LinkRate> rate_named(std::string_view name);
// From a name, or a lane's rate in Gb/s, signalling or nominal: "2.5", "53.125", "50", "10.0 Gbps (FDR10)".
SignallingRate scan_signalling_rate(Scanner text);
// What the two ends of a cable agree on: the lower width and speed, or all that the one end knows.
LinkRate common_rate(LinkRate a, LinkRate b);

// Whether a port's state, in full or clipped as in "INI", is one in which it carries no data.
bool is_inactive_state(Scanner text);

// Gives each unknown rate the width and weight of the cables beside it, so that it skews no balance.
void weigh_unknown_rates(FabricPlan& plan);

}  // namespace ibweave

// What an operator means by a GUID, a LID or a name, in any file or argument.
#pragma once

#include <string_view>
#include <vector>

#include "fabric/fabric.h"

namespace ibweave {

// The GUIDs that the text can stand for, the likeliest first; none if it is no number. It is hexadecimal
// after "0x", "H-" or "S-", and with 16 digits, as the diagnostic tools print it. Otherwise it is decimal, as
// OpenSM reads it, and past 8 digits may also be hexadecimal that has lost its zeros.
std::vector<Guid> guids_written(std::string_view text);

// By GUID or, failing that, by whole description, quoted or not. Draining a switch is no place for a guess.
std::vector<SwitchId> switches_named(const Fabric& fabric, std::string_view text);

// The LID that is meant by a LID, a port or node GUID, a description or the first word of one.
// Throws Error when nothing, or more than one port, fits.
Lid find_lid(const Fabric& fabric, std::string_view text);

}  // namespace ibweave

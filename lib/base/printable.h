#pragma once

#include <string>
#include <string_view>

namespace ibweave {

// Untrusted text with each byte outside printable ASCII written as \xNN.
std::string visible(std::string_view text);
// Backslashes too, so that no two texts look the same.
std::string printable(std::string_view text);

}  // namespace ibweave

#pragma once

#include <string>
#include <string_view>

namespace ibweave {

// Untrusted text with backslashes and each byte outside printable ASCII written as \xNN.
std::string printable(std::string_view text);

}  // namespace ibweave

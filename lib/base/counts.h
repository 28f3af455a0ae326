// Counts as people read them.
#pragma once

#include <string>
#include <string_view>

namespace ibweave {

// 1,234,567, or 1,234.5 where pairs are split over LIDs.
std::string count_text(double count);
// "1 cable", "12 cables"; `plural` where an s will not do.
std::string counted(double count, std::string_view noun, std::string_view plural = {});
// "97%", and never "100%" for less than all.
std::string percent_text(double share);

}  // namespace ibweave

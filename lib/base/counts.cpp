#include "base/counts.h"

#include <fmt/format.h>

namespace ibweave {

std::string count_text(double count) {
    std::string text = fmt::format("{:.1f}", count);
    for (std::size_t at = text.size() - 2; at > 3; at -= 3) text.insert(at - 3, ",");
    return text.ends_with(".0") ? text.substr(0, text.size() - 2) : text;
}

std::string counted(double count, std::string_view noun, std::string_view plural) {
    if (count != 1 && !plural.empty()) return fmt::format("{} {}", count_text(count), plural);
    return fmt::format("{} {}{}", count_text(count), noun, count == 1 ? "" : "s");
}

std::string percent_text(double share) {
    return fmt::format("{:.0f}%", share < 1 ? std::min(100 * share, 99.0) : 100 * share);
}

}  // namespace ibweave

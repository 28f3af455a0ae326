#include "report/markup.h"

#include <cmath>

namespace ibweave::report {

std::string escaped(std::string_view text) {
    std::string out;
    for (const char byte : text) {
        if (byte < ' ' || byte > '~') {
            append(out, "\\x{:02x}", static_cast<unsigned char>(byte));
        } else if (std::string_view("&<>\"'").find(byte) != std::string_view::npos) {
            append(out, "&#{};", int{byte});
        } else {
            out += byte;
        }
    }
    return out;
}

std::string with_commas(double value) {
    return fmt::format("{}", fmt::group_digits(static_cast<std::uint64_t>(std::llround(value))));
}

std::string counted(std::size_t count, std::string_view noun) {
    const std::string_view plural = noun.ends_with("ch") ? "es" : "s";
    return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : plural);
}

}  // namespace ibweave::report

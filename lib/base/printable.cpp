#include "base/printable.h"

#include <fmt/format.h>

namespace ibweave {
namespace {

std::string with_hex_escapes(std::string_view text, bool keeps_backslashes) {
    std::string result;
    for (const char byte : text) {
        if (byte >= ' ' && byte <= '~' && (keeps_backslashes || byte != '\\')) {
            result += byte;
        } else {
            result += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
        }
    }
    return result;
}

}  // namespace

std::string visible(std::string_view text) {
    return with_hex_escapes(text, true);
}

std::string printable(std::string_view text) {
    return with_hex_escapes(text, false);
}

}  // namespace ibweave

#include "base/printable.h"

#include <fmt/format.h>

namespace ibweave {

std::string printable(std::string_view text) {
    std::string result;
    for (const char byte : text) {
        if (byte >= ' ' && byte <= '~' && byte != '\\') {
            result += byte;
        } else {
            result += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
        }
    }
    return result;
}

}  // namespace ibweave

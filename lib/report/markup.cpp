#include "report/markup.h"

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

}  // namespace ibweave::report

#include "report/markup.h"

namespace ibweave::report {

std::string visible(std::string_view text) {
    std::string out;
    for (const char byte : text) {
        if (byte < ' ' || byte > '~') {
            append(out, "\\x{:02x}", static_cast<unsigned char>(byte));
        } else {
            out += byte;
        }
    }
    return out;
}

std::string escaped(std::string_view text) {
    std::string out;
    for (const char letter : visible(text)) {
        if (std::string_view("&<>\"'").find(letter) != std::string_view::npos) {
            append(out, "&#{};", int{letter});
        } else {
            out += letter;
        }
    }
    return out;
}

}  // namespace ibweave::report
